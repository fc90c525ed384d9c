"""How long each Explain topic takes to answer, and the longest that it holds the window up.

python -m tests.benchmarks.panels

Each topic is opened and then follows a click, at 1920×1080, on munin and on a 60-node graph of
12 fully joined layers. The longest stall is compared with that of the same click on the Live tab.
"""

import random
import sys

from bneditor.teaching.catalogue import TOPICS
from tests.benchmarks.timing import StallWatch, possible_findings
from tests.driver import standalone_windows
from tests.networks import layered
from tests.shared import BNLEARN

MOST_TIMES_LIVE = 3
UNNOTICED_MS = 50


def measure(driver, rng, x, y):
    *earlier, (name, state) = [
        f for f in possible_findings(driver.model, rng) if f[0] not in (x, y)
    ][:5]
    for node, value in [*earlier, (name, state)]:
        driver.canvas.look_at(driver.item(node).pos(), 0.8)
        if node != name:
            driver.click(driver.state(node, value))
    driver.window.panel.explain.explainer.ask_about([driver.id(x)], [driver.id(y)])
    watch = StallWatch()

    def click():
        driver.canvas.look_at(driver.item(name).pos(), 0.8)
        return watch.time(driver, lambda: driver.click(driver.state(name, state)))

    rows = {"Live tab": max(click(), click(), key=lambda pair: pair[1])}
    for key in TOPICS:
        opening = watch.time(driver, driver.window.commands[f"explain:{key}"].trigger)
        rows[key] = tuple(map(max, opening, click(), click(), strict=False))
    return rows


def main(open_window):
    rng, driver = random.Random(0), open_window()
    driver.open(BNLEARN / "munin.bif")
    munin = measure(driver, rng, "R_APB_FORCE", "DIFFN_SEV")
    driver.show(layered())
    layers = measure(driver, rng, "11.0", "0.0")
    driver.window.close_without_asking()
    print(
        "| topic | munin: answer ms | stall ms | layers: answer ms | stall ms |\n|---"
        + "|--:" * 4
        + "|"
    )
    for key in munin:
        print(f"| {key} | " + " | ".join(f"{ms:.0f}" for ms in (*munin[key], *layers[key])) + " |")
    sys.exit(
        any(
            stall > max(UNNOTICED_MS, MOST_TIMES_LIVE * rows["Live tab"][1])
            for rows in (munin, layers)
            for _, stall in rows.values()
        )
    )


if __name__ == "__main__":
    with standalone_windows((1920, 1080)) as opener:
        main(opener)
