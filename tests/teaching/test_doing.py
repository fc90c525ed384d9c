"""Seeing beside doing, with figures worked by hand."""

import pytest

from bneditor import Builder, Reasoner
from tests.inference.test_kinds import linear, normal
from tests.networks import binary


@pytest.mark.parametrize(("origin", "unit"), [(0, 1), (1.7e9, 1), (0, 1e-13), (0, 1e9)])
def test_means_are_compared_whatever_their_origin_and_unit(origin, unit):
    # Seeing X = x moves the mean of U to x / 2, and so that of Y by x / 2 units. Doing does not.
    confounded = linear(U=normal(), X=normal(U=1), Y=normal(origin, unit, U=unit))
    assert "different means of Y" in Reasoner(confounded).explain("doing", "Y", "X")
    chain = linear(U=normal(), X=normal(U=1), Y=normal(origin, unit, X=0.3 * unit))
    assert "the same mean of Y" in Reasoner(chain).explain("doing", "Y", "X")


def test_an_adjusted_certainty_is_certain_though_its_weights_round():
    builder = Builder().add("Z", [*"abc"], table=[[0.7, 0.2, 0.1]])
    builder.add("X", ["T", "F"], ["Z"], [[0.3, 0.7], [0.6, 0.4], [0.9, 0.1]])
    builder.add("Y", ["T", "F"], ["X", "Z"], [*[[1, 0]] * 3, [0.2, 0.8], [0.5, 0.5], [0.6, 0.4]])
    text = Reasoner(builder.build()).explain("doing", "Y", "X")
    assert "do(X = T)) = 100%" in text and "do(X = F)) = 30.0%" in text  # .14 + .1 + .06


def test_adjusting_is_not_promised_to_work_under_other_findings():
    # Observing C opens X → C ← Y, which adjusting for Z does not close.
    model = binary("Z=.5; X|Z=.8,.1; Y|X,Z=.9,.6,.3,.1; C|X,Y=.9,.5,.4,.1")
    text = Reasoner(model, {"C": "T"}).explain("doing", "Y", "X")
    assert "turns seeing into doing, with nothing else observed." in text
