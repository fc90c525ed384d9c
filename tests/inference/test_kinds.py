"""Continuous and compact nodes, against enumeration and the books."""

import json
import math
import random
from statistics import NormalDist

import numpy as np
import pytest

import bneditor
from bneditor import Builder, Engine
from bneditor.formats import native
from tests.hybrids import (
    build,
    enumerate_answers,
    mean_and_variance,
    random_findings,
    random_specs,
    worlds,
)
from tests.networks import needs_shared
from tests.shared import SHARED


def normal(intercept=0, sd=1, **weights):
    return {"intercept": intercept, "weights": weights, "sd": sd}


def linear(**equations):
    builder = Builder()
    for name, equation in equations.items():
        builder.add(name, parents=[*equation["weights"]], gaussian=equation)
    return builder.build()


def check(result, specs, findings):
    total, expected = enumerate_answers(specs, **findings)
    assert result.possible == (expected is not None)
    if expected is None:
        return 0
    assert result.log_evidence == pytest.approx(math.log(total), abs=1e-9)
    for name, answer in expected.items():
        if specs[name]["states"]:
            assert result[name] == pytest.approx(answer, abs=1e-9)
            continue
        found, (mean, variance) = result[name], mean_and_variance(answer)
        assert (found.mean, found.sd**2) == pytest.approx((mean, variance), abs=1e-9)
        if name in findings["evidence"] | findings["do"]:
            assert found.sd == 0
            continue
        for x in (mean - 1.3, mean + 0.4):
            density = sum(w * NormalDist(m, math.sqrt(v)).pdf(x) for w, m, v in answer)
            assert found.pdf(x) == pytest.approx(density, abs=1e-9)
    return 1


@pytest.mark.parametrize(("discrete", "continuous"), [(4, 4), (6, 0), (0, 6)])
def test_random_networks_match_enumeration(discrete, continuous):
    possible = 0
    for seed in range(100):
        specs, rng = random_specs(seed, discrete, continuous), random.Random(seed)
        model = build(specs, seed)
        assert native.read(native.write(model)) == model
        assert bneditor.from_networkx(bneditor.to_networkx(model)) == model
        engine = Engine(model)  # kept, so that what it remembers is tested too
        for _ in range(4):
            findings = random_findings(specs, rng)
            possible += check(engine.query(**findings), specs, findings)
    assert possible > 280


def test_compact_nodes_match_their_expansions():
    for seed in range(100):
        specs = random_specs(seed, 7, 0, ("noisy", "gate"))
        model = tables = build(specs)
        for name in specs:
            tables = bneditor.change_kind(tables, name, "table")
        findings = random_findings(specs, random.Random(seed))
        compact, expanded = Engine(model).query(**findings), Engine(tables).query(**findings)
        assert compact.log_evidence == pytest.approx(expanded.log_evidence, abs=1e-9)
        for name in specs if compact.possible else ():
            assert compact[name] == pytest.approx(expanded[name], abs=1e-9)
        assert bneditor.compare(model, tables).identical


def test_the_most_probable_states_sum_over_what_is_hidden_or_continuous():
    for seed in range(80):
        specs = random_specs(seed, 4, 2)
        findings = random_findings(specs, random.Random(seed))
        if found := list(worlds(specs, **findings)):
            assignment, log_probability = Engine(build(specs)).most_probable(**findings)
            best = max(weight for _, weight, _ in found)
            [(weight, moments)] = [
                (w, m) for world, w, m in found if world.items() <= assignment.items()
            ]
            assert [weight, math.exp(log_probability)] == pytest.approx([best, best], rel=1e-9)
            assert all(assignment[n] == pytest.approx(m, abs=1e-9) for n, (m, _) in moments.items())


@needs_shared
def test_the_textbook_chain():
    cases = json.loads((SHARED / "cases" / "textbook.json").read_text())
    [case] = [each for each in cases if each["name"] == "linear_gaussian_chain"]
    equations = {}
    for node in case["nodes"]:
        intercept, weights, variance = node["gaussian"].values()
        named = dict(zip(node["parents"], weights, strict=True))
        equations[node["name"]] = normal(intercept, math.sqrt(variance), **named)
    engine = Engine(linear(**equations))
    for query in case["queries"]:
        found = engine.query(query["evidence"])[query["target"]]
        value = found.mean if query["state"] == "mean" else found.sd**2
        assert value == pytest.approx(query["exact"], abs=1e-12)


def test_variance_is_not_taken_for_deviation():
    engine = Engine(linear(X=normal(sd=2), Y=normal(sd=3, X=1)))
    assert engine.query()["Y"].sd ** 2 == pytest.approx(13)
    found = engine.query({"Y": 13})["X"]
    assert (found.mean, found.sd**2) == pytest.approx((4, 36 / 13))


def test_a_deviation_of_zero():
    engine = Engine(linear(A=normal(), B=normal(1, 2), S=normal(0.1, 0, A=1, B=3), C=normal(5, 0)))
    assert (engine.query()["C"].mean, engine.query()["C"].sd) == (5, 0)
    found = engine.query({"S": 7.3, "A": 1.2})["B"]
    assert found.mean == pytest.approx(2) and found.sd == 0
    assert engine.query({"S": 7.3, "A": 1.2, "B": 2, "C": 5}).possible
    assert engine.query({"S": 7.3, "A": 1.2, "B": 2.1, "C": 5}).conflict == {
        "S": 7.3,
        "A": 1.2,
        "B": 2.1,
    }
    assert engine.query({"C": 4, "A": 0}).conflict == {"C": 4}


def test_an_exact_value_outweighs_a_density_unless_it_is_impossible():
    builder = Builder().add("Claim", ["no", "small", "large"], table=[[0.7, 0.2, 0.1]])
    builder.add("Paid", parents=["Claim"], gaussian=[normal(0, 0), normal(1, 1), normal(3, 2)])
    builder.add("Fee", parents=["Claim"], gaussian=[normal(1e4, 1), normal(0, 1), normal(0, 1)])
    engine = Engine(builder.build())
    assert engine.query()["Paid"].exact_values == [(0, pytest.approx(0.7))]
    found = engine.query({"Paid": 0})
    assert found["Claim"].tolist() == [1, 0, 0] and found.log_evidence == pytest.approx(
        math.log(0.7)
    )
    assert engine.query({"Paid": 0, "Fee": 0})["Claim"].tolist() == [1, 0, 0]
    odds = np.array([0, 0.2 * NormalDist(1, 1).pdf(0), 0.1 * NormalDist(3, 2).pdf(0)])
    found = engine.query({"Paid": 0}, likelihood={"Claim": [0, 1, 1]})
    assert found["Claim"] == pytest.approx(odds / odds.sum())
    assert found.log_evidence == pytest.approx(math.log(odds.sum()))
    assert engine.query({"Paid": 0.5})["Claim"][0] == 0


def test_densities_too_small_for_a_float_still_decide():
    builder = Builder().add("S", ["a", "b", "c"], table=[[0.5, 0.3, 0.2]])
    builder.add("X", parents=["S"], gaussian=[normal(0), normal(100), normal(100.01)])
    engine = Engine(builder.build())
    odds = 0.3 / 0.2 * math.exp((100.01**2 - 100**2) / 2)
    assert engine.query({"X": 0}, likelihood={"S": [0, 1, 1]})["S"][1] == pytest.approx(
        odds / (1 + odds)
    )
    assert engine.query({"X": 0, "S": "b"}).log_evidence == pytest.approx(
        math.log(0.3 / math.sqrt(2 * math.pi)) - 5000
    )


def test_scales_that_differ_widely_are_right_or_refused():
    found = Engine(linear(X=normal(sd=1e6), Y=normal(sd=1e-3, X=1))).query({"Y": 5})["X"]
    assert (found.mean, found.sd) == pytest.approx((5, 1e-3), rel=1e-6)
    doubling = linear(X0=normal(), **{f"X{i}": normal(**{f"X{i - 1}": 2}) for i in range(1, 70)})
    found = Engine(doubling).query({"X3": 1})
    assert (found["X4"].mean, found["X4"].sd) == pytest.approx((2, 1))
    with pytest.raises(bneditor.TooLargeError, match="orders of magnitude"):
        Engine(doubling).query({"X65": 1})


def test_a_mixture_that_is_too_large_is_named():
    builder = Builder()
    for step in range(20):
        builder.add(f"S{step}")
        weights = {f"X{step - 1}": 1} if step else {}
        builder.add(f"X{step}", parents=[f"S{step}", *weights], gaussian=normal(**weights))
    with pytest.raises(bneditor.TooLargeError, match=r"X0.*mixture of 1,048,576 .*S0"):
        Engine(builder.build(), samples=0).query()


def test_many_parents_need_no_table():
    builder, chances = Builder(), {f"C{i}": (i + 1) / 100 for i in range(40)}
    for name in chances:
        builder.add(name, table=[[0.1, 0.9]])
    builder.add("Effect", noisy={"causes": chances, "leak": 0.05})
    result = Engine(builder.build()).query({"Effect": "true"})
    absent = 0.95 * math.prod(1 - 0.1 * chance for chance in chances.values())
    assert math.exp(result.log_evidence) == pytest.approx(1 - absent)
    assert result["C39"][0] == pytest.approx(0.1 * (1 - absent / 0.96 * 0.6) / (1 - absent))
    count = builder.add("Count", parents=[*chances], deterministic="count").build()
    count = bneditor.Model(count.network.replacing([], [count.network.named("Effect").id]))
    binomial = [math.comb(40, k) * 0.1**k * 0.9 ** (40 - k) for k in range(41)]
    assert Engine(count).query()["Count"] == pytest.approx(binomial, rel=1e-9)


def test_names_give_functions_their_meaning():
    builder = Builder().add("Die", [*"123456"]).add("Coin", ["heads", "tails"])
    builder.add("Flag", ["no", "yes"], table=[[0.9, 0.1]]).add("Low", ["low", "mid", "high"])
    builder.add("Other", ["low", "mid", "high"])
    builder.add("Top", parents=["Low", "Other"], deterministic="max")
    builder.add("Both", parents=["Coin", "Flag"], deterministic="AND")
    model = builder.add("Total", parents=["Die", "Coin"], deterministic="sum").build()
    result = Engine(model).query()
    assert model.states("Total") == (*"1234567",) and model.states("Top") == ("low", "mid", "high")
    assert result["Both"][0] == pytest.approx(0.05) and result["Top"] == pytest.approx(
        [1 / 9, 3 / 9, 5 / 9]
    )


@pytest.mark.parametrize(
    ("node", "cause"),
    [
        (
            {"gaussian": [normal(), normal(sd=-1)], "parents": ["S"]},
            r"row 2 \(S = false\).*negative",
        ),
        ({"gaussian": normal(math.nan)}, "row 1: The intercept must be a number"),
        ({"gaussian": normal(X=math.inf), "parents": ["X"]}, 'weight of "X" must be a number'),
        ({"gaussian": normal(), "parents": ["X"]}, 'weight of "X" is missing'),
        ({"gaussian": normal(S=1), "parents": ["S"]}, 'has no "S"'),
        ({"gaussian": {"variance": 4}}, '"?sd"?, .*square root'),
        ({"gaussian": [normal()], "parents": ["S"]}, "needs a list of 2"),
        ({"gaussian": normal(), "states": ["a"]}, "cannot have states"),
        ({"gaussian": normal(), "table": [[1]]}, "cannot have both"),
        ({"parents": ["X"]}, "Discretise it first"),
        ({"noisy": {"causes": {"S": 1.2}}}, 'cause "S" = "true": 1.2 is not between 0 and 1'),
        ({"noisy": {"causes": {"S": [0.5, 0.6]}}}, "sums to 1.1"),
        ({"noisy": {"leak": -0.1}}, "leak: -0.1 is not between"),
        ({"noisy": {"causes": {}}, "parents": ["S"]}, "strength is missing"),
        ({"noisy": {"order": ["true", "true"]}}, "must list its states"),
        ({"deterministic": "nand"}, 'no function "nand"'),
        (
            {"deterministic": "sum", "parents": ["S"], "states": ["0", "2"]},
            "no state for the result 1",
        ),
        ({"deterministic": "and", "states": [*"abc"]}, "needs two states"),
        ({"deterministic": {"function": "or", "inputs": {"S": [2, 0]}}, "parents": ["S"]}, "not 2"),
        ({"deterministic": ["true", "maybe"], "parents": ["S"]}, "row 2 .*'maybe' is not one"),
        ({"deterministic": "or", "parents": ["N"]}, "cycle"),
    ],
)
def test_bad_parameters_are_refused_with_their_place(node, cause):
    nodes = [{"name": "S"}, {"name": "X", "gaussian": normal()}, {"name": "N", **node}]
    with pytest.raises(bneditor.Error, match=cause):
        native.read(json.dumps({"format": "bneditor", "version": 1, "nodes": nodes}).encode())
    with pytest.raises(bneditor.Error, match=cause):
        builder = Builder()
        for each in nodes:
            builder.add(**each)
        builder.build()


@pytest.mark.parametrize("value", ["high", "1,000", math.nan, True, None, 1e60])
def test_a_bad_value_is_refused(value):
    with pytest.raises(bneditor.ModelError, match='The value of "X"'):
        Engine(linear(X=normal())).query({"X": value})


def test_terms_that_cancel_leave_an_exact_zero():
    always_zero = Engine(linear(A=normal(), P=normal(0, 0, A=0.1), C=normal(0, 0, P=3, A=-0.3)))
    result = always_zero.query({"C": 0})
    assert (result["A"].sd, result.log_evidence) == (1, 0)
    assert not always_zero.query({"C": 1}).possible
    total = Engine(linear(A=normal(), B=normal(), C=normal(-0.3, 0, A=1, B=1)))
    assert total.query({"C": 0}, do={"A": 0.1, "B": 0.2}).possible


def test_exact_values_that_are_near_stay_apart():
    builder = (
        Builder().add("S").add("X", None, ["S"], gaussian=[normal(1.7e9 + k, 0) for k in (0, 1)])
    )
    assert Engine(builder.build()).query({"X": 1.7e9})["S"].tolist() == [1, 0]
    copy = Engine(linear(X=normal(0, 1e6), Y=normal(0, 0, X=1)))
    assert not copy.query({"X": 0, "Y": 0.0005}).possible


def test_a_hopeless_combination_does_not_blur_the_density_of_the_evidence():
    builder = Builder().add("S", ["a", "b", "c", "d"])
    builder.add("X", None, ["S"], gaussian=[normal(0, sd) for sd in (0, 0, 1, 1)])
    builder.add("Y", None, ["S"], gaussian=[normal(), normal(1), normal(), normal(5, 1e-8)])
    expected = math.log((NormalDist().pdf(0) + NormalDist().pdf(1)) / 4)
    assert Engine(builder.build()).query({"X": 0, "Y": 0}).log_evidence == pytest.approx(expected)
