"""An edit that drops draft rows says so in Python too."""

import warnings

import pytest

import bneditor
from tests.editing.test_drafts import build_model


@pytest.mark.parametrize(
    "edit",
    [
        lambda model: bneditor.remove_nodes(model, "D"),
        lambda model: bneditor.change_kind(model, "C", "noisy"),
        lambda model: bneditor.change_kind(model, "C", "continuous"),
    ],
)
def test_an_edit_warns_of_dropped_drafts(edit):
    with pytest.warns(bneditor.ConversionWarning, match="Draft rows of C no longer") as records:
        edit(build_model())
    assert records[0].filename == __file__


def test_an_edit_that_keeps_drafts_or_removes_their_node_does_not_warn():
    with warnings.catch_warnings(action="error"):
        assert len(bneditor.remove_nodes(build_model(), ["C", "E"]).drafts.rows) == 1


def test_learning_a_graph_notes_dropped_drafts():
    model = build_model()
    proposal = bneditor.learn_graph(bneditor.sample(model, 50), model, forbidden=[("D", "C")])
    assert any("Draft rows of C" in note for note in proposal.notes)


def test_learning_tables_notes_the_drafts_of_replaced_states():
    model = bneditor.Builder().add("A").build().with_drafts({0: {0: (0.5, 0.6)}})
    learned = bneditor.learn_tables(model, {"A": ["red", "green", "blue", "red"]})
    assert not learned.model.drafts and any("Draft rows of A" in note for note in learned.notes)
