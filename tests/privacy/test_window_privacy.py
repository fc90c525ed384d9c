"""Including rows or a case is a choice in the window, and what is left out is reported."""

from dataclasses import replace

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import bneditor
from bneditor.ui.app.data.counts import CountsForm
from bneditor.ui.app.data.preview import PreviewForm
from bneditor.ui.app.window import Window
from tests.driver import LEFT, SHIFT, wait_until
from tests.painted_text import capture_sheet, group_rows
from tests.patients import (
    CASE_AGE,
    POSTCODES,
    ROWS,
    SOURCE,
    count_rows,
    create_counts_step,
    find_markers,
    write_patients,
)


def accept_form(ui, kind=PreviewForm):
    dialog = ui.dialog(kind)
    wait_until(dialog.isActiveWindow)
    QTest.mouseClick(dialog.go, LEFT)
    ui._back_from_dialog()


def open_data(ui, path):
    ui.keys("Ctrl+Shift+O")
    ui.choose_file(path)
    accept_form(ui)


def save_model(ui, path):
    ui.keys("Ctrl+S")
    if not path.exists():
        ui.choose_file(path)
    return bneditor.load(path)


def copy_figure(ui):
    ui.command("copy figure as svg")
    ui.settle()
    return QApplication.clipboard().text()


def read_rows(ui):
    return group_rows(capture_sheet(ui.sheet))


def test_the_choice_to_include_rows_holds_for_those_rows_only(ui, tmp_path):
    source, path = write_patients(tmp_path), tmp_path / "model.json"
    for _ in range(2):
        open_data(ui, source)
        assert save_model(ui, path).data is None
        assert f"{SOURCE} (150 cases) are not saved" in ui.messages[-1]
    ui.click(ui.piece("keep"))
    ui.command("data columns")
    accept_form(ui)
    assert save_model(ui, path).data.rows == 150
    for other in (
        write_patients(tmp_path, "copy.csv"),
        write_patients(tmp_path / "elsewhere", rows=ROWS[::-1]),
    ):
        ui.open(path)
        open_data(ui, source)
        assert save_model(ui, path).data.rows == 150
        open_data(ui, other)
        assert "not included" in ui.messages[-1]
        assert save_model(ui, path).data is None
        ui.keys("Ctrl+Z")
        assert save_model(ui, path).data.rows == 150


def test_pasted_rows_do_not_become_typed_counts(ui, tmp_path):
    QApplication.clipboard().setText("Smoker\tHIV\nyes\tpos\nno\tneg\nno\tneg\nyes\tneg\n")
    ui.keys("Ctrl+V")
    accept_form(ui)
    ui.command("type counts")
    accept_form(ui, CountsForm)
    saved = save_model(ui, tmp_path / "model.json")
    assert (saved.data, saved.data_source) == (None, "Clipboard")


def test_a_lesson_shows_its_figures_after_reopening_without_rows(ui, lesson, tmp_path):
    counts = count_rows("Postcode", "Smoker")
    yes, no = (counts[POSTCODES[0], state] for state in ("yes", "no"))
    expected_row = [POSTCODES[0], str(yes), str(no), str(yes + no)]

    def read_steps():
        pages = []
        for _ in lesson.lesson:
            ui.keys("PgDown")
            pages.append(read_rows(ui))
        return pages

    def get_figures(rows):
        return [row for row in rows if any("p = " in text for text in row)]

    ui.show(lesson)
    before = read_steps()
    save_model(ui, path := tmp_path / "model.json")
    assert find_markers(path.read_bytes()) == {"zqxsource"}
    ui.open(path)
    after = read_steps()
    assert expected_row in after[0] and SOURCE in after[0][0][0]
    for old, new in zip(before, after, strict=True):
        assert get_figures(new) == get_figures(old) != []
    ui.command("add step")
    assert ui.model.lesson[-1].panel == "fit"
    stage = ui.present()
    assert expected_row in group_rows(capture_sheet(stage.sheet))


def test_the_autosaved_copy_holds_aggregates_but_no_rows_and_no_case(ui, lesson):
    ui.show(replace(lesson, lesson=()))
    step = create_counts_step(lesson, "Smoker", "Postcode")
    ui.session.edit("Add Step", lambda model: replace(model, lesson=(step,)))
    ui.keys("]")
    ui.window.autosave.keep(at_once=True)
    [copy] = ui.session.preferences.folder.rglob("*.unsaved")
    assert find_markers(copy.read_bytes()) == {"zqxsource"} and b"aggregates" in copy.read_bytes()


def test_only_the_users_own_findings_leave_a_case(ui, lesson, tmp_path):
    path = tmp_path / "model.json"
    ui.show(replace(lesson, lesson=()))
    ui.keys("]")
    assert ui.model.findings == {"Postcode": "CD3", "Smoker": "no", "Age": CASE_AGE}
    ui.click(ui.state("Smoker", "yes"))
    ui.click(ui.state("Postcode", "AB1"), SHIFT)
    assert save_model(ui, path).evidence.keys() == {ui.id("Smoker")}
    assert "case" in ui.messages[-1]
    own = {"Smoker": "yes"}
    for key, expected in (("Ctrl+Z", own), ("Ctrl+Z", {}), ("Ctrl+Shift+Z", own)):
        ui.keys(key)
        assert save_model(ui, path).findings == expected
    ui.command("add step")
    assert ui.model.lesson[0].evidence.keys() == {ui.id("Smoker")}
    ui.command("include case")
    assert save_model(ui, path).findings["Age"] == CASE_AGE


def test_a_retracted_case_leaves_no_ticks_in_a_figure(ui, lesson):
    ui.show(replace(lesson, lesson=()))
    expected = copy_figure(ui)
    ui.keys("]", "Ctrl+E")
    assert not ui.model.evidence and copy_figure(ui) == expected
    ui.keys("Ctrl+Z")
    assert ui.model.evidence and copy_figure(ui) == expected
    ui.keys("Ctrl+E")
    for state in ("yes", "no"):
        ui.click(ui.state("Smoker", state))
    assert "Smoker" in ui.model.findings and copy_figure(ui) != expected


def test_closing_saves_a_graph_test_that_is_computed_in_the_background(ui, lesson, tmp_path):
    ui.show(lesson)
    ui.click(ui.state("Smoker", "yes"))
    ui.window.close()
    ui.answer("Save")
    ui.choose_file(path := tmp_path / "model.json")
    wait_until(lambda: ui.window not in Window.open_windows, 20)
    saved = bneditor.load(path)
    assert saved.findings == {"Smoker": "yes"} and saved.aggregates[-1].test_count == 1
