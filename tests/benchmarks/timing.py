"""What the window's benchmarks share."""

import time

from PySide6.QtCore import QTimer

import bneditor


def possible_findings(model, rng, count=10):
    """Some nodes of one sampled case, so that the evidence is never impossible."""
    case = bneditor.sample(model, 1, rng.randrange(10**9)).columns
    return [(each.name, each.cells()[0]) for each in rng.sample(case, min(count, len(case)))]


class StallWatch:
    def __init__(self):
        self.longest, self.last = 0, time.perf_counter()
        self.timer = QTimer(interval=1)
        self.timer.timeout.connect(self.tick)
        self.timer.start()

    def tick(self):
        now = time.perf_counter()
        self.longest, self.last = max(self.longest, now - self.last), now

    def time(self, driver, gesture):
        """Milliseconds until everything has answered, and the longest stall on the way."""
        driver.settle()
        self.longest, self.last = 0, (start := time.perf_counter())
        gesture()
        driver.settle()
        self.tick()
        return 1e3 * (self.last - start), 1e3 * self.longest
