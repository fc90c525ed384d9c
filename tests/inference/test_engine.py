import itertools
import math
import random

import numpy as np
import pytest

import bneditor
from bneditor import Builder, Engine
from bneditor.editing.arrows import remove_arrows
from bneditor.editing.tables import enter_rows
from bneditor.inference import compiled, fusing
from bneditor.model.evidence import resolve
from tests.networks import K, binary, brute_force, node_id, random_evidence, random_model

CONTRADICTION = "A=.5; B|A=1,0; C|B=.8,.3; Z=.4"


def assert_matches_brute_force(model, evidence, result):
    total, posteriors = brute_force(model, evidence)
    assert result.possible == (total > 0)
    if result.possible:
        assert result.log_evidence == pytest.approx(math.log(total), abs=1e-10)
        for name, expected in posteriors.items():
            np.testing.assert_allclose(result[name], expected, rtol=1e-9)
        return
    conflict = result.conflict
    assert conflict.items() <= evidence.items()
    assert brute_force(model, conflict)[0] == 0
    for spared in conflict:
        assert brute_force(model, {k: v for k, v in conflict.items() if k != spared})[0] > 0


@pytest.mark.parametrize("in_logs", [False, True])
@pytest.mark.parametrize("block_cells", [1, 24, fusing.BLOCK_CELLS])
def test_query_sequences_match_brute_force(monkeypatch, block_cells, in_logs):
    monkeypatch.setattr(fusing, "BLOCK_CELLS", block_cells)
    if in_logs:
        monkeypatch.setattr(compiled, "_PLAIN_FLOOR", math.inf)
    for seed in range(80):
        model = random_model(seed, most_nodes=10, zeros=0.4 * (seed % 2))
        engine, rng = Engine(model), random.Random(seed)
        for _ in range(6):
            evidence = random_evidence(model, rng)
            assert_matches_brute_force(model, evidence, engine.query(evidence))


def test_tables_too_large_for_a_block_match_brute_force():
    for seed in range(30):
        model = random_model(seed, most_nodes=6, most_states=23)
        evidence = random_evidence(model, random.Random(seed), most=2)
        assert_matches_brute_force(model, evidence, Engine(model).query(evidence))


def test_engine_follows_edits_to_tables_and_arrows(monkeypatch):
    monkeypatch.setattr(fusing, "BLOCK_CELLS", 12)
    for seed in range(40):
        model, rng = random_model(seed, zeros=0.3), random.Random(seed)
        engine = Engine(model)
        for _ in range(8):
            node = rng.choice(list(model.network))
            if node.parents and rng.random() < 0.3:
                model = remove_arrows(model, [(rng.choice(node.parents), node.id)])
            else:
                row = np.random.default_rng(seed).dirichlet(np.ones(len(node.states)))
                index = rng.randrange(len(node.distribution.rows))
                model, _ = enter_rows(model, node.id, {index: tuple(row)})
            engine.update(model)
            evidence = random_evidence(model, rng)
            assert_matches_brute_force(model, evidence, engine.query(evidence))


def test_a_query_abandoned_at_any_step_leaves_the_engine_right(monkeypatch):
    monkeypatch.setattr(fusing, "BLOCK_CELLS", 1)
    model, rng = random_model(5, most_nodes=10), random.Random(0)
    engine, abandoned = Engine(model), 0
    for last_step in range(60):

        def checkpoint(steps=itertools.count(), last_step=last_step):  # noqa: B008
            if next(steps) == last_step:
                raise InterruptedError

        try:
            engine.infer(resolve(model.network, random_evidence(model, rng)), checkpoint)
        except InterruptedError:
            abandoned += 1
        evidence = random_evidence(model, rng)
        assert_matches_brute_force(model, evidence, engine.query(evidence))
    assert abandoned > 10


def test_impossible_evidence_gives_no_posterior_and_does_not_stick():
    engine = Engine(binary(CONTRADICTION))
    result = engine.query({"A": "T", "Z": "T", "B": "F"})
    assert result.conflict == {"A": "T", "B": "F"}
    assert result.log_evidence == -math.inf
    assert "Z" in result and "Y" not in result
    with pytest.raises(bneditor.ImpossibleEvidenceError, match="A = T and B = F"):
        result["Z"]
    assert engine.query({"A": "T"})["C"][0] == pytest.approx(0.8)


def test_contradiction_reached_by_editing_a_table():
    model = binary("A=.5; B|A=.9,0; C|B=.8,.3")
    engine = Engine(model)
    assert engine.query({"A": "T", "B": "F"}).possible
    engine.update(enter_rows(model, node_id(model, "B"), {0: (1, 0)})[0])
    assert engine.query({"A": "T", "B": "F"}).conflict == {"A": "T", "B": "F"}


def children_all_true(prior, children):
    parts = [f"F{index}|C={rows}" for index, rows in enumerate(children)]
    model = binary("; ".join([f"C={prior}", *parts]))
    return Engine(model).query(dict.fromkeys(model.names[1:], "T"))


def test_evidence_too_unlikely_for_a_float():
    result = children_all_true(0.3, [".01,.02"] + [".01,.01"] * 199)
    assert result["C"][0] == pytest.approx(3 / 17)
    assert result.log_evidence / math.log(10) == pytest.approx(-399.7696, abs=1e-4)


def test_an_underflow_that_numpy_does_not_report_is_caught_too(monkeypatch):
    errstate = np.errstate
    monkeypatch.setattr(np, "errstate", lambda **_: errstate(all="ignore"))
    result = children_all_true(0.3, [".01,.02"] + [".01,.01"] * 160)
    assert result["C"][0] == pytest.approx(3 / 17, rel=1e-9)


def test_findings_that_pull_both_ways():
    result = children_all_true(0.4, [".8,.002"] * 400 + [".002,.8"] * 400)
    assert result["C"][0] == pytest.approx(0.4)


def test_a_possible_state_never_underflows_to_zero():
    assert 0 < children_all_true(0.5, [".001,.9"] * 200)["C"][0] < 1e-300


def test_evidence_travels_a_long_chain():
    model = binary("; ".join(["X1=.5", *(f"X{i}|X{i - 1}=1,0" for i in range(2, 61))]))
    assert Engine(model).query({"X60": "T"})["X1"].tolist() == [1, 0]


def test_observed_nodes_can_be_queried():
    result = Engine(binary(K)).query({"A": "T", "B": "F", "C": "T"})
    assert result["A"].tolist() == [1, 0]
    assert math.exp(result.log_evidence) == pytest.approx(0.036)


def test_results_are_read_only_and_outlive_later_queries():
    engine = Engine(binary(K))
    first = engine.query()
    engine.query({"A": "T"})
    assert first["C"][0] == pytest.approx(0.354)
    with pytest.raises(ValueError, match="read-only"):
        first["C"][0] = 0


def test_an_empty_network_and_a_long_chain_of_constants():
    assert dict(Engine(bneditor.Model()).query()) == {}
    builder = Builder().add("0", ["only"])
    for index in range(1, 200):
        builder.add(str(index), ["only"], [str(index - 1)])
    assert Engine(builder.build()).query({"7": "only"})["199"].tolist() == [1]


@pytest.mark.parametrize(("side", "memory"), [(40, 2**31), (12, 2**16)])
def test_a_plan_past_the_memory_budget_is_refused(side, memory):
    builder = Builder()
    for x, y in itertools.product(range(side), repeat=2):
        parents = [f"{a},{b}" for a, b in ((x - 1, y), (x, y - 1)) if min(a, b) >= 0]
        builder.add(f"{x},{y}", parents=parents)
    with pytest.raises(bneditor.TooLargeError, match="densely connected"):
        Engine(builder.build(), memory=memory, samples=0).query()


@pytest.mark.parametrize(
    ("evidence", "message"),
    [({"a": "T"}, 'no node "a". Did you mean "A"'), ({"A": "yes"}, 'It has "T" and "F"')],
)
def test_unknown_names_are_errors(evidence, message):
    with pytest.raises(bneditor.Error, match=message):
        Engine(binary(K)).query(evidence)
