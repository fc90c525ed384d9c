"""Edits on continuous and compact nodes keep what they promise to."""

import random
from contextlib import suppress
from dataclasses import replace
from statistics import NormalDist

import numpy as np
import pytest

import bneditor
from bneditor import Builder, Engine
from bneditor.editing import arrows, kinds, nodes, states
from bneditor.formats import native
from bneditor.model.evidence import resolve
from bneditor.model.gate import Function, Gate
from tests.hybrids import build, random_findings, random_specs
from tests.inference.test_kinds import check, linear, normal
from tests.networks import K, arrow, binary, node_id, rows


def in_old_order(result, model, specs):
    class Reordered(dict):
        possible, log_evidence = result.possible, result.log_evidence

    return Reordered(
        (name, [result[name][model.states(name).index(s)] for s in spec["states"]] or result[name])
        for name, spec in specs.items()
        if result.possible
    )


def test_edits_that_should_change_no_posterior():
    done = 0
    for seed in range(120):
        specs, rng = random_specs(seed), random.Random(seed)
        model, engine = build(specs, seed), Engine(bneditor.Model())
        findings = {**random_findings(specs, rng), "likelihood": {}}
        for _ in range(5):
            node, other = (model.network.named(rng.choice(model.names)) for _ in range(2))
            edit, before = rng.randrange(5), model
            with suppress(bneditor.ModelError):
                if edit == 0 and node.states:
                    model = states.move_state(model, node.id, 0, rng.randrange(len(node.states)))
                elif edit == 1 and node.parents:
                    model = arrows.move_parent(model, node.id, 0, rng.randrange(len(node.parents)))
                elif edit == 2 and not isinstance(node.distribution, Gate):
                    model = arrows.add_arrow(model, (other.id, node.id))
                elif edit == 3 and node.parents and not findings["do"]:
                    model = arrows.reverse_arrow(model, (rng.choice(node.parents), node.id))
                elif edit == 4 and node.states:
                    grown = states.add_state(model, node.id)
                    model = states.remove_state(grown, node.id, len(node.states))
            done += model is not before
            engine.update(model)
            check(in_old_order(engine.query(**findings), model, specs), specs, findings)
            assert native.read(native.write(model)) == model
    assert done > 150


def test_any_edit_gives_a_model_that_saves_and_answers_or_is_refused():
    done = 0
    for seed in range(160):
        specs, rng = random_specs(seed), random.Random(seed)
        model, engine = build(specs, seed), Engine(bneditor.Model())
        model = replace(
            model, evidence=resolve(model.network, *random_findings(specs, rng).values())
        )
        for _ in range(8):
            if not model.network:
                break
            node, before = model.network.named(rng.choice(model.names)), model
            with suppress(bneditor.ModelError):
                match rng.randrange(7):
                    case 0:
                        model = nodes.remove_nodes(model, [node.id])
                    case 1:
                        model = arrows.remove_arrows(
                            model, [(p, node.id) for p in node.parents[:2]]
                        )
                    case 2 if node.states:
                        model = states.remove_state(model, node.id, 0)
                    case 3 if node.states:
                        model = states.rename_state(model, node.id, 0, str(rng.randrange(9)))
                    case 4:
                        model = bneditor.discretise(model, node.name, 3)
                    case 5:
                        model = arrows.add_arrow(
                            model, (node.id, rng.choice([*model.network.nodes]))
                        )
                    case _:
                        model = kinds.change_kind(
                            model, node.id, rng.choice([*kinds.Kind, *Function])
                        )
            done += model is not before
            saved = native.read(native.write(model))
            assert native.write(saved) == native.write(model)
            engine.update(model)
            ours, fresh = engine.infer(model.evidence), Engine(saved).infer(saved.evidence)
            assert ours.log_evidence == pytest.approx(fresh.log_evidence, abs=1e-9)
    assert done > 600


def test_removing_a_parent_keeps_the_childs_mean_and_variance():
    chain = linear(A=normal(1, 2), B=normal(-5, 2, A=0.5), C=normal(4, 3**0.5, B=-1))
    found = Engine(nodes.remove_nodes(chain, [node_id(chain, "B")])).query()["C"]
    assert (found.mean, found.sd**2) == pytest.approx((8.5, 8))
    builder = Builder().add("S", table=[[0.25, 0.75]]).add("A", gaussian=normal(1, 2))
    model = builder.add(
        "X", parents=["S", "A"], gaussian=[normal(0, 1, A=2), normal(4, 2, A=-1)]
    ).build()
    for gone in ("A", "SA"):
        found = Engine(nodes.remove_nodes(model, model.network.ids(list(gone)))).query()["X"]
        assert (found.mean, found.sd**2) == pytest.approx((2.75, 0.25 * 17 + 0.75 * 8 + 0.1875))


def fever():
    builder = Builder().add("Cold", table=[[0.2, 0.8]]).add("Flu", table=[[0.1, 0.9]])
    return builder.add("Fever", noisy={"causes": {"Cold": 0.4, "Flu": 0.8}, "leak": 0.1}).build()


def test_a_removed_cause_joins_the_leak():
    model = nodes.remove_nodes(fever(), [0])
    assert rows(model, "Fever")[:, 0] == pytest.approx([0.8, 1 - 0.9 * 0.92])


def test_a_table_that_is_a_noisy_or_gives_its_strengths_back():
    table = bneditor.change_kind(fever(), "Fever", "table")
    assert rows(table, "Fever")[:, 0] == pytest.approx([1 - 0.6 * 0.2 * 0.9, 0.46, 0.82, 0.1])
    assert rows(bneditor.change_kind(table, "Fever", "noisy"), "Fever")[:, 0] == pytest.approx(
        [0.4, 0.8, 0.1]
    )


def test_a_sum_keeps_its_states_in_step_with_its_parents():
    model = bneditor.change_kind(binary("A=.5; B=.5; S=.5; T|S=.9,.1"), "S", "sum")
    model = bneditor.change_kind(model, "T", "sum")
    for parent in "AB":
        model = arrows.add_arrow(model, arrow(model, parent, "S"))
    assert model.states("S") == model.states("T") == ("0", "1", "2")
    assert Engine(model).query()["T"].tolist() == [0.25, 0.5, 0.25]
    model = states.rename_state(model, 0, 0, "10")
    assert model.states("T") == ("0", "1", "10", "11")
    assert Engine(nodes.remove_nodes(model, [0])).query()["T"].tolist() == [0.25] * 4
    with pytest.raises(bneditor.ModelError, match="follow from its function"):
        states.add_state(model, node_id(model, "S"))


def test_a_node_with_a_discrete_child_cannot_become_continuous():
    with pytest.raises(bneditor.ModelError, match='"A" cannot be continuous while its child "C"'):
        bneditor.change_kind(binary(K), "A", "continuous")
    die = bneditor.change_kind(
        Builder().add("D", [*"123456"], table=[[1 / 6] * 6]).build(), "D", "continuous"
    )
    assert rows(die, "D")[0] == pytest.approx([3.5, (35 / 12) ** 0.5])


def test_discretising():
    model = linear(A=normal(1, 2), B=normal(-5, 2, A=0.5), C=normal(4, 1, B=-1))
    model = replace(model, evidence=resolve(model.network, {"A": 1}))
    binned = bneditor.discretise(model, "A", [-30, 1, 2.5])
    assert binned.states("A") == ("under -30", "-30 to 1", "1 to 2.5", "2.5 or more")
    assert binned.findings == {"A": "1 to 2.5"}
    result, upper = Engine(binned).query(), NormalDist(1, 2).cdf(2.5)
    assert result["A"] == pytest.approx([0, 0.5, upper - 0.5, 1 - upper]) and result["A"][0] > 0
    assert (result["C"].mean, result["C"].sd ** 2) == pytest.approx((8.5, 6))

    binned = bneditor.discretise(model, "B", 8)
    assert [len(binned.states(name)) for name in "ABC"] == [8, 8, 0]
    result = Engine(binned).query()
    assert result["A"] == pytest.approx([1 / 8] * 8, abs=0.01)
    assert result["B"] == pytest.approx([1 / 8] * 8, abs=0.01)
    assert np.diff(Engine(binned).query({"A": binned.states("A")[-1]})["B"]).min() > 0
    for bins, cause in ((1, "from 2 to 100"), ([2, 1], "each above"), ([np.nan], "cut point")):
        with pytest.raises(bneditor.ModelError, match=cause):
            bneditor.discretise(model, "A", bins)


def test_a_noisy_or_is_recognised_whatever_its_states_are_called():
    builder = Builder().add("P", ["lo", "hi"]).add("U", ["lo", "hi"])
    chances = [0.1, 0.55, 0.82, 0.91]
    model = builder.add("C", ["calm", "storm"], ["P", "U"], [[1 - p, p] for p in chances]).build()
    noisy = bneditor.change_kind(model, "C", "noisy").network.named("C")
    assert noisy.table().rows[:, 1] == pytest.approx(chances)


def test_renaming_says_which_state_is_absent_until_the_rows_are_filled_in():
    model = bneditor.change_kind(Builder().add("A").add("C", None, ["A"]).build(), "C", "noisy")
    renamed = states.rename_state(states.rename_state(model, 0, 0, "no"), 0, 1, "yes")
    assert renamed.network.named("C").distribution.causes[0].off == 0


def test_bins_are_about_equally_likely_beside_an_exact_value_and_far_from_zero():
    builder = Builder().add("S", table=[[0.7, 0.3]]).add("Far", gaussian=normal(1.7e12))
    model = builder.add("X", None, ["S"], gaussian=[normal(0, 0), normal(5)]).build()
    binned = bneditor.discretise(bneditor.discretise(model, "X", 2), "Far", 4)
    result = Engine(binned).query()
    assert result["X"] == pytest.approx([0.7, 0.3], abs=1e-3)
    assert result["Far"] == pytest.approx([0.25] * 4, abs=0.01)
