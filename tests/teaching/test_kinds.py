import math
import random
import re
from contextlib import suppress

import numpy as np
import pytest

import bneditor
from bneditor import Builder, Reasoner, Verdict
from bneditor.teaching.catalogue import TOPICS
from bneditor.teaching.topics.counts import Question, describe
from tests.cases import parsed
from tests.editing.test_kinds import fever
from tests.hybrids import build, random_findings, random_specs
from tests.inference.test_kinds import linear, normal
from tests.teaching.test_captions import worded

CHAIN = linear(X=normal(1, 2), Y=normal(-5, 2, X=0.5), Z=normal(4, 3**0.5, Y=-1))


def switched(first, second):
    builder = Builder().add("S", table=[[0.5, 0.5]]).add("W", gaussian=normal())
    return builder.add("X", parents=["S", "W"], gaussian=[first, second]).build()


@pytest.mark.parametrize("topic", TOPICS.values(), ids=TOPICS)
def test_every_topic_answers_or_says_why_not(topic):
    answered = 0
    for seed in range(60):
        specs, rng = random_specs(seed, continuous=4 * bool(seed % 3)), random.Random(seed)
        if len(specs) >= len(topic.roles):
            reasoner = Reasoner(build(specs), **random_findings(specs, rng))
            try:
                text = reasoner.explain(topic.key, *rng.sample([*specs], len(topic.roles)))
            except bneditor.ImpossibleEvidenceError:
                continue
            except bneditor.ModelError as error:
                assert topic.key in ("population", "elimination", "map") and "Discretise" in str(
                    error
                )
                continue
            assert text and not re.search(r"\b(nan|inf)\b", text)
            answered += 1
    assert answered > 15


def test_information_between_normals_follows_from_their_correlation():
    found = Reasoner(CHAIN).dependence("X", "Z")
    assert found.bits == pytest.approx(-math.log2(1 - 4 / 32) / 2)  # the covariance is -2
    assert Reasoner(CHAIN, {"Y": 0}).dependence("X", "Z").verdict is Verdict.SEPARATED
    assert [*Reasoner(CHAIN).most_telling("X")] == ["Y", "Z"]
    assert Reasoner(linear(A=normal(), B=normal(sd=0, A=2))).dependence("A", "B").bits == math.inf


def test_three_verdicts_with_continuous_nodes():
    cancelling = linear(A=normal(), B=normal(A=2), C=normal(A=-2, B=1))
    assert Reasoner(cancelling).dependence("A", "C").verdict is Verdict.INDEPENDENT
    # No mean moves here, and nothing is correlated.
    crossed = switched(normal(W=1), normal(W=-1))
    assert Reasoner(crossed).dependence("W", "X").verdict is Verdict.DEPENDENT
    assert Reasoner(crossed).dependence("S", "X").verdict is Verdict.INDEPENDENT
    assert Reasoner(switched(normal(-50, W=0), normal(50, W=0))).dependence(
        "X", "S"
    ).bits == pytest.approx(1)


def test_information_in_a_mixture_matches_plain_integration():
    x = np.linspace(-12, 14, 20001)
    parts = [
        np.exp(-(((x - m) / s) ** 2) / 2) / s / math.sqrt(2 * math.pi)
        for m, s in ((0, 1), (2, 1.5))
    ]
    bits = sum(np.trapezoid(p * np.log2(2 * p / sum(parts)), x) / 2 for p in parts)
    model = switched(normal(0, 1, W=0), normal(2, 1.5, W=0))
    assert Reasoner(model).dependence("S", "X").bits == pytest.approx(bits, rel=1e-3)
    assert Reasoner(model).most_telling("X")["S"] == pytest.approx(bits, rel=1e-3)


def test_changes_shares_doing_and_equations_in_words():
    reasoner = Reasoner(CHAIN, {"Z": 10.5})
    assert reasoner.changes()[1][:4] == ("X", "mean", 1, pytest.approx(0.5))
    assert reasoner.shares("X") == {"Z": pytest.approx(-0.5)}
    assert "X: 1 ± 2 → 0.5 ± 1.87" in reasoner.explain("changes")
    assert "different means of X" in Reasoner(CHAIN).explain("doing", "X", "Z")
    text = reasoner.explain("factorisation")
    assert "Y = −5 + 0.5 × X + noise with standard deviation 2" in text and "Z = 4 − Y +" in text
    assert "need 8 numbers. The full joint would need 9" in text
    caption = "{mean(X | Z=10.5)} {sd(Y)} {mean(Z | do(Y=1))} {dsep(X, Z | Y)}"
    assert worded(CHAIN, caption).caption == "0.5 2.24 3 d-separated"
    assert "is continuous" in worded(CHAIN, "{P(X=1)}").problems[0]


def test_sensitivity_to_causes_and_equations():
    found = {(e.node, *e.given.values()): e for e in Reasoner(fever()).sensitivity("Fever", "true")}
    flu = found["Fever", "Flu = true"]  # P(fever) = 1 - .9 × .92 × (1 - .1 × strength)
    assert (flu.derivative, flu.doubled) == pytest.approx((0.0828, 1 - 0.828 * (1 - 0.8 / 9)))
    strongest = Reasoner(CHAIN).sensitivity("Z")[0]
    assert strongest[:2] == ("Y", "intercept") and strongest[3:] == pytest.approx((-5, -1, 6, 13.5))


def test_comparing_and_quizzing():
    other = linear(X=normal(1, 2), Y=normal(-5, 4, X=0.5), Z=normal(4, 3**0.5, Y=-1))
    [found] = bneditor.compare(CHAIN, other).different_tables
    assert found[3:] == ("standard deviation", 2, 4, "The standard deviation of the noise in Y")
    asked = 0
    for seed in range(25):
        model = build(random_specs(seed), seed)
        assert bneditor.compare(model, build(random_specs(seed), seed + 1)).identical
        with suppress(bneditor.ModelError):
            asked += len(bneditor.quiz(model, 4, seed).questions)
    assert asked > 60


@pytest.mark.parametrize(("narrow", "wide"), [((0, 0.1), (0.5, 3)), ((0, 0.01), (0, 1))])
def test_information_where_one_density_is_far_narrower(narrow, wide):
    x = np.linspace(-25, 25, 500_001)
    parts = [np.exp(-(((x - mean) / sd) ** 2) / 2) / sd + 1e-300 for mean, sd in (narrow, wide)]
    bits = sum(p @ np.log2(2 * p / sum(parts)) for p in parts) / sum(parts).sum()
    builder = Builder().add("S").add("X", None, ["S"], gaussian=[normal(*narrow), normal(*wide)])
    reasoner = Reasoner(model := builder.build())
    assert reasoner.dependence("S", "X").bits == pytest.approx(bits, abs=5e-4)
    assert reasoner.most_telling("X")["S"] == pytest.approx(bits, abs=5e-4)
    assert list(reasoner.equivalent_models()) == [model]


def test_sensitivity_finds_a_number_that_moves_the_answer_one_way_only():
    model = linear(A=normal(), B=normal(), C=normal(0, 0, A=1, B=1))
    levers = Reasoner(model, {"C": 1}).sensitivity("A", most=9)
    assert any((each.halved, each.doubled) == pytest.approx((0.4, 0.4)) for each in levers)


@pytest.mark.parametrize(
    ("first", "second"), [((1e-10, 1e-12), (9e-10, 1e-12)), ((1.7e9, 1), (1.7e9 + 1, 1))]
)
def test_equations_are_compared_in_their_own_unit(first, second):
    assert not bneditor.compare(linear(X=normal(*first)), linear(X=normal(*second))).identical


def test_a_product_of_densities_too_large_for_a_float():
    builder = Builder().add("S", table=[[0.5, 0.5]])
    for index in range(30):
        builder.add(f"X{index}", None, ["S"], gaussian=[normal(0, 1e-12)] * 2)
    # Each state has half of (1e12 / √(2π))³⁰.
    total = f"their sum, {1e12 / (2 * math.pi) ** 15:.5f}e+348."
    assert total in Reasoner(builder.build()).explain("blanket", "S")


def test_numbers_without_a_linear_dependence_are_not_called_exactly_independent():
    squares = "X,Y\n" + "".join(f"{x / 2},{x * x / 4}\n" for x in range(-20, 21))
    verdict = describe(parsed(squares), Question("X", "Y")).blocks[0].text
    assert verdict == "X and Y have no linear dependence in these data."
