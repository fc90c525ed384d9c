"""Drives the real window at random, and checks it: python -m tests.monkey [STEPS] [SEED]

A step is one gesture, key, command or answer to a dialog. Most are not waited for, and jobs are
held up at random, so that many steps land in the middle of background work. The seed fixes the
choices; the timing of the threads is the machine's.
"""

import contextlib
import itertools
import random
import sys
import tempfile
import time
import traceback
from collections import Counter, deque
from pathlib import Path
from unittest.mock import patch

import shiboken6
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer, qInstallMessageHandler
from PySide6.QtGui import QDrag, QKeyEvent, QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

import bneditor
from bneditor.bundled import EXAMPLES, LESSONS
from bneditor.ui.app.window import Window
from bneditor.ui.state.actions import full_text
from bneditor.ui.state.tasks import Task
from tests import hybrids
from tests.driver import CTRL, LEFT, PLAIN, SHIFT, standalone_windows
from tests.networks import layered, random_model
from tests.ui import invariants

EPISODE = 250  # steps with one window
KEYS = [
    *"Up Down Left Right Return Return Space Tab Tab Shift+Tab Esc Del Ins Home End".split(),  # noqa: SIM905
    *("PgUp", "PgDown", "PgDown", "Shift+Right", "Backspace", "Ctrl+A", "Ctrl+C", "Ctrl+V"),
    *"123NCEORKLDXTHMPA.,[]",
]
TEXTS = [
    *("0", "1", "0.3", ".5", "25%", "1/3", "0,2", "-2", "7", "1e-300", "1e99", "nan", "4 : 1"),
    *("", " ", "Rain", "true", "<b>&amp;", "a=b", "мама 雨 🌧", "long " * 30, "{P(N0=s0)}"),
]
MODIFIERS = [PLAIN, PLAIN, PLAIN, SHIFT, CTRL]


def starting_model(rng):
    match rng.randrange(10):
        case 0 | 1 | 2:
            return bneditor.load(rng.choice([*LESSONS.values(), *EXAMPLES.values()]))
        case 3 | 4:
            return hybrids.build(hybrids.random_specs(rng.randrange(1000), 3, 2))
        case 5:
            return layered(rng.choice([4, 20]), 3)
    return random_model(rng.randrange(1000), most_nodes=6, zeros=0.2)


class Monkey:
    def __init__(self, open_window, folder, seed):
        self.rng, self.folder, self._open_window = random.Random(seed), Path(folder), open_window
        self.trail, self.tally = deque(maxlen=30), Counter()
        self._holding_up = False

    def play(self, steps):
        """One window, from opening a file to closing in the middle of whatever is going on."""
        rng, self.ui = self.rng, (ui := self._open_window())
        bneditor.save(model := starting_model(rng), self.folder / "model.json")
        bneditor.save_data(bneditor.sample(model, 60), self.folder / "cases.csv")
        ui.open(self.folder / "model.json")
        history = invariants.History(ui)
        with self._slow_jobs():
            for _ in range(steps):
                self._holding_up ^= rng.random() < 0.05
                self.tally.update({"steps": 1, "during background work": int(ui.busy)})
                self._step()
                QApplication.processEvents()
                QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
                if ui.window not in Window.open_windows:
                    break
                if rng.random() < 0.12 and self._front() is ui.window:
                    self.tally.update(invariants.check(ui))
            else:
                if rng.random() < 0.7:
                    self._clear_away()
                    history.check()
            self.close_all()

    def close_all(self):
        self._clear_away()
        for window in [*Window.open_windows]:
            window.close_without_asking()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def _slow_jobs(self):
        run, delays = Task.run, itertools.cycle([0.02, 0, 0.06, 0.01, 0.18])

        def run_slowly(task, work):
            time.sleep(next(delays) * self._holding_up)
            return run(task, work)

        return patch.object(Task, "run", run_slowly)

    def _clear_away(self):
        while dialog := QApplication.activePopupWidget() or QApplication.activeModalWidget():
            dialog.close()

    def _front(self):
        popup, modal = QApplication.activePopupWidget(), QApplication.activeModalWidget()
        others = (w for w in QApplication.topLevelWidgets() if w is not self.ui.window)
        return popup or modal or next((w for w in others if w.isVisible()), self.ui.window)

    def _step(self):
        rng, front = self.rng, self._front()
        if not front.isActiveWindow() and front is not QApplication.activePopupWidget():
            front.activateWindow()
            QApplication.processEvents()
        if isinstance(front, QFileDialog):  # clicking about in it could harm real files
            self._choose_file(front)
        elif isinstance(front, QMessageBox):
            button = rng.choice(front.buttons())
            self.trail.append(f"answer {button.text()} to {front.text()[:60]!r}")
            QTest.mouseClick(button, LEFT)
        elif front is self.ui.window:
            moves = {self._command: 5, self._on_node: 6, self._undo: 2, self._meddle: 0.05}
            moves |= {self._mouse: 5, self._key: 4, self._type: 2}
            rng.choices([*moves], [*moves.values()])[0](front)
        elif rng.random() < (0.3 if front is QApplication.activePopupWidget() else 0.08):
            self.trail.append(f"close {type(front).__name__}")
            front.close_without_asking() if isinstance(front, Window) else front.close()
        else:
            rng.choice([self._mouse, self._key, self._key, self._type])(front)

    def _choose_file(self, dialog):
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            name = f"out{self.rng.randrange(2)}.{dialog.defaultSuffix()}"
            (self.folder / name).unlink(missing_ok=True)  # Qt's own question would block
        else:
            name = self.rng.choice(["cases.csv", "cases.csv", "model.json", "out0.json"])
            if not (self.folder / name).exists():
                dialog.close()
                return
        self.trail.append(f"choose {name}")
        self._press("Ctrl+A", dialog)
        self._insert(str(self.folder / name), dialog)
        self._press("Return", dialog)

    def _press(self, name, front):
        keys, target = QKeySequence(name)[0], front.focusWidget() or front
        QTest.keyClick(target, keys.key(), keys.keyboardModifiers())

    def _insert(self, text, front):
        event = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_unknown, PLAIN, text)
        QApplication.sendEvent(front.focusWidget() or front, event)

    def _key(self, front):
        self.trail.append(f"key {(name := self.rng.choice(KEYS))} in {type(front).__name__}")
        self._press(name, front)

    def _type(self, front):
        self.trail.append(f"type {(text := self.rng.choice(TEXTS))!r} in {type(front).__name__}")
        self._insert(text, front)
        if self.rng.random() < 0.7:
            self._press("Return", front)

    def _undo(self, front):
        for name in self.rng.choices(["Ctrl+Z", "Ctrl+Z", "Ctrl+Y"], k=self.rng.randint(1, 3)):
            self.trail.append(name)
            self._press(name, front)

    def _command(self, front):
        rare = ("example:", "new", "close", "quit", "help", "manual", "gallery", "tour")
        offered = [(c, action) for c, action in front.commands if action.isEnabled()]
        weights = [0.05 if command.id.startswith(rare) else 1 for command, _ in offered]
        [(command, action)] = self.rng.choices(offered, weights)
        self.trail.append(f"command {command.id}")
        self._press("Ctrl+K", front)
        self._insert(full_text(command, action), front)
        self._press("Return", front)

    def _meddle(self, front):
        """As another program would."""
        self.trail.append("change the file")
        if self.rng.random() < 0.5:
            (self.folder / "model.json").unlink(missing_ok=True)
        else:
            bneditor.save(starting_model(self.rng), self.folder / "model.json")

    def _anywhere(self, front):
        return QPoint(self.rng.randrange(1, front.width()), self.rng.randrange(1, front.height()))

    def _mouse(self, front):
        self._gesture(front, self._anywhere(front), self._anywhere(front))

    def _on_node(self, front):
        rng, ui = self.rng, self.ui
        if not ui.model.names or ui.canvas.sheet.placing:
            self._command(front)
            return
        name, other = rng.choices(ui.model.names, k=2)
        spots = [ui.name(name), ui.centre(name), ui.handle(name)]
        spots += [ui.state(name, state) for state in ui.model.states(name)[:2]]
        spots += [ui.arrow(parent, name, 0.8) for parent in ui.model.parents(name)[:1]]
        start, end = rng.choice(spots), rng.choice([ui.centre(other), self._anywhere(front)])
        if front.rect().contains(start) and front.rect().contains(end):
            self._gesture(front, start, end)
        else:
            self._press("Ctrl+0", front)

    def _gesture(self, front, start, end):
        rng, handle = self.rng, front.windowHandle()
        kind = rng.choice(["click"] * 5 + ["double", "drag", "drag", "broken", "wheel", "menu"])
        held = rng.choice(MODIFIERS)
        self.trail.append(f"{kind} {start.toTuple()} {end.toTuple()} {held} {type(front).__name__}")
        QTest.mouseMove(handle, start)
        if kind == "wheel":
            at, turn = QPointF(start), QPoint(0, rng.choice([-240, 240]))
            phase, buttons = Qt.ScrollPhase.NoScrollPhase, Qt.MouseButton.NoButton
            event = QWheelEvent(
                at, front.mapToGlobal(at), QPoint(), turn, buttons, held, phase, False
            )
            QApplication.sendEvent(handle, event)
        elif kind == "menu" and front is self.ui.window:
            self.ui.context_menu(start)
        elif kind == "double":
            QTest.mouseDClick(handle, LEFT, held, start)
        else:
            QTest.mousePress(handle, LEFT, held, start)
            with contextlib.suppress(_Gone):
                if kind != "click":
                    if QApplication.platformName() != "offscreen":
                        QTimer.singleShot(300, QDrag.cancel)  # a list's drag awaits a real mouse
                    QTest.mouseMove(_living(handle), (start + end) / 2)
                    if kind == "broken" and self._front() is front:  # by a key, half way
                        rng.choice([self._key, self._undo])(front)
                    QTest.mouseMove(_living(handle), end)
                QTest.mouseRelease(_living(handle), LEFT, held, start if kind == "click" else end)


class _Gone(Exception):
    """The press closed its window."""


def _living(handle):
    if not shiboken6.isValid(handle):
        raise _Gone
    return handle


def main(steps, seed):
    faults = []
    sys.excepthook = lambda *raised: faults.append("".join(traceback.format_exception(*raised)))

    def hear(kind, context, text):
        if "This plugin does not support" not in text:  # the offscreen platform's
            faults.append(f"Qt: {text}")

    qInstallMessageHandler(hear)
    tally, failed = Counter(), 0
    with standalone_windows((1280, 720)) as open_window:
        while tally["steps"] < steps:
            with tempfile.TemporaryDirectory() as folder:
                monkey = Monkey(open_window, folder, seed)
                try:
                    monkey.play(EPISODE)
                except Exception:
                    faults.append(traceback.format_exc())
            tally += monkey.tally
            if faults:
                failed += 1
                print(f"Seed {seed}:", faults[0], *monkey.trail, sep="\n", flush=True)
                monkey.close_all()
                faults.clear()
            seed += 1
    print(", ".join(f"{count:,} {what}" for what, count in tally.items()), f"; {failed} failed")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main(*map(int, [*sys.argv[1:], *["50000", "0"][len(sys.argv) - 1 :]])))
