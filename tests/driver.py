"""Drives the real window with mouse and key events, as a person would."""

import contextlib
import os
import sys
import tempfile
import time
from pathlib import Path

from PySide6.QtCore import QPoint, QPointF, QSettings, QSizeF, Qt
from PySide6.QtGui import QContextMenuEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QMessageBox

from bneditor.ui.app.start import prepare, themed
from bneditor.ui.app.window import Window
from bneditor.ui.canvas.hits import resting_handle
from bneditor.ui.canvas.shapes import Card
from bneditor.ui.figures.layout import unit
from bneditor.ui.panels.table.grid_model import Cell
from bneditor.ui.state.document import Origin
from bneditor.ui.state.preferences import Preferences
from tests.painted_text import is_rounded_from, read_node_probabilities, read_pieces

LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier
SHIFT = Qt.KeyboardModifier.ShiftModifier
CTRL = Qt.KeyboardModifier.ControlModifier


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    QApplication.processEvents()
    while not condition():
        assert time.monotonic() < deadline, "the window never got there"
        time.sleep(0.0002)  # QTest.qWait would keep the interpreter from the workers
        QApplication.processEvents()


def scratch_preferences(folder):
    settings = QSettings(f"{folder}/settings.ini", QSettings.Format.IniFormat)
    return themed(QApplication.instance(), Preferences(settings, Path(folder, "own")))


@contextlib.contextmanager
def standalone_windows(size):
    """For scripts: gives a function that opens a driven window with default settings."""
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    prepare(QApplication([]))
    with tempfile.TemporaryDirectory() as folder:
        preferences = scratch_preferences(folder)
        yield lambda: Driver(Window(preferences), size)
    QApplication.clipboard().clear()  # offscreen, its contents would outlive Python


class Driver:
    """Events go to the top-level window, so Qt routes them as it does a user's.

    Points are in the window's coordinates.
    """

    def __init__(self, window, size=(1280, 720)):
        self.window = window
        self.session = window.session
        self.canvas = window.canvas
        self.desk = window.panel.data.desk
        self.grid = window.panel.table.grid
        self.gestures = 0
        self.messages = []
        self.session.said.connect(lambda text, _: self.messages.append(text))
        window.resize(*size)
        window.show()
        self.activate()

    def activate(self):
        self.window.activateWindow()
        wait_until(lambda: self.window.isActiveWindow() or QApplication.activeModalWidget(), 20)

    @property
    def model(self):
        return self.session.model

    @property
    def busy(self):
        window, beliefs = self.window, self.session.beliefs
        explainer, sharing = window.panel.explain.explainer, window.sharing
        slots = [window.restoring.slot, window.filing.slot, window.operations.layout_slot]
        slots += [explainer.graph_slot, explainer.numbers_slot, beliefs.observation_slot]
        slots += [self.desk.command_slot, self.desk.report_slot]
        slots += [sharing.copy_slot, sharing.quiz_slot, sharing.comparison_slot]
        slots += [window.classroom.pane.wordings.slot, self.session.edit_runner.slot]
        in_progress = beliefs.computing or self.canvas.sheet.placing or self.session.tasks.writes
        return bool(in_progress) or any(slot.busy for slot in slots)

    def settle(self):
        wait_until(lambda: not self.busy)

    def wait_for_autosave(self):
        """Until the copy on disk is of the model that is shown."""
        wait_until(lambda: self.window.autosave.up_to_date, 30)

    def show(self, model):
        self.session.document.open(model, Origin())
        self.settle()

    def open(self, path):
        self.window.filing.open(path)
        self.settle()

    # Where things are

    def id(self, name):
        return self.model.network.named(name).id

    def item(self, name):
        return self.canvas.sheet.nodes[self.id(name)]

    def on(self, widget, point=None):
        return widget.mapTo(self.window, widget.rect().center() if point is None else point)

    def at(self, x, y):
        """A point of the scene."""
        return self.on(self.canvas.viewport(), self.canvas.mapFromScene(QPointF(x, y)))

    def _on_node(self, name, local):
        return self.at(*(self.item(name).pos() + local).toTuple())

    def name(self, name):
        return self._on_node(name, self.item(name).outline.name_rect.center())

    def centre(self, name):
        return self._on_node(name, QPointF())

    def state(self, name, state):
        index = self.model.states(name).index(state)
        return self._on_node(name, self.item(name).outline.state_rect(index).center())

    def curve(self, name, share):
        """So far along a continuous node's axis."""
        chart = self.item(name).outline.chart
        return self._on_node(
            name, QPointF(chart.left() + share * chart.width(), chart.center().y())
        )

    def value(self, name):
        return self._on_node(name, self.item(name).outline.value_rect.center())

    def handle(self, name):
        return self.at(*resting_handle(self.item(name)).toTuple())

    def arrow(self, parent, child, along=0.5):
        return self.at(*self.canvas.sheet.arrows[self.id(parent), self.id(child)].route.at(along))

    def cell_rect(self, row, state):
        rect = self.grid.visualRect(self.grid.table.index_of(Cell(row, state)))
        return rect.translated(self.on(self.grid.viewport(), QPoint()))

    def cell(self, row, state):
        return self.cell_rect(row, state).center() - QPoint(0, 6)

    @property
    def sheet(self):
        panel = self.window.panel
        return next((t.sheet for t in (panel.explain, panel.data) if t.isVisible()), panel.live)

    def piece(self, key):
        return self.on(self.sheet.viewport(), self.sheet.rect_of(key).center().toPoint())

    def button(self, text):
        buttons = self.window.findChildren(QAbstractButton)
        return self.on(next(b for b in buttons if b.isVisible() and b.text() == text))

    # What the hand does

    def move(self, point):
        QTest.mouseMove(self.window.windowHandle(), point)

    def press(self, point, modifiers=PLAIN, button=LEFT):
        self.gestures += 1
        self.move(point)
        QTest.mousePress(self.window.windowHandle(), button, modifiers, point)

    def release(self, point, modifiers=PLAIN, button=LEFT):
        QTest.mouseRelease(self.window.windowHandle(), button, modifiers, point)
        self.settle()

    def click(self, point, modifiers=PLAIN):
        self.press(point, modifiers)
        self.release(point, modifiers)

    def double_click(self, point):
        self.gestures += 2
        self.move(point)
        QTest.mouseDClick(self.window.windowHandle(), LEFT, PLAIN, point)
        self.settle()

    def hold(self, start, end, modifiers=PLAIN, button=LEFT):
        self.press(start, modifiers, button)
        self.move((start + end) / 2)
        self.move(end)

    def drag(self, start, end, modifiers=PLAIN, button=LEFT):
        self.hold(start, end, modifiers, button)
        self.release(end, modifiers, button)

    def context_menu(self, point):
        viewport = self.canvas.viewport()
        local = viewport.mapFrom(self.window, point)
        event = QContextMenuEvent(
            QContextMenuEvent.Reason.Mouse, local, viewport.mapToGlobal(local)
        )
        QApplication.sendEvent(viewport, event)
        return QApplication.activePopupWidget()

    def keys(self, *names):
        for name in names:
            combination = QKeySequence(name)[0]
            QTest.keyClick(
                QApplication.focusWidget(), combination.key(), combination.keyboardModifiers()
            )
            self.settle()

    def type(self, text):
        for character in text:
            if character in "\n\t":
                self.keys("Return" if character == "\n" else "Tab")
            else:
                QTest.keyClicks(QApplication.focusWidget(), character)

    def command(self, text):
        self.keys("Ctrl+K")
        self.type(f"{text}\n")

    def dialog(self, kind):
        wait_until(lambda: isinstance(QApplication.activeModalWidget(), kind), 10)
        return QApplication.activeModalWidget()

    def answer(self, button):
        box = self.dialog(QMessageBox)
        text = box.text()
        [wanted] = [b for b in box.buttons() if b.text().replace("&", "").lower() == button.lower()]
        QTest.mouseClick(wanted, LEFT)
        self._back_from_dialog()
        return text

    def choose_file(self, path):
        dialog = self.dialog(QFileDialog)
        wait_until(dialog.isActiveWindow)
        QTest.keyClick(dialog.focusWidget(), Qt.Key.Key_A, CTRL)
        QTest.keyClicks(dialog.focusWidget(), str(path))
        QTest.keyClick(dialog.focusWidget(), Qt.Key.Key_Return)
        self._back_from_dialog()

    def _back_from_dialog(self):
        self.settle()
        if QApplication.activeModalWidget() is None and self.window in Window.open_windows:
            self.activate()

    def present(self, key="F5", size=(1024, 768)):
        self.keys(key)
        return StageDriver(self.window.classroom.stage, size)

    # What the eye reads

    def posterior(self, name):
        """Return the node's probabilities in full, after asserting that they are what it paints."""
        item = self.item(name)
        states, values = item.face.states, item.face.values
        rows = read_node_probabilities(item)
        texts = [text for _, text in rows]
        if values is None:
            assert not texts, f"{name} paints {texts} without a posterior"
        elif isinstance(item.outline, Card) and not item.outline.histogram:
            assert len(texts) == len(states), f"{name} paints {texts}"
            assert all(map(is_rounded_from, texts, values, strict=True)), (name, texts, values)
        elif item.face.observed is None or isinstance(item.outline, Card):
            [(label, text)] = rows
            indices = [states.index(label)] if label in states else range(len(states))  # if elided
            assert any(is_rounded_from(text, values[index]) for index in indices), (name, rows)
        return values

    def panel_text(self):
        """Return the text painted in each piece of the side panel, scrolled through."""
        return [text for _, text in read_pieces(self.sheet)]

    def panel_set(self, group):
        """Return the names painted on one group's chips, such as "d-separated" or "Parents"."""
        pieces = read_pieces(self.sheet)
        return {text for p, text in pieces if isinstance(p.key, tuple) and p.key[0] == group}


class StageDriver(Driver):
    """Drives the presentation's window. The test's one screen stands in for a projector."""

    def __init__(self, stage, size=(1024, 768)):
        self.window = stage
        self.programme = stage.programme
        self.session = stage.session
        self.canvas = stage.canvas
        self.gestures = 0
        stage.showNormal()
        stage.resize(*size)
        self.activate()
        self.settle()

    def settle(self):
        beliefs, programme = self.session.beliefs, self.programme
        slots = [*beliefs.query_slots]
        if hasattr(programme, "explainer"):
            slots += [programme.explainer.graph_slot, programme.wordings.slot]
        wait_until(lambda: not beliefs.computing and not any(slot.busy for slot in slots))

    @property
    def sheet(self):
        return self.window.board

    def piece(self, key):
        centre = self.sheet.rect_of(key).center() * self.sheet.zoom
        return self.on(self.sheet.viewport(), centre.toPoint())

    def control(self, text):
        [rect] = [rect for rect, shown, _ in self.window.controls() if shown == text]
        return (rect.center() * unit(QSizeF(self.window.size()))).toPoint()

    def state_of_play(self):
        programme = self.programme
        return programme.player.index, programme.held_back, programme.explainer.step

    def play(self):
        """Yields at every press of the clicker, until one changes nothing."""
        while True:
            yield (before := self.state_of_play())
            self.keys("PgDown")
            if self.state_of_play() == before:
                return
