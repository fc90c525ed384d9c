import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from bneditor import Builder, Error
from bneditor.formats import cells
from tests.networks import K, binary, rows
from tests.painted_text import capture_widget, group_rows

THIRDS = [1 / 3] * 3


@pytest.fixture
def table(ui):
    """The table of C, which has three states and parents with two and three."""
    builder = Builder().add("A", position=(0, 0)).add("B", ["x", "y", "z"], position=(260, 0))
    given = [[0.1 * row, 0.2, 0.8 - 0.1 * row] for row in range(6)]
    builder.add("C", ["lo", "mid", "hi"], ["A", "B"], np.round(given, 9), position=(130, 200))
    ui.show(builder.build())
    ui.double_click(ui.name("C"))
    return ui


def drafts(ui):
    return dict(ui.session.document.revision.drafts.get(ui.id("C"), {}))


def chip(ui, strip, row):
    return ui.on(strip.viewport(), strip.visualItemRect(strip.item(row)).center())


def test_the_last_cell_completes_the_row_and_typing_it_too_is_the_same(table):
    table.type(".7\n20%\n\n.7\n.2\n.1\n")
    assert rows(table.model, "C")[:2].tolist() == [[0.7, 0.2, 0.1]] * 2
    assert drafts(table) == {} and table.grid.current == (2, 0)


def test_enter_on_the_last_cell_completes_a_draft(table):
    table.type("0.3\n")
    assert drafts(table) == {0: (0.3, 0.2, 0.8)}
    table.type("\n\n")
    assert rows(table.model, "C")[0].tolist() == [0.3, 0.2, 0.5]


def test_a_row_that_does_not_sum_to_one_is_a_draft_that_offers_to_normalise(table):
    before = table.model
    table.type(".33\n.33\n.33\n")
    assert (
        table.model.network == before.network
        and "sums to 0.99" in table.window.panel.table.notice.text()
    )
    table.click(table.name("A"))
    assert table.item("C").face.caveat == "draft"
    table.click(table.button("Show drafts"))
    table.click(table.button("Normalise drafts"))
    assert rows(table.model, "C")[0] == pytest.approx(THIRDS) and drafts(table) == {}
    table.keys("Ctrl+Z")
    assert drafts(table) == {0: (0.33, 0.33, 0.33)}
    table.click(table.button("Discard drafts"))
    assert table.model == before and drafts(table) == {}


def test_a_row_of_zeros_never_reaches_the_model(table):
    before = table.model
    table.type("0\n0\n0\n")
    table.click(table.button("Normalise drafts"))
    assert table.model.network == before.network and "zeros" in table.messages[-1]


@pytest.mark.parametrize("text", ["1.2", "-.2", "NaN"])
def test_a_bad_number_is_refused_at_its_cell(table, text):
    before = table.model
    table.click(table.cell(4, 0))
    table.type(f"{text}\n")
    assert 'Node "C", row 5 (A = false, B = y)' in table.window.panel.table.notice.text()
    assert table.grid.editor.field.isVisible() and table.model is before


def test_a_draft_that_a_structural_edit_drops_is_announced_and_undone(table):
    table.type("0.3\n")
    table.click(table.name("A"))
    table.keys("Del")
    painted_rows = group_rows(capture_widget(table.window.toast))
    assert "Draft rows of C" in " ".join(text for row in painted_rows for text in row)
    table.keys("Ctrl+Z")
    assert drafts(table) == {0: (0.3, 0.2, 0.8)}


def test_opening_a_cell_and_leaving_it_keeps_every_digit(table):
    table.click(table.button("Uniform"))
    table.keys("F2", "Return")
    assert rows(table.model, "C")[0].tolist() == THIRDS and drafts(table) == {}


def test_typing_the_second_of_two_states_completes_the_first(ui):
    ui.show(binary(K))
    ui.double_click(ui.name("C"))
    ui.click(ui.cell(1, 1))
    ui.type("0.05\n")
    assert rows(ui.model, "C")[1].tolist() == [0.95, 0.05]


def test_transposed_typing_copying_and_pasting_reach_the_same_cells(table):
    table.click(table.button("Transpose"))
    assert (table.grid.table.rowCount(), table.grid.table.columnCount()) == (3, 6)
    table.click(table.cell(1, 0))
    table.type("0.5\n0.4\n")
    table.drag(table.cell(0, 0), table.cell(1, 2))
    table.keys("Ctrl+C")
    assert cells.read(QApplication.clipboard().text()) == [[0, 0.5], [0.2, 0.4], [0.8, 0.1]]
    table.click(table.cell(2, 0))
    table.keys("Ctrl+V")
    assert rows(table.model, "C")[2:4].tolist() == [[0, 0.2, 0.8], [0.5, 0.4, 0.1]]


def test_the_row_that_the_evidence_selects_is_lit(table):
    table.click(table.state("A", "false"))
    table.click(table.state("B", "y"))
    assert [row for row in range(6) if table.grid.table.is_lit(row)] == [4]


def test_dragging_a_bar_moves_the_posteriors_live_and_is_one_step(ui):
    ui.show(model := binary(K))
    ui.double_click(ui.name("A"))
    rect = ui.cell_rect(0, 0)
    end = QPoint(rect.right() + 30, rect.bottom() - 6)
    ui.hold(QPoint(rect.left() + 30, rect.bottom() - 6), end)
    ui.settle()
    assert ui.posterior("C")[0] == pytest.approx(0.81)
    ui.release(end)
    assert rows(ui.model, "A").tolist() == [[1, 0]]
    assert ui.item("C").face.before[0] == pytest.approx(0.354)
    ui.keys("Ctrl+Z")
    assert ui.model is model


@pytest.mark.parametrize(
    "text",
    [
        "0.5\t0.25\t0.25\r\n0.1\t0.2\t0.7\r\n",
        "\t\t\n0,5\t0,25\t0,25\n0,1\t0,2\t0,7",
        "50 %;25 %;25 %\n10 %;20 %;70 %\n\n",
        "0.5, 0.25, 0.25,\n0.1, 0.2, 0.7,",
        "1/2 1/4\n0,1 0,2",
    ],
)
def test_blocks_paste_as_spreadsheets_write_them(table, text):
    QApplication.clipboard().setText(text)
    table.click(table.cell(1, 0))
    table.keys("Ctrl+V")
    assert rows(table.model, "C")[1:3].tolist() == [[0.5, 0.25, 0.25], [0.1, 0.2, 0.7]]


@pytest.mark.parametrize(
    "text", ["lo\tmid\n0.5\t0.5", "0.5\t\t0.5", "0.5\t0.5\n1", "", "0.1\n\n0.3", "1,0\n0,1"]
)
def test_blocks_that_could_be_misread_are_refused(text):
    with pytest.raises(Error):
        cells.read(text)


def test_a_block_that_does_not_fit_pastes_nothing(table):
    before = table.model
    QApplication.clipboard().setText("1\t0\t0\n" * 7)
    table.keys("Ctrl+V")
    assert table.model is before and "do not fit" in table.messages[-1]


def test_uniform_and_random_act_on_the_selection_only(table):
    before = rows(table.model, "C")
    table.drag(table.cell(1, 1), table.cell(2, 2))
    table.click(table.button("Uniform"))
    np.testing.assert_allclose(rows(table.model, "C")[1:3], [[0.1, 0.45, 0.45], [0.2, 0.4, 0.4]])
    table.click(table.button("Random"))
    after = rows(table.model, "C")
    assert after[1:3, 1].tolist() != [0.45, 0.4] and drafts(table) == {}
    assert (after[:, 0] == before[:, 0]).all() and (after[3:] == before[3:]).all()


def test_states_are_renamed_added_reordered_and_removed_in_place(table):
    states = table.window.panel.table.details.states
    prior = table.posterior("C")
    table.click(chip(table, states, 0))
    table.type("low\n")
    table.type("hi\n")
    assert "two states" in table.messages[-1] and states.item(1).text() == "mid"
    table.keys("Esc", "Ins")
    table.type("None\n")
    table.drag(chip(table, states, 3), chip(table, states, 0))
    table.keys("Shift+Right")
    assert table.model.states("C") == ("low", "None", "mid", "hi")
    assert table.posterior("C") == pytest.approx((prior[0], 0, *prior[1:]))
    table.keys("Del")
    assert table.model.states("C") == ("low", "mid", "hi")


def test_parents_are_reordered_and_the_headings_follow(table):
    parents = table.window.panel.table.details.parents
    table.drag(chip(table, parents, 1), chip(table, parents, 0))
    table.click(table.cell(1, 0))
    grid = table.grid.table
    assert grid.meaning(table.grid.current) == "P(C = lo | B = x, A = false)"
    assert grid.text(table.grid.current) == "0.3"


def test_name_and_description(table):
    details = table.window.panel.table.details
    table.click(table.on(details.name))
    table.keys("Ctrl+A")
    table.type('sea-side, "old"')
    table.click(table.on(details.description))
    table.type("two words")
    assert table.model.network.named('sea-side, "old"').description == "two words"
    table.keys("Ctrl+Z")
    assert details.description.toPlainText() == "" and details.name.text() == 'sea-side, "old"'


def test_a_table_of_a_hundred_thousand_rows_is_edited_at_its_end(ui):
    builder = Builder()
    for index, name in enumerate("PQRST"):
        builder.add(name, list("0123456789"), position=(220 * index, 0))
    ui.show(builder.add("C", parents=list("PQRST"), position=(440, 300)).build())
    ui.double_click(ui.name("C"))
    ui.keys("Ctrl+End")
    ui.type("0.75\n")
    assert rows(ui.model, "C")[99_999].tolist() == [0.25, 0.75]


def test_tab_goes_from_cell_to_cell_whether_or_not_one_is_typed_in(table):
    table.type(".2\t.3\t\t.6\t.1\n")
    assert rows(table.model, "C")[:2].tolist() == [[0.2, 0.3, 0.5], [0.6, 0.1, 0.3]]


def test_a_value_next_to_one_is_kept(ui):
    ui.show(binary("A=1"))
    ui.double_click(ui.name("A"))
    ui.type("0.9999999999999\n")
    assert rows(ui.model, "A").tolist() == [[0.9999999999999, 1e-13]]


@pytest.mark.parametrize("interruption", [["Esc"], ["Ctrl+1", "Right"], ["Ctrl+F", "Esc"]])
def test_an_interrupted_bar_drag_restores_numbers_and_ticks(ui, interruption):
    ui.show(binary(K))
    ui.click(ui.state("B", "T"))
    ui.double_click(ui.name("A"))
    before, start = ui.model, ui.cell_rect(0, 0).bottomLeft() + QPoint(30, -6)
    ui.hold(start, start + QPoint(60, 0))
    ui.keys(*interruption)
    ui.release(start + QPoint(60, 0))
    assert ui.model is before and ui.posterior("C")[0] == pytest.approx(0.42)
    assert ui.item("C").face.before[0] == pytest.approx(0.354)


def test_a_number_being_typed_is_entered_before_a_button_acts(table):
    table.click(table.state("A", "true"))
    table.keys("Ctrl+3")
    table.type("0.3\n0.6")
    table.click(table.button("Clear evidence"))
    assert rows(table.model, "C")[0].tolist() == [0.3, 0.6, 0.1]


def test_cut_from_the_menu_does_not_delete_the_node_whose_table_has_the_keyboard(table):
    table.command("cut")
    assert "C" in table.model.names and cells.read(QApplication.clipboard().text()) == [[0]]


def test_reversing_an_arrow_tells_both_what_it_added_and_which_drafts_it_dropped(table):
    table.type("0.3\n")
    table.click(table.arrow("A", "C"))
    table.keys("R")
    assert "Draft rows of C" in table.window.toast.text() and "B → A" in table.window.toast.text()


def test_the_networks_own_title_and_description(table):
    table.keys("Esc", "Esc")
    network = table.window.panel.table.network
    table.click(table.on(network.title))
    table.type("Mine\tAda\tabout it")
    model = table.model
    assert (model.title, model.author, model.description) == ("Mine", "Ada", "about it")
