"""A refusal's way forward works, and edits that the model can hold are not refused."""

import re
from statistics import NormalDist

import pytest

import bneditor
from bneditor import Builder, Engine, InexactEditError
from bneditor.editing.removal_notes import describe_removal
from tests.inference.test_kinds import normal
from tests.networks import rows


def build_repeated_measurement(true_sd):
    builder = Builder().add("X", gaussian=normal(80, true_sd))
    for name in "AB":
        builder.add(name, parents=["X"], gaussian=normal(0, 1, X=1))
    return builder.add("Gap", parents=["A", "B"], gaussian=normal(0, 0.1, A=1, B=-1)).build()


def test_the_bin_count_that_a_refusal_names_is_within_tolerance():
    model = build_repeated_measurement(true_sd=2)
    with pytest.raises(InexactEditError) as refusal:
        bneditor.discretise(model, "X")
    bin_count = int(re.search(r"Use more bins: (\d+)", str(refusal.value))[1])
    density = Engine(bneditor.discretise(model, "X", bin_count)).query()["Gap"]
    assert density.sd == pytest.approx(2.01**0.5, rel=0.05)


def test_a_refusal_names_a_descendant_where_no_bin_count_is_enough():
    model = build_repeated_measurement(true_sd=15)
    with pytest.raises(InexactEditError, match=r'not enough\. Discretise "Gap" instead'):
        bneditor.discretise(model, "X", 100)
    assert bneditor.discretise(model, "Gap").states("X")


def test_one_cut_point_gets_as_many_ancestor_bins_as_it_needs():
    binned = bneditor.discretise(build_repeated_measurement(true_sd=15), "Gap", [3])
    expected = 1 - NormalDist(0, 2.01**0.5).cdf(3)
    assert Engine(binned).query()["Gap"][1] == pytest.approx(expected, rel=0.1)


def test_an_exact_value_that_rounds_below_its_cut_belongs_to_the_bin_above():
    builder = Builder().add("S", table=[[0.4, 0.6]])
    builder.add("X", parents=["S"], gaussian=[normal(0.1, 0), normal(0.7, 0)])
    model = builder.add("Y", parents=["X"], gaussian=normal(0.2, 0, X=1)).build()
    assert 0.7 + 0.2 < 0.9
    assert Engine(bneditor.discretise(model, "Y", [0.9])).query()["Y"] == pytest.approx([0.4, 0.6])


def test_independent_mixtures_among_the_other_parents_do_not_prevent_a_removal():
    builder, weights = Builder(), {f"X{index}": index + 1 for index in range(20)}
    for name in weights:
        builder.add(f"S{name}", table=[[0.2, 0.8]])
        builder.add(name, parents=[f"S{name}"], gaussian=[normal(1, 1), normal(0, 1)])
    model = builder.add("Y", parents=[*weights], gaussian=normal(0, 1, **weights)).build()
    del weights["X3"]
    expected = [4 * 0.2, *weights.values(), (1 + 16 * 1.16) ** 0.5]
    assert rows(bneditor.remove_nodes(model, "X3"), "Y")[0] == pytest.approx(expected)


def test_a_removal_names_the_placeholders_that_it_averages_over():
    builder = Builder().add("A").add("B", parents=["A"], table=[[0.9, 0.1], [0.3, 0.7]])
    builder.add("Unaffected", parents=["A"], table=[[0.9, 0.1], [0.9, 0.1]])
    model = builder.add("Blank", parents=["A"]).build()
    with pytest.warns(bneditor.ConversionWarning, match="numbers of B may rest on placeholders"):
        edited = bneditor.remove_nodes(model, "A")
    assert describe_removal(model.network, edited.network) == [
        "The new numbers of B may rest on placeholders: rows of A were not set."
    ]
