import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QWidget

from bneditor.teaching.quiz.question import Kind
from tests.driver import CTRL, StageDriver, wait_until


def test_a_network_by_keyboard_alone(ui):
    ui.keys("N")
    ui.type("Rain\n\n0.2\n")
    ui.keys("Esc", "N")
    ui.type("Hose\n\n0.7\n")
    ui.keys("Esc", "C")
    ui.type("Wet\n")
    ui.keys("Ctrl+F")
    ui.type("rai\n")
    ui.keys("A")
    ui.type("wet\n")
    ui.keys("Ctrl+L", "Down", "Return")
    ui.command("one column")
    ui.type("0.9\n0.3\n0.6\n0.1\n")
    assert ui.model.parents("Wet") == ["Hose", "Rain"]
    assert ui.posterior("Wet")[0] == pytest.approx(0.354)
    ui.keys("Esc", "1")
    assert ui.posterior("Rain")[0] == pytest.approx(0.2 * (0.7 * 0.9 + 0.3 * 0.6) / 0.354)
    ui.keys("O", "Shift+O")
    ui.type("false\n")
    assert ui.model.findings == {"Wet": "false"}
    ui.keys("E", "M")
    ui.type("rain\n")
    assert (ui.model.parents("Wet"), ui.model.parents("Rain")) == (["Rain"], ["Hose"])
    assert ui.canvas.accessibleDescription() == "Arrow from Hose to Rain"
    ui.keys("Del")
    assert ui.model.parents("Rain") == []
    assert ui.gestures == 0


def test_the_live_tab_by_keyboard(asia):
    asia.keys("Ctrl+2", "Down", "Down", "Space")
    assert asia.model.findings == {"Tuberculosis": "no"}


def test_canvas_keys_do_not_fire_in_the_table(asia):
    asia.double_click(asia.name("Smoker"))
    before = asia.model
    asia.keys("Del", "Esc", "N", "Esc")
    assert asia.model is before


def test_no_two_commands_share_a_key(ui):
    keys = [key.toString() for _, action in ui.window.commands for key in action.shortcuts()]
    assert len(keys) == len(set(keys)) > 40


def test_the_palette_says_when_nothing_matches_and_skips_what_is_unavailable(ui):
    ui.command("zzz")
    assert ui.window.pickers.picker.list.topLevelItem(0).text(0) == "Nothing matches"
    ui.keys("Esc")
    ui.command("reverse arrow")
    assert ui.window.pickers.picker.isVisible()


def test_every_control_has_an_accessible_name(asia):
    for tab in ("Ctrl+2", "Ctrl+3"):
        asia.keys(tab)
        controls = [
            widget
            for widget in asia.window.findChildren(QWidget)
            if widget.isVisible()
            and not widget.focusProxy()
            and (
                widget.focusPolicy() & Qt.FocusPolicy.TabFocus
                or isinstance(widget, QAbstractButton)
            )
        ]
        assert len(controls) > 15
        for widget in controls:
            assert QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name), widget


def test_a_new_note_is_what_the_next_key_acts_on(asia):
    asia.click(asia.name("Smoker"))
    asia.keys("T")
    asia.type("oops\n\nbetter\n")
    assert "better" in [note.text for note in asia.model.diagram.notes.values()]
    asia.keys("Del")
    assert "Smoker" in asia.model.names
    assert "better" not in [note.text for note in asia.model.diagram.notes.values()]


def test_the_author_is_found_by_name(asia):
    asia.command("author")
    asia.type("\tAnn Lee\n")
    assert asia.model.author == "Ann Lee" and len(asia.model.names) == 8


def test_states_are_added_and_renamed_in_a_row(ui):
    ui.keys("N", "Return")
    ui.command("add state")
    ui.type("high\n")
    ui.command("rename states")
    ui.type("low\tmid\t")
    assert ui.model.states(*ui.model.names) == ("low", "mid", "high")


def test_a_ring_follows_the_keyboard_until_a_click(asia):
    ring = asia.window.ring
    assert not ring.isVisible()
    for key, widget in (("2", asia.window.panel.live), ("1", asia.canvas)):
        QTest.keyClick(asia.window.windowHandle(), key, CTRL)
        assert ring.isVisible() and ring.geometry().center() == asia.on(widget)
    asia.click(asia.name("Smoker"))
    assert not ring.isVisible()


def test_enter_presses_a_button_and_shift_f10_opens_the_menu(ui):
    next(b for b in ui.window.findChildren(QAbstractButton) if b.text() == "Asia").setFocus()
    ui.keys("Return", "Shift+F10")
    assert "&Edit Table" in [each.text() for each in QApplication.activePopupWidget().actions()]


def test_a_hidden_panel_comes_back_when_a_tab_is_asked_for(asia):
    asia.keys("F9")
    assert not asia.window.panel.isVisible()
    asia.keys("Ctrl+Tab")
    assert asia.window.panel.table.isVisible()


def test_arrow_keys_point_at_a_quizs_answers_without_giving_them_away(asia):
    asia.keys("F6")
    asia.dialog(QDialog).accept()
    wait_until(lambda: asia.window.classroom.stage)
    stage = StageDriver(asia.window.classroom.stage)
    stage.keys("Down", "Down")
    assert not stage.programme.given
    stage.keys("Space", *["Return"] * (stage.programme.question.kind is Kind.BLANKET))
    assert stage.programme.given == {0: {1}}
