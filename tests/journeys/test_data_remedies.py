"""Data that do not quite fit a finished model, in the window."""

import pytest
from PySide6.QtTest import QTest

from bneditor import Builder
from bneditor.ui.app.data.preview import PreviewForm
from bneditor.ui.state.desk import Page
from tests.cases import cells
from tests.driver import LEFT
from tests.journeys.test_data import accept, form, pasted, pick, sheet_text
from tests.networks import binary, rows

MISSPELT = "TPR\tBP\tWard\nLow\tup\ta\nNormal\tup\tb\nNromal\tdown\ta\nNormal\tdown\tb\n"


@pytest.fixture
def preview(ui):
    builder = Builder().add("TPR", ["Low", "Normal"], table=[[0.3, 0.7]])
    builder.add("BP", ["up", "down"], ["TPR"], [[0.1, 0.9], [0.6, 0.4]])
    ui.show(builder.add("Pulse", parents=["TPR"]).build())
    return pasted(ui, MISSPELT)


def listed(dialog):
    values = dialog.editor.values
    return [[values.item(row, at).text() for at in (0, 2)] for row in range(values.rowCount())]


def test_the_preview_marks_a_stray_value_which_one_click_edits(ui, preview):
    assert listed(preview) == [["Low", "Low"], ["Normal", "Normal"], ["⚠ Nromal", "Nromal"]]
    assert 'Did you mean "Normal"?' in preview.problem.text()
    assert preview.unmatched.text() == "Nodes without a column: Pulse."
    values = preview.editor.values
    QTest.mouseClick(values.viewport(), LEFT, pos=values.visualItemRect(values.item(2, 2)).center())
    ui.keys("End", *["Backspace"] * 5)
    ui.type("ormal\t")
    assert listed(preview)[2] == ["Nromal", "Normal"]
    assert not preview.problem.isVisible()


@pytest.mark.parametrize("meant", ["Normal", None])
def test_one_click_rereads_a_stray_value_and_changes_no_table(ui, preview, meant):
    preview.columns.setFocus()
    ui.keys("End", "Space")
    accept(ui, preview)
    before = ui.model
    assert ui.desk.page is Page.COUNTS and "No column for Pulse." in sheet_text(ui)
    ui.click(ui.piece(("TPR", "Nromal", meant)))
    assert cells(ui.model.data)["TPR"] == ["Low", "Normal", meant, "Normal"]
    assert ui.model.network is before.network and "Nromal" not in sheet_text(ui)
    ui.click(ui.piece("Columns…"))
    dialog = form(ui, PreviewForm)
    assert listed(dialog)[2] == ["Nromal", meant or ""]
    assert dialog.columns.topLevelItem(2).text(0) == "Ward"
    ui.keys("Esc")
    ui._back_from_dialog()
    ui.keys("Ctrl+Z")
    assert ui.model is before


def test_tables_lose_their_numbers_only_after_a_question(ui, preview):
    accept(ui, preview)
    before = ui.model
    ui.click(ui.piece("Give the nodes their columns' states…"))
    assert "The numbers of TPR and BP would be lost" in ui.answer("Cancel")
    assert ui.model is before
    ui.click(ui.piece("Give the nodes their columns' states…"))
    ui.answer("Clear the Numbers")
    assert ui.model.states("TPR") == ("Low", "Normal", "Nromal")


def test_typed_numbers_stay_in_the_rows_without_cases(ui):
    others = [f"D{n}" for n in range(9)]
    text = "; ".join(f"{name}|A=.9,.2" for name in others)
    ui.show(binary(f"A=.5; {text}; C|A,D0=.9,.6,.3,.1"))
    lines = [["A", "C", *others], *(["T", *[value] * 10] for value in "TTTF")]
    accept(ui, pasted(ui, "\n".join(map("\t".join, lines))))
    ui.click(ui.piece(Page.LEARN))
    ui.click(ui.piece("Learn tables"))
    shown = sheet_text(ui)
    assert "3 probabilities are now 0" in shown
    assert "Unchanged, for having no cases: 11 rows of 10 nodes." in shown
    assert shown.index("C: 2 of 4 rows") < shown.index("D0: 1 of 2 rows")
    assert "And 2 rows of 2 more nodes." in shown
    pick(ui, "Pseudocount ▾", "10")
    ui.click(ui.piece("Learn tables"))
    assert rows(ui.model, "C")[:, 0] == pytest.approx([13 / 23, 10 / 21, 0.3, 0.1])
    assert not any(node.distribution.has_unset for node in ui.model.network)
    assert "Not set" not in sheet_text(ui)
