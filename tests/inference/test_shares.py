import itertools
import math
import random

import pytest

from bneditor import Reasoner
from tests.networks import binary


def build_naive_bayes(count):
    rng = random.Random(count)
    chances = [(rng.uniform(0.2, 0.9), rng.uniform(0.2, 0.9)) for _ in range(count)]
    text = "; ".join(f"F{index}|C={a},{b}" for index, (a, b) in enumerate(chances))
    return binary(f"C=.3; {text}"), [a / b for a, b in chances]


def compute_shapley_value(ratios, index):
    def compute_posterior(subset):
        odds = 3 / 7 * math.prod(subset)
        return odds / (1 + odds)

    others = ratios[:index] + ratios[index + 1 :]
    return sum(
        (compute_posterior([*subset, ratios[index]]) - compute_posterior(subset))
        / (len(ratios) * math.comb(len(others), size))
        for size in range(len(ratios))
        for subset in itertools.combinations(others, size)
    )


@pytest.mark.parametrize(("count", "tolerance"), [(7, 1e-12), (10, 1e-12), (14, 0.005)])
def test_shares_are_shapley_values_whatever_the_order_of_entry(count, tolerance):
    model, ratios = build_naive_bayes(count)
    names = model.names[1:]
    forward = Reasoner(model, dict.fromkeys(names, "T")).shares("C", "T")
    backward = Reasoner(model, dict.fromkeys(names[::-1], "T")).shares("C", "T")
    assert forward == pytest.approx(backward, abs=1e-14)
    for index in (0, count - 1):
        expected = compute_shapley_value(ratios, index)
        assert forward[names[index]] == pytest.approx(expected, abs=tolerance)


def test_every_one_of_many_findings_has_a_share_and_sampled_ones_a_margin():
    model, ratios = build_naive_bayes(30)
    reasoner, odds = Reasoner(model, dict.fromkeys(model.names[1:], "T")), 3 / 7 * math.prod(ratios)
    shares = reasoner.shares("C", "T")
    assert len(shares) == 30 and 0.3 + sum(shares.values()) == pytest.approx(odds / (1 + odds))
    text = reasoner.explain("influence", "C")
    assert " ± " in text and "6 smaller shares" in text
