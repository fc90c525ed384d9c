"""Presenting, quizzes, comparing and exports, in the window, in Python and on the command line.

python -m tests.benchmarks.classroom

No other tool does these, so each is held against a click in the editor in the same run. It fails
if a press of the clicker takes over five such clicks.
"""

import random
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import bneditor
from bneditor.bundled import EXAMPLES
from bneditor.model.evidence import resolve
from bneditor.model.lesson import Step
from bneditor.model.references import quote
from bneditor.teaching.lookup import Coverage
from bneditor.ui.app.forms import QuizOrder
from tests.benchmarks.timing import StallWatch, possible_findings
from tests.driver import standalone_windows
from tests.shared import BNLEARN

FILES = {"asia": EXAMPLES["Asia"], **{n: BNLEARN / f"{n}.bif" for n in ("hepar2", "munin")}}
MOST_CLICKS = 5


def with_lesson(model):
    """Ten steps that add findings, each with a figure in its caption."""
    rng, found = random.Random(0), possible_findings(model, random.Random(0))[:5]
    steps = []
    for count in [*range(5), *range(5)]:
        node = model.network.named(rng.choice(model.names))
        caption = f"It is {{P({quote(node.name)}={quote(node.states[0])} | evidence)}}."
        evidence = resolve(model.network, dict(found[: count + 1]))
        steps.append(Step(caption, evidence=evidence, focus=node.id))
    return replace(model, lesson=tuple(steps))


def milliseconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return 1e3 * (time.perf_counter() - start)


def measure(ui, source, folder):
    ui.open(source)
    bneditor.save(model := with_lesson(ui.model), path := folder / "model.json")
    ui.show(model)
    sharing, watch = ui.window.sharing, StallWatch()
    ui.session.selection.focus_on(0)
    click = statistics.median(milliseconds(ui.keys, "1") for _ in range(10))
    stage = ui.present(size=(1920, 1080))
    press = statistics.median(milliseconds(stage.keys, "PgDown") for _ in range(9))
    stage.window.close()
    ui.activate()

    def figure(suffix):
        out = folder / f"out{suffix}"
        return lambda: sharing.write_figure(out), lambda: bneditor.render(model, out), [out]

    pdf, key, page = folder / "out.pdf", folder / "key.pdf", folder / "out.html"
    order, clickable = QuizOrder(10, 1, ["separation", "blanket"], ()), Coverage(model).suggested()
    jobs = {f"figure, {s}": figure(s) for s in (".png", ".svg", ".pdf")} | {
        "slides": (
            lambda: sharing.write_slides(pdf),
            lambda: bneditor.render_slides(model, pdf),
            [pdf, "--slides"],
        ),
        "web page": (
            lambda: sharing.write_page(clickable, page),
            lambda: bneditor.render_page(model, page),
            [page],
        ),
        "worksheet": (
            lambda: sharing.compose(order, lambda quiz: sharing.write_worksheet(quiz, pdf, key)),
            lambda: bneditor.render_worksheet(bneditor.quiz(model, 10, 1, order.kinds), pdf, key),
            [pdf, "--quiz=10", "--kind=separation", "--kind=blanket"],
        ),
    }
    commands = {name: ["render", path, *job[2]] for name, job in jobs.items()}
    jobs["compare"] = (
        lambda: sharing.compare_with(path),
        lambda: bneditor.compare(model, bneditor.load(path)),
    )
    commands["compare"] = ["diff", path, path]
    rows = {}
    for name, (in_window, in_python, *_) in jobs.items():
        command = [sys.executable, "-m", "bneditor", *commands[name]]
        outside = milliseconds(
            lambda c: subprocess.run(c, check=True, capture_output=True), command
        )
        rows[name] = (milliseconds(in_python), outside, *watch.time(ui, in_window))
    return click, press, rows


def main(open_window, folder):
    ui = open_window()
    found = {name: measure(ui, source, folder) for name, source in FILES.items()}
    ui.window.close_without_asking()
    print(f"| | {' | '.join(found)} |\n|---" + "|--:" * len(found) + "|")
    for index, name in enumerate(("a click in the editor", "a press of the clicker")):
        print(f"| {name} | " + " | ".join(f"{each[index]:.0f}" for each in found.values()) + " |")
    for job in found["asia"][2]:
        cells = (" / ".join(f"{ms:.0f}" for ms in rows[job]) for *_, rows in found.values())
        print(f"| {job} | {' | '.join(cells)} |")
    sys.exit(any(press > MOST_CLICKS * click for click, press, _ in found.values()))


if __name__ == "__main__":
    with standalone_windows((1920, 1080)) as opener, tempfile.TemporaryDirectory() as scratch:
        main(opener, Path(scratch))
