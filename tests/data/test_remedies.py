"""Values that a node lacks, and what learning says of rows without cases."""

import pytest

import bneditor
from bneditor import Builder, Error
from bneditor.data.matching import mismatch
from bneditor.data.strays import reading_as
from tests.cases import cells, parsed
from tests.networks import binary, rows

LEVELS = Builder().add("TPR", ["Low", "Normal", "Stage 1"]).build()


@pytest.mark.parametrize(
    ("values", "ending"),
    [
        ("Nromal", 'Did you mean "Normal"?'),
        ("Nromal\nLwo", 'Did you mean "Low" for "Lwo" and "Normal" for "Nromal"?'),
        ("Stage 2", 'and "Stage 1".'),
        ("unknown", 'and "Stage 1".'),
    ],
)
def test_the_nearest_state_is_suggested_and_never_taken(values, ending):
    with pytest.raises(Error) as caught:
        bneditor.learn_tables(LEVELS, parsed(f"TPR\nLow\nLow\n{values}\n", LEVELS))
    assert str(caught.value).endswith(ending)


def test_a_stray_joins_the_columns_own_spelling_of_the_state():
    data = parsed("TPR\nnormal\nNromal\nlow\nnormal\n")
    [[stray]] = (problem.strays for problem in mismatch(LEVELS.network, data).problems)
    mended = reading_as(data, "TPR", *stray)
    assert rows(bneditor.learn_tables(LEVELS, mended).model, "TPR").tolist() == [[0.25, 0.75, 0]]
    assert cells(reading_as(data, "TPR", "Nromal", None))["TPR"][:3] == ["normal", None, "low"]
    with pytest.raises(Error, match="would have no values"):
        reading_as(parsed("TPR\nx\nx\n"), "TPR", "x", None)


def test_kept_rows_and_new_zeros_are_told():
    model = binary("A=.5; B|A=.9,.2; C|A,B=.9,.6,.3,.1")
    data = {"A": [*"TTTT"], "B": [*"TTTF"], "C": [*"TTFF"]}
    learned = bneditor.learn_tables(model, data)
    assert learned.notes == [
        "2 probabilities are now 0, which makes such cases impossible. A pseudocount avoids that.",
        "Unchanged, for having no cases: 3 rows of C and B.",
    ]
    assert rows(learned.model, "C")[:, 0] == pytest.approx([2 / 3, 0, 0.3, 0.1])
    assert bneditor.learn_tables(model, data, 1).notes == learned.notes[1:]
    assert bneditor.learn_tables(learned.model, data).notes == learned.notes[1:]


def test_a_latent_node_is_named_once():
    notes = bneditor.learn_tables(binary("Hidden=.4; B|Hidden=.9,.2"), {"B": [*"TTF"]}).notes
    assert " ".join(notes).count("Hidden") == 1
