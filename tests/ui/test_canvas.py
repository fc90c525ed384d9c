import threading

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from bneditor import Builder
from bneditor.graph.layout import layout
from bneditor.ui.canvas import operations
from bneditor.ui.canvas.faces import Standing, Stroke
from bneditor.ui.canvas.items import scene_rect
from bneditor.ui.panels.sheet.view import BarKey
from tests.driver import CTRL, LEFT, PLAIN, SHIFT
from tests.networks import K, binary, rows


def steps(ui):
    return ui.session.document.history.index()


def selected(ui):
    return set(ui.model.network.names(ui.session.selection.chosen.nodes))


def position(ui, name):
    return ui.model.diagram.positions[ui.id(name)]


def test_a_node_dragged_from_the_palette_is_named_at_once_in_one_undo_step(ui):
    ui.drag(ui.button("+ Node"), ui.at(120, 200))
    ui.type("<b>T'\n")
    assert ui.model.states("<b>T'") == ("true", "false") and position(ui, "<b>T'") == (120, 200)
    assert ui.item("<b>T'").face.caveat == "not set"
    ui.keys("Ctrl+Z")
    assert ui.model.names == []


def test_a_taken_name_is_refused_and_stays_open_to_correct(asia):
    asia.click(asia.name("Smoker"))
    asia.keys("F2")
    asia.type("Bronchitis\n")
    assert "share the name" in asia.messages[-1]
    asia.type("Bronchitis  risk \n")
    assert "Bronchitis risk" in asia.model.names


def test_rows_toggle_however_quickly_they_are_clicked_and_never_move_the_focus(asia):
    asia.click(asia.state("Smoker", "yes"))
    asia.click(asia.state("Smoker", "no"))
    assert asia.model.findings == {"Smoker": "no"}
    asia.double_click(asia.state("Bronchitis", "yes"))
    assert asia.model.findings == {"Smoker": "no"} and steps(asia) == 4
    assert asia.session.selection.focus == asia.id("Tuberculosis")


def test_dragging_a_node_by_a_row_is_one_step_that_leaves_evidence_and_network_alone(asia):
    before, start = asia.model, asia.state("Smoker", "yes")
    asia.drag(start, start + QPoint(90, 3))
    assert asia.model.evidence == {} and asia.model.network is before.network
    assert position(asia, "Smoker")[0] > 410
    assert position(asia, "Smoker")[1] == position(asia, "Visit to Asia")[1]
    asia.keys("Ctrl+Z")
    assert asia.model is before


def test_escape_cancels_a_drag(asia):
    before, end = asia.model, asia.at(200, 20)
    asia.hold(asia.name("Smoker"), end)
    assert asia.model != before
    asia.keys("Esc")
    asia.release(end)
    assert asia.model is before and steps(asia) == 0


def test_circles_observe_the_first_possible_state_and_then_the_last_used(ui):
    ui.show(Builder().add("A", ["x", "y", "z"], table=[[0, 0.3, 0.7]], position=(0, 0)).build())
    ui.click(ui.button("Circles"))
    ui.click(ui.centre("A"))
    assert ui.model.findings == {"A": "y"}
    ui.click(ui.state("A", "z"))
    ui.click(ui.centre("A"))
    assert ui.model.findings == {} and ui.session.selection.focus is None
    ui.click(ui.centre("A"))
    assert ui.model.findings == {"A": "z"}
    ui.click(ui.name("A"))
    assert ui.session.selection.focus == ui.id("A")


def test_a_node_with_many_states_is_observed_on_its_histogram_or_from_a_list(ui):
    ui.show(Builder().add("A", [f"s{i}" for i in range(40)], position=(0, 0)).build())
    ui.click(ui.state("A", "s17"))
    assert ui.model.findings == {"A": "s17"}
    ui.click(ui.at(0, ui.item("A").outline.chart.bottom() + 12))
    ui.type("s3\n")
    assert ui.model.findings == {"A": "s3"}


def test_hover_previews_a_focus_only_while_none_is_chosen(asia):
    asia.move(asia.name("Smoker"))
    assert asia.item("Smoker").face.standing is Standing.SEPARATED
    asia.keys("Esc")
    assert asia.item("Smoker").face.standing is Standing.FOCUS
    asia.move(asia.at(220, 20))
    assert asia.item("Smoker").face.standing is Standing.PLAIN


def test_a_cycle_is_marked_and_shown_during_the_drag_and_refused_on_the_drop(asia):
    before, target = asia.model, asia.centre("Smoker")
    asia.hold(asia.handle("TB or cancer"), target)
    marked = {name for name in asia.model.names if asia.item(name).touch.forbidden}
    assert marked == {"Visit to Asia", "Tuberculosis", "Smoker", "Lung cancer"}
    arrows = asia.canvas.sheet.arrows
    assert sum(item.shown[0] is Stroke.CYCLE for item in arrows.values()) == 2
    asia.release(target)
    assert "TB or cancer → Smoker → Lung cancer → TB or cancer" in asia.messages[-1]
    assert asia.model is before and not asia.item("Smoker").touch.forbidden


def test_an_arrow_starts_from_anywhere_on_the_rim(asia):
    rim = scene_rect(asia.item("Visit to Asia"))
    asia.drag(asia.at(rim.right() + 4, rim.center().y()), asia.centre("Smoker"))
    assert asia.model.parents("Smoker") == ["Visit to Asia"]


def test_either_end_of_an_arrow_moves_in_one_step(asia):
    asia.drag(asia.arrow("Smoker", "Bronchitis", 0.8), asia.centre("Visit to Asia"))
    assert asia.model.parents("Visit to Asia") == ["Smoker"]
    assert asia.model.parents("Bronchitis") == []
    asia.drag(asia.arrow("Smoker", "Lung cancer", 0.2), asia.centre("Bronchitis"))
    assert asia.model.parents("Lung cancer") == ["Bronchitis"] and steps(asia) == 2


def test_reversing_by_key_keeps_every_bar_and_says_what_it_added(asia):
    before = {name: asia.posterior(name) for name in asia.model.names}
    asia.click(asia.arrow("Bronchitis", "Short of breath"))
    asia.keys("R")
    assert "Short of breath" in asia.model.parents("Bronchitis")
    assert "Smoker → Short of breath" in asia.messages[-1]
    for name, values in before.items():
        assert asia.posterior(name) == pytest.approx(values)


def test_the_context_menu_deletes_an_arrow(asia):
    menu = asia.context_menu(asia.arrow("Smoker", "Bronchitis"))
    QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(menu.actions()[-1]).center())
    assert rows(asia.model, "Bronchitis")[0, 0] == pytest.approx(0.45)


def test_deleting_a_node_keeps_its_child_right_and_undo_restores_all_rows(ui):
    ui.show(model := binary(K))
    ui.click(ui.name("A"))
    ui.keys("Del")
    assert ui.posterior("C")[0] == pytest.approx(0.354)
    ui.keys("Ctrl+Z")
    assert ui.model is model
    ui.keys("Ctrl+Shift+Z")
    assert ui.model.names == ["B", "C"]


def test_rubber_band_shift_click_moving_together_and_aligning(asia):
    asia.drag(asia.at(180, -50), asia.at(320, 150))
    assert selected(asia) == {"Smoker", "Lung cancer"}
    asia.click(asia.name("Bronchitis"), SHIFT)
    assert asia.session.selection.focus == asia.id("Tuberculosis")
    start = asia.name("Smoker")
    asia.drag(start, start + QPoint(0, 37), CTRL)
    assert position(asia, "Bronchitis")[1] - 160 == pytest.approx(
        position(asia, "Smoker")[1], abs=0.11
    )
    assert position(asia, "Smoker")[1] > 30
    asia.command("align left")
    assert len({round(scene_rect(asia.item(name)).left()) for name in selected(asia)}) == 1


def test_spacing_evenly_and_nudging(ui):
    builder = Builder()
    for name, x in (("A", 0), ("B", 220), ("C", 900)):
        builder.add(name, position=(x, 0))
    ui.show(builder.build())
    ui.keys("Ctrl+A")
    ui.command("evenly across")
    ui.keys("Ctrl+Down", "Ctrl+Down")
    assert position(ui, "B") == (450, 20) and steps(ui) == 2


def test_copy_and_paste_between_windows_and_duplicate(asia, open_window):
    asia.click(asia.name("Smoker"))
    asia.click(asia.name("Bronchitis"), SHIFT)
    asia.keys("Ctrl+C", "Ctrl+D")
    assert selected(asia) == {"Smoker 2", "Bronchitis 2"}
    copy = scene_rect(asia.item("Bronchitis 2"))
    assert sum(copy.intersects(scene_rect(asia.item(name))) for name in asia.model.names) == 1
    other = open_window()
    other.keys("Ctrl+V")
    assert other.model.parents("Bronchitis") == ["Smoker"]
    assert other.posterior("Bronchitis")[0] == pytest.approx(0.45)


def test_a_pasted_cycle_is_refused(asia):
    before = asia.model
    QApplication.clipboard().setText(
        '{"format": "bneditor", "version": 1, "nodes": '
        '[{"name": "A", "parents": ["B"]}, {"name": "B", "parents": ["A"]}]}'
    )
    asia.keys("Ctrl+V")
    assert "A → B → A" in asia.messages[-1] and asia.model is before


def test_notes_are_written_moved_edited_and_removed(ui):
    ui.drag(ui.button("+ Note"), ui.at(-100, 200))
    ui.type("one")
    ui.keys("Shift+Return")
    ui.type("two\n")
    ui.drag(ui.at(-90, 210), ui.at(10, 110))
    [note] = ui.model.diagram.notes.values()
    assert (note.text, note.position) == ("one\ntwo", (0, 100))
    ui.double_click(ui.at(10, 110))
    ui.keys("Del", "Return")
    assert ui.model.diagram.notes == {} and steps(ui) == 3


def test_wheel_and_pinch_zoom_at_the_pointer(asia):
    point, zoom = asia.centre("Bronchitis"), asia.canvas.zoom
    QTest.wheelEvent(asia.window.windowHandle(), point, QPoint(0, 240))
    assert asia.canvas.zoom > zoom * 1.2
    viewport, zoom = asia.canvas.viewport(), asia.canvas.zoom
    local = QPointF(viewport.mapFrom(asia.window, point))
    pinch = QNativeGestureEvent(
        Qt.NativeGestureType.ZoomNativeGesture,
        QPointingDevice.primaryPointingDevice(),
        2,
        *(local, local, viewport.mapToGlobal(local)),
        0.5,
        QPointF(),
    )
    QApplication.sendEvent(viewport, pinch)
    assert asia.canvas.zoom == pytest.approx(zoom * 1.5)
    assert (asia.centre("Bronchitis") - point).manhattanLength() <= 3


def test_middle_drag_and_space_drag_pan_and_fit_returns(asia):
    start, step = asia.centre("Smoker"), QPoint(-60, 40)
    asia.drag(start, start + step, button=Qt.MouseButton.MiddleButton)
    QTest.keyPress(asia.canvas, Qt.Key.Key_Space)
    asia.drag(start + step, start + 2 * step)
    QTest.keyRelease(asia.canvas, Qt.Key.Key_Space)
    assert asia.centre("Smoker") == start + 2 * step and steps(asia) == 0
    asia.keys("Ctrl+0")
    assert asia.centre("Smoker") == start


def test_find_brings_a_far_node_into_view(ui):
    ui.show(Builder().add("Near", position=(0, 0)).add("Far", position=(90_000, 0)).build())
    ui.keys("Ctrl+F")
    ui.type("far\n")
    assert ui.canvas.visible_rect.contains(scene_rect(ui.item("Far"))) and ui.canvas.zoom > 0.5


def test_an_arrow_bows_round_a_node_in_its_way(ui):
    builder = Builder().add("A", position=(0, 0)).add("B", parents=["A"], position=(0, 170))
    ui.show(builder.add("C", parents=["A", "B"], position=(0, 340)).build())
    route = ui.canvas.sheet.arrows[0, 2].route
    assert not any(scene_rect(ui.item("B")).contains(*route.at(t / 50)) for t in range(51))


def test_the_theme_follows_the_system_until_one_is_chosen(asia, application):
    def canvas_is_dark():
        return asia.canvas.grab().toImage().pixelColor(2, 2).lightness() < 100

    application.styleHints().colorSchemeChanged.emit(Qt.ColorScheme.Dark)
    assert canvas_is_dark()
    asia.command("theme light")
    assert not canvas_is_dark()


@pytest.mark.parametrize("keys", [["Esc"], ["Ctrl+L"], ["Ctrl+F", "Esc"]])
def test_a_note_being_typed_survives_other_commands(asia, keys):
    asia.keys("T")
    asia.type("keep me")
    asia.keys(*keys)
    assert [note.text for note in asia.model.diagram.notes.values()] == ["keep me"]


def test_a_name_being_typed_survives_a_click_in_the_panel(asia):
    asia.keys("N")
    asia.type("Radio")
    asia.click(asia.piece(BarKey("all", asia.id("Visit to Asia"), 0)))
    assert "Radio" in asia.model.names and asia.model.findings == {"Visit to Asia": "yes"}


def test_a_slow_layout_does_not_undo_a_move_made_meanwhile(asia, monkeypatch):
    go_on = threading.Event()
    monkeypatch.setattr(operations, "layout", lambda *given: go_on.wait(30) and layout(*given))
    with monkeypatch.context() as hurried:
        hurried.setattr(asia, "settle", lambda: None)
        asia.keys("Ctrl+L", "Ctrl+A", "Ctrl+Down")
    go_on.set()
    asia.settle()
    assert position(asia, "Smoker") == (350, 10)


def test_the_window_fits_a_small_screen_on_every_tab(asia):
    for tab in "2341":
        asia.keys(f"Ctrl+{tab}")
        least = asia.window.minimumSizeHint()
        assert least.width() <= 1024 and least.height() <= 600
