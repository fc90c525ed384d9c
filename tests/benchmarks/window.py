"""Gestures through the event loop at 1920×1080, and opening, starting, idling and long use.

python -m tests.benchmarks.window [NETWORK... | life]

It uses the display if there is one, and Qt's offscreen platform if not.
"""

import gc
import math
import os
import random
import statistics
import subprocess
import sys
import time

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from bneditor.bundled import EXAMPLES
from bneditor.ui.canvas.legibility import TEXT_ZOOM
from tests.benchmarks import peers
from tests.benchmarks.timing import StallWatch, possible_findings
from tests.driver import PLAIN, standalone_windows, wait_until
from tests.shared import BNLEARN

NETWORKS = ("alarm", "hepar2", "win95pts", "andes", "munin")
MOVES, SEQUENCES = 80, 10
MIDDLE = Qt.MouseButton.MiddleButton
# Each leaves once its window has been painted with what it is to show.
LEAVE = """
import os, sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMainWindow
def leave(): QTimer.singleShot(0, lambda: os._exit(0))
"""
BARE = f"""{LEAVE}
class Bare(QMainWindow):
    def paintEvent(self, event): leave()
application = QApplication([])
(window := Bare()).resize(1600, 960); window.show(); application.exec()
"""
OURS = f"""{LEAVE}
from bneditor.cli.main import main
from bneditor.ui.canvas.items import NodeItem
paint = NodeItem.paint
def watched(item, *given): paint(item, *given); item.face.values and leave()
NodeItem.paint = watched
main(sys.argv[1:])
"""


class PaintWatch(QObject):
    """Notes a frame that shows the current answer. Canvas and panel are painted in one pass."""

    def __init__(self, driver):
        super().__init__()
        self.beliefs = driver.session.beliefs
        self.painted = False
        for view in (driver.canvas, driver.window.panel.live):
            view.viewport().installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint and not self.beliefs.computing:
            self.painted = True
        return False


def click_times(driver, rng, zoom):
    watch, times = PaintWatch(driver), []
    for _ in range(SEQUENCES):
        driver.keys("Ctrl+E")
        driver.session.selection.focus_on(rng.choice(driver.model.network.dag.order))
        for name, state in possible_findings(driver.model, rng):
            if zoom:
                driver.canvas.look_at(driver.item(name).pos(), zoom)
            point, findings = driver.state(name, state), len(driver.model.evidence)
            driver.press(point)
            driver.settle()
            watch.painted = False
            start = time.perf_counter()
            driver.release(point)
            wait_until(lambda: watch.painted)
            times.append(1e3 * (time.perf_counter() - start))
            assert len(driver.model.evidence) == findings + 1, "the click observed nothing"
    return times


def frame_times(step):
    """Each step, until the event loop has nothing left to do."""
    times = []
    for turn in range(MOVES):
        start = time.perf_counter()
        step(turn)
        for _ in range(3):  # the scene's update, the widget's, and the paint
            QApplication.processEvents()
        times.append(1e3 * (time.perf_counter() - start))
    return times


def gesture_times(driver, rng):
    canvas, middle = driver.canvas, driver.on(driver.canvas)

    def round_about(point, reach):
        return lambda turn: driver.move(
            point
            + QPoint(round(reach * math.sin(turn / 6)), round(reach * (1 - math.cos(turn / 6)) / 3))
        )

    def wheel(turn):
        at, notch = QPointF(canvas.rect().center()), QPoint(0, 30 if turn % 20 < 10 else -30)
        still = (Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase.NoScrollPhase, False)
        QApplication.sendEvent(canvas.viewport(), QWheelEvent(at, at, QPoint(), notch, *still))

    nearest = min(driver.model.names, key=lambda n: (driver.centre(n) - middle).manhattanLength())
    driver.press(start := driver.name(nearest))
    found = {"drag": frame_times(round_about(start, 120))}
    driver.keys("Esc")
    driver.release(start)
    driver.press(middle, button=MIDDLE)
    found["pan"] = frame_times(round_about(middle, 120))
    driver.release(middle, button=MIDDLE)
    found["zoom"] = frame_times(wheel)
    driver.session.selection.clear()  # so that hovering previews each node's sets
    found["hover"] = frame_times(round_about(middle, 300))
    return found


def gestures(names, open_window):
    rng, met = random.Random(), True
    print("| network | view | click | drag | pan | zoom | hover |\n|---|---" + "|--:" * 5 + "|")
    stalls = []
    for name in names:
        driver = open_window()
        total, stall = StallWatch().time(
            driver, lambda d=driver, n=name: d.open(BNLEARN / f"{n}.bif")
        )
        stalls.append(f"{name} {total:.0f} ({stall:.0f})")
        large = len(driver.model.names) > 250
        for view, zoom in (("whole", None), ("actual size", 1)):
            driver.canvas.fit()
            # Far out, a state has no label, so a click does not observe it.
            is_legible = zoom or driver.canvas.zoom >= TEXT_ZOOM
            clicks = click_times(driver, rng, zoom) if is_legible else []
            found = {"click": clicks, **gesture_times(driver, rng)}
            highs = {k: statistics.quantiles(t, n=20)[-1] for k, t in found.items() if t}
            cells = (
                f"{statistics.median(t):.0f} / {highs[k]:.0f}" if t else ""
                for k, t in found.items()
            )
            print(f"| {name} | {view} | {' | '.join(cells)} |", flush=True)
            for kind, high in highs.items():
                met &= high <= (16.7 if not large else 100 if kind == "click" else 33.4)
        driver.window.close_without_asking()
    print(f"\nOpening, in ms, with the longest stall: {', '.join(stalls)}")
    return met


def launch_ratio():
    def seconds(*arguments):
        start = time.perf_counter()
        command = [sys.executable, "-c", *map(str, arguments)]
        subprocess.run(command, check=True, timeout=60, env=compiling)
        return time.perf_counter() - start

    compiling = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}  # an installed package is compiled
    pairs = [(seconds(BARE), seconds(OURS, EXAMPLES["Asia"])) for _ in range(7)]
    bare, ours = map(statistics.median, zip(*pairs, strict=True))
    print(f"Launch to a painted example: {ours:.2f} s, {ours / bare:.2f} times a bare window")
    return ours / bare


def life(open_window):
    ratio, driver, rng = launch_ratio(), open_window(), random.Random(0)
    driver.open(EXAMPLES["Asia"])
    for seconds in (1, 5):
        start = time.process_time()
        QTimer.singleShot(1000 * seconds, lambda: QApplication.exit())
        QApplication.exec()
    print(f"Idle for 5 s: {(idle := time.process_time() - start) * 1e3:.1f} ms of CPU")
    sizes = []
    for step in range(10_001):
        name = rng.choice(driver.model.names)
        if step % 4:
            driver.click(driver.state(name, rng.choice(driver.model.states(name))))
        else:
            driver.double_click(driver.name(name))
            driver.type(f"0.{rng.randrange(1, 100)}\n")
            driver.keys("Ctrl+2")
        if step % 2500 == 0:
            gc.collect()
            sizes.append(peers.megabytes("VmRSS"))
    print("MB after each 2,500 clicks and edits:", ", ".join(f"{size:.0f}" for size in sizes))
    return ratio <= 2.5 and idle < 0.02 and sizes[-1] < 1.03 * sizes[2]


def main(names, open_window):
    print(f"Platform {QApplication.platformName()}; median / 95th percentile, in ms\n")
    networks = [name for name in names or NETWORKS if name != "life"]
    met = not networks or gestures(networks, open_window)
    met &= bool(names and "life" not in names) or life(open_window)
    sys.exit(not met)


if __name__ == "__main__":
    with standalone_windows((1920, 1080)) as opener:
        main(sys.argv[1:], opener)
