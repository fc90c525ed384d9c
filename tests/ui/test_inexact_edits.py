"""Edits that need inference: their notes, their refusals, and running in the background."""

import threading
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from bneditor import Builder
from bneditor.editing import nodes
from bneditor.ui.app.binning import BinningForm
from bneditor.ui.canvas.shapes import placed
from tests.driver import wait_until
from tests.inference.test_kinds import linear, normal
from tests.networks import K, binary
from tests.painted_text import capture_widget, group_rows


def read_painted_text(widget):
    return " ".join(text for row in group_rows(capture_widget(widget)) for text in row)


def test_deleting_a_parent_of_a_function_makes_a_table_and_says_so(ui):
    builder = Builder().add("A", table=[[0.2, 0.8]]).add("B", table=[[0.5, 0.5]])
    ui.show(placed(builder.add("Any", parents=["A", "B"], deterministic="or").build()))
    ui.click(ui.name("A"))
    ui.keys("Del")
    assert ui.posterior("Any")[0] == pytest.approx(1 - 0.8 * 0.5)
    assert "Any became a table" in read_painted_text(ui.window.toast)


def test_deleting_a_common_cause_reports_the_prior_that_moved(ui):
    ui.show(binary("U=.5; A|U=1,0; B|U=1,0; Both|A,B=1,0,0,0"))
    ui.click(ui.name("U"))
    ui.keys("Del")
    assert "becomes 25.0% in place of 50.0%" in read_painted_text(ui.window.toast)


def test_an_inexact_deletion_is_refused_until_it_is_confirmed(ui):
    builder = Builder().add("S", table=[[0.25, 0.75]]).add("A", gaussian=normal(1, 2))
    builder.add("X", parents=["S", "A"], gaussian=[normal(0, 1, A=2), normal(4, 2, A=-1)])
    ui.show(placed(builder.build()))
    for button, expected in (("Cancel", "SAX"), ("Delete Anyway", "AX")):
        ui.click(ui.name("S"))
        ui.keys("Del")
        assert "no linear equation" in read_painted_text(ui.dialog(QMessageBox))
        ui.answer(button)
        assert ui.model.names == list(expected)


def test_a_refused_discretisation_keeps_its_dialog_open(ui):
    equations = {"U": normal(), "A": normal(0, 0.2, U=1), "B": normal(0, 0.2, U=1)}
    ui.show(placed(linear(**equations, D=normal(0, 0.1, A=1, B=-1))))
    ui.click(ui.name("U"))
    ui.command("Discretise")
    form = ui.dialog(BinningForm)
    QTest.mouseClick(form.go, Qt.MouseButton.LeftButton)
    ui.settle()
    assert "in place of 0 ± 0.3" in read_painted_text(form) and not ui.model.states("U")
    form.bins.selectAll()
    QTest.keyClicks(form.bins, "60")
    QTest.mouseClick(form.go, Qt.MouseButton.LeftButton)
    ui.settle()
    assert len(ui.model.states("U")) == 60


def test_a_slow_deletion_keeps_a_finding_that_was_entered_meanwhile(ui, monkeypatch):
    release, remove_nodes = threading.Event(), nodes.remove_nodes
    monkeypatch.setattr(nodes, "remove_nodes", lambda *args: release.wait() and remove_nodes(*args))
    ui.show(binary(K))
    ui.click(ui.name("A"))
    state = ui.state("B", "F")
    try:
        QTest.keyClick(ui.canvas, Qt.Key.Key_Delete)
        QTest.mouseClick(ui.window.windowHandle(), Qt.MouseButton.LeftButton, pos=state)
        wait_until(lambda: ui.model.findings == {"B": "F"})
        assert "A" in ui.model.names
    finally:
        release.set()
    ui.settle()
    assert ui.model.names == ["B", "C"] and ui.posterior("C")[0] == pytest.approx(0.2)


def test_the_explain_tab_gives_the_marginal_map_of_the_focus(ui):
    ui.open(Path(__file__).parents[1] / "faults" / "map.json")
    ui.click(ui.name("Fault"))
    ui.command("explain marginal map")
    text = " ".join(ui.panel_text())
    assert "Its probability is 0.6." in text and "pump" in text and "valve" not in text
