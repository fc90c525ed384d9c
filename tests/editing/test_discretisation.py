"""Discretising is within tolerance of the original model, or is refused."""

import random
from pathlib import Path
from statistics import NormalDist

import numpy as np
import pytest
from scipy.stats import multivariate_normal

import bneditor
from bneditor import Builder, Engine, InexactEditError
from tests.hybrids import build, enumerate_answers, mean_and_variance, random_specs
from tests.inference.test_kinds import linear, normal
from tests.networks import rows

WEIGHT_CHANGE = Path(__file__).parents[1] / "faults" / "weight-change.json"


def get_edges(model, name):
    return [-np.inf, *(float(state.split()[0]) for state in model.states(name)[1:]), np.inf]


def check_marginals(specs, binned):
    result = Engine(binned).query()
    for name, expected in enumerate_answers(specs)[1].items():
        if specs[name]["states"]:
            assert result[name] == pytest.approx(expected)
        elif binned.states(name):
            cumulative = [
                sum(w * NormalDist(mean, variance**0.5).cdf(edge) for w, mean, variance in expected)
                for edge in get_edges(binned, name)
            ]
            masses = np.diff(cumulative)
            assert (abs(result[name] - masses) <= np.minimum(0.005, masses / 10) + 1e-12).all()
        else:
            mean, variance = mean_and_variance(expected)
            actual = (result[name].mean, result[name].sd)
            assert actual == pytest.approx((mean, variance**0.5), abs=0.05 * variance**0.5)


def test_discretising_a_random_network_is_within_tolerance_or_refused():
    refusal_count = 0
    for seed in range(60):
        specs, rng = random_specs(seed, discrete=2, continuous=5), random.Random(seed)
        name = rng.choice([name for name in specs if not specs[name]["states"]])
        bins = rng.choice([2, 3, 4, sorted(round(rng.uniform(-6, 6), 3) for _ in range(2))])
        try:
            binned = bneditor.discretise(build(specs, seed), name, bins)
        except InexactEditError as error:
            assert "in place of" in str(error) and "more bins" in str(error)
            refusal_count += 1
        else:
            check_marginals(specs, binned)
    assert refusal_count < 15


def test_a_difference_of_correlated_parents_keeps_its_distribution():
    model, change = bneditor.load(WEIGHT_CHANGE), NormalDist(-3, 1.01**0.5)
    at_zero = Engine(bneditor.discretise(model, "Change", [0])).query()["Change"]
    assert at_zero[1] == pytest.approx(1 - change.cdf(0), rel=0.01)
    quartiles = Engine(bneditor.discretise(model, "Change")).query()["Change"]
    assert quartiles == pytest.approx([0.25] * 4, abs=0.005)
    for name in ("Before", "After"):
        density = Engine(bneditor.discretise(model, name)).query()["Change"]
        assert (density.mean, density.sd) == pytest.approx((-3, change.stdev), abs=0.01)


def test_a_table_is_the_conditional_of_the_true_joint():
    # The discrete parent stands in the middle, and the three parents have unequal sizes.
    builder = Builder().add("S", ["a", "b"], table=[[0.3, 0.7]]).add("A", gaussian=normal(0, 1))
    builder.add("B", parents=["A"], gaussian=normal(1, 0.8, A=1))
    equations = [normal(0, 0.5, B=1, A=-2), normal(1, 0.5, B=-1, A=0.5)]
    model = builder.add("Y", parents=["B", "S", "A"], gaussian=equations).build()
    binned = bneditor.discretise(model, "Y", [-0.5, 1])
    table = binned.network.named("Y").distribution.probabilities
    edges = [get_edges(binned, name) for name in "ABY"]
    for state, (intercept, on_b, on_a) in enumerate([(0, 1, -2), (1, -1, 0.5)]):
        loadings = np.array([[1, 0, 0], [1, 0.8, 0], [on_a + on_b, 0.8 * on_b, 0.5]])
        peer = multivariate_normal([0, 1, intercept + on_b], loadings @ loadings.T, seed=0)
        for a, b in [(0, 0), (1, 2), (2, 1)]:
            masses = [
                peer.cdf(
                    [edges[0][a + 1], edges[1][b + 1], edges[2][y + 1]],
                    lower_limit=[edges[0][a], edges[1][b], edges[2][y]],
                )
                for y in range(3)
            ]
            assert table[b, state, a] == pytest.approx(np.divide(masses, sum(masses)), abs=2e-3)


def test_dependence_that_bins_cannot_carry_is_refused_until_there_are_enough():
    model = linear(
        U=normal(0, 1), A=normal(0, 0.2, U=1), B=normal(0, 0.2, U=1), D=normal(0, 0.1, A=1, B=-1)
    )
    with pytest.raises(InexactEditError, match=r"D would be 0 ± 0.6.* in place of 0 ± 0.3"):
        bneditor.discretise(model, "U")
    assert Engine(bneditor.discretise(model, "U", 100)).query()["D"].sd == pytest.approx(0.3, 0.05)


def test_a_copy_without_noise_stays_a_copy():
    binned = bneditor.discretise(linear(A=normal(), B=normal(0, 0, A=1)), "B")
    assert rows(binned, "B") == pytest.approx(np.eye(4))


def test_a_far_cut_keeps_its_small_probability():
    binned = bneditor.discretise(linear(A=normal(), B=normal(0, 0.1, A=1)), "B", [6])
    expected = NormalDist(0, 1.01**0.5).cdf(-6)
    assert Engine(binned).query()["B"][1] == pytest.approx(expected, rel=0.01)


def test_an_equation_that_is_not_set_gives_rows_that_are_not_set():
    builder = Builder().add("S", table=[[0.5, 0.5]])
    model = builder.add("X", parents=["S"], gaussian=[normal(3), None]).build()
    table = bneditor.discretise(model, "X", [1]).network.named("X").distribution
    assert table.unset_rows.tolist() == [False, True]
