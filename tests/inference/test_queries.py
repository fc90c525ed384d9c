"""Interventions, likelihoods and the queries built on the engine, against brute force."""

import itertools
import math
import random

import numpy as np
import pytest

from bneditor import Engine, Error, Reasoner, Verdict
from bneditor.editing import states, tables
from bneditor.editing.findings import enter
from bneditor.editing.nodes import mark_latent
from bneditor.inference import compiled, fusing
from bneditor.inference.elimination import eliminate
from bneditor.model.evidence import Likelihood, resolve
from tests.networks import (
    binary,
    brute_force,
    joint_with,
    marginal,
    random_findings,
    random_model,
)


def cases(count, asked=0, most_nodes=7, zeros=0.25):
    """Models with possible findings that spare `asked` nodes, and their joint with the findings."""
    for seed in range(count):
        model, rng = random_model(seed, most_nodes, zeros * (seed % 2)), random.Random(seed)
        if len(model.names) >= asked:
            names = rng.sample(model.names, asked)
            findings = random_findings(model, rng, spared=names)
            if (full := joint_with(model, **findings)).any():
                yield model, names, findings, full


@pytest.mark.parametrize("in_logs", [False, True])
def test_mixed_findings_on_one_engine(monkeypatch, in_logs):
    monkeypatch.setattr(fusing, "BLOCK_CELLS", 16)
    if in_logs:
        monkeypatch.setattr(compiled, "_PLAIN_FLOOR", math.inf)
    for seed in range(120):
        model, rng = random_model(seed, zeros=0.4 * (seed % 2)), random.Random(seed)
        engine = Engine(model)
        for _ in range(6):
            findings = random_findings(model, rng)
            result, (total, expected) = engine.query(**findings), brute_force(model, **findings)
            assert result.possible == (total > 0)
            if result.possible:
                assert result.log_evidence == pytest.approx(math.log(total), abs=1e-10)
                for name in model.names:
                    np.testing.assert_allclose(result[name], expected[name], rtol=1e-9)
                continue
            for spared in [None, *result.conflict]:
                kept = result.conflict.keys() - {spared}
                part = {
                    kind: {n: v for n, v in found.items() if n in kept}
                    for kind, found in findings.items()
                }
                assert (brute_force(model, **part)[0] > 0) == (spared is not None)


def test_doing_keeps_other_evidence_and_is_not_seeing():
    model = binary("U=.5; W=.5; X|U=.8,.2; Y|U,X,W=.9,.7,.6,.4,.5,.3,.2,.1")
    result = Engine(model).query({"W": "T"}, do={"X": "T"})
    assert (result["Y"][0], result["U"][0]) == pytest.approx((0.7, 0.5))


def test_likelihood_weights_of_any_size():
    result = Engine(binary("A=.2")).query(likelihood={"A": [4e300, 1e300]})
    assert result["A"][0] == pytest.approx(0.5)
    assert result.log_evidence == pytest.approx(math.log(1.6e300))


@pytest.mark.parametrize("block_cells", [1, 24, fusing.BLOCK_CELLS])
def test_most_probable_explanation_against_enumeration(monkeypatch, block_cells):
    monkeypatch.setattr(fusing, "BLOCK_CELLS", block_cells)
    for model, _, findings, full in cases(150, most_nodes=9):
        assignment, log_probability = Engine(model).most_probable(**findings)
        chosen = full[tuple(model.states(name).index(assignment[name]) for name in model.names)]
        assert chosen == pytest.approx(full.max(), rel=1e-9)
        assert log_probability == pytest.approx(math.log(full.max()), abs=1e-9)


def test_joint_tables():
    for model, names, findings, full in cases(100, asked=3):
        found = Reasoner(model, **findings).joint(names)
        np.testing.assert_allclose(found, marginal(model, full, names), atol=1e-12)


def bits(table):
    product = np.outer(table.sum(axis=1), table.sum(axis=0))
    return sum(p * math.log2(p / q) for p, q in zip(table.flat, product.flat, strict=True) if p)


def test_verdicts_and_mutual_information():
    verdicts = set()
    for model, (x, y), findings, full in cases(200, asked=2):
        reasoner = Reasoner(model, **findings)
        found, expected = reasoner.dependence(x, y), bits(marginal(model, full, [x, y]))
        verdicts.add(found.verdict)
        assert found.bits == pytest.approx(expected, abs=1e-12)
        assert (found.verdict is Verdict.DEPENDENT) == (expected > 1e-14)
        assert reasoner.most_telling(x).get(y, 0) == pytest.approx(expected, abs=1e-12)
        if found.average_bits is not None:
            unobserved = joint_with(model, {}, findings["do"], findings["likelihood"])
            contexts = marginal(model, unobserved, [*findings["evidence"], x, y])
            tables_ = contexts.reshape(-1, *contexts.shape[-2:])
            average = sum(each.sum() * bits(each / each.sum()) for each in tables_ if each.any())
            assert found.average_bits == pytest.approx(average, abs=1e-12)
    assert verdicts == set(Verdict) - {Verdict.UNDETERMINED}


def test_a_dependence_between_very_rare_events_counts():
    found = Reasoner(binary("A=1e-20; B|A=2e-20,1e-20")).dependence("A", "B")
    assert found.verdict is Verdict.DEPENDENT and found.bits > 0


def test_information_where_the_product_of_the_marginals_underflows():
    found = Reasoner(binary("A=1e-200; B|A=1,0")).dependence("A", "B")
    assert found.bits == pytest.approx(1e-200 * 200 * math.log2(10), rel=0.01, abs=0)


def test_a_latent_node_is_not_suggested():
    model = binary("A=.5; B|A=.9,.1; C|A=.6,.4")
    assert list(Reasoner(model).most_telling("A")) == ["B", "C"]
    assert list(Reasoner(mark_latent(model, [1], True)).most_telling("A")) == ["C"]


@pytest.mark.parametrize(
    "misuse",
    [
        lambda reasoner: reasoner.joint([]),
        lambda reasoner: reasoner.dependence([], "A"),
        lambda reasoner: reasoner.paths("A", "B", most=-3),
        lambda reasoner: reasoner.adjustment_sets("A", "B", most=0),
        lambda reasoner: reasoner.equivalent_models(0),
        lambda reasoner: reasoner.changes(last="B"),
    ],
)
def test_misuse_is_an_error_of_ours(misuse):
    with pytest.raises(Error):
        misuse(Reasoner(binary("A=.5; B|A=.9,.1"), {"A": "T"}))


def test_shares_are_the_average_gain_over_every_order():
    for model, [name], findings, _ in cases(60, asked=1):
        seen = [*findings["evidence"], *findings["likelihood"]]

        def chance(known, model=model, name=name, findings=findings):
            part = {
                kind: {n: v for n, v in found.items() if n in known or kind == "do"}
                for kind, found in findings.items()
            }
            return brute_force(model, **part)[1][name][0]

        orders = list(itertools.permutations(seen))
        expected = {
            each: np.mean(
                [chance(o[: o.index(each) + 1]) - chance(o[: o.index(each)]) for o in orders]
            )
            for each in seen
        }
        assert Reasoner(model, **findings).shares(name, "s0") == pytest.approx(expected, abs=1e-12)


def test_equal_findings_get_equal_shares_that_add_up():
    model = binary("; ".join(["C=.5", *(f"F{i}|C=.6,.4" for i in range(9))]))
    found = Reasoner(model, dict.fromkeys(model.names[1:], "T")).shares("C", "T")
    assert found["F0"] == pytest.approx((1.5**9 / (1.5**9 + 1) - 0.5) / 9)
    assert 0.5 + sum(found.values()) == pytest.approx(1.5**9 / (1.5**9 + 1))


def chance_with_entry(model, findings, name, node, row, state, value):
    old = node.distribution.rows[row]
    new = old * (1 - value) / (1 - old[state])
    new[state] = value
    changed, _ = tables.enter_rows(model, node.id, {row: tuple(new / new.sum())})
    return brute_force(changed, **findings)[1][name][0]


def test_sensitivity_against_finite_differences_and_every_entry_tried():
    checked = 0
    for model, [name], findings, _ in cases(50, asked=1, most_nodes=5):
        found = Reasoner(model, **findings).sensitivity(name, "s0", most=4)
        for entry in found:
            node = model.network.named(entry.node)
            indexes = [model.states(parent).index(state) for parent, state in entry.given.items()]
            row = int(np.ravel_multi_index(indexes, node.distribution.shape[:-1])) if indexes else 0
            place = (model, findings, name, node, row, node.states.index(entry.state))
            value, step = entry.value, 1e-6
            rise = chance_with_entry(*place, value + step) - chance_with_entry(*place, value - step)
            assert entry.derivative == pytest.approx(rise / (2 * step), rel=1e-4, abs=1e-8)
            assert entry.doubled == pytest.approx(
                chance_with_entry(*place, 2 * value / (1 + value))
            )
            checked += 1
        swings = [
            abs(
                chance_with_entry(model, findings, name, node, row, state, 2 * value / (1 + value))
                - chance_with_entry(model, findings, name, node, row, state, value / (2 - value))
            )
            for node in model.network
            for (row, state), value in np.ndenumerate(node.distribution.rows)
            if 0 < value < 1
        ]
        best = abs(found[0].doubled - found[0].halved) if found else 0
        assert best == pytest.approx(max(swings, default=0), abs=1e-9)
    assert checked > 50


def test_textbook_elimination_ends_in_the_joint_of_query_and_evidence():
    for model, [name], findings, full in cases(150, asked=1):
        evidence = resolve(model.network, *findings.values())
        last = eliminate(model.network, model.network.named(name).id, evidence).factors[-1]
        np.testing.assert_allclose(
            last.values,
            marginal(model, full, [name])
            * full.sum()
            / math.prod(map(max, findings["likelihood"].values())),
            atol=1e-12,
        )


def test_a_likelihood_follows_its_states_through_edits():
    model = enter(states.add_state(binary("A=.2"), 0), {0: Likelihood((4, 1, 0))})
    assert states.move_state(model, 0, 0, 2).likelihoods == {"A": (1, 0, 4)}
    assert states.remove_state(model, 0, 2).likelihoods == {"A": (4, 1)}
    assert states.add_state(model, 0).likelihoods == {"A": (4, 1, 0, 4)}
