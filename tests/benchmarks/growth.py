"""Every command on a small network, a large one and one ten times larger.

python -m tests.benchmarks.growth [LARGE] [JOB...]

It fails if a job grows faster than its output, which for most is the number of nodes.
"""

import contextlib
import functools
import io
import random
import signal
import sys
import tempfile
import time
from pathlib import Path

import bneditor
from bneditor.cli.main import main as command_line
from bneditor.teaching.catalogue import TOPICS
from tests.benchmarks import generated
from tests.benchmarks.timing import StallWatch, possible_findings
from tests.driver import standalone_windows

SMALL, LARGE = 30, 1000
MOST_GROWTH, UNNOTICED_MS, MOST_SECONDS = 25, 100, 60
CASES = 1000


def python_jobs(model, folder):
    path, names = folder / "model.json", model.names
    x, y = names[len(names) // 4], names[-1]
    findings = {n: s for n, s in possible_findings(model, random.Random(0), 5) if n not in (x, y)}
    cases = functools.cache(lambda: bneditor.sample(model, CASES))
    yield "save", lambda: bneditor.save(model, path)
    yield "load", lambda: bneditor.load(path)
    yield "first answer", lambda: bneditor.Engine(model).query(findings)
    yield "compare", lambda: bneditor.compare(model, bneditor.load(path))
    yield "remove a node", lambda: bneditor.remove_nodes(model, x)
    yield "remove a tenth", lambda: bneditor.remove_nodes(model, names[::10])
    yield "quiz", lambda: bneditor.quiz(model, 10, 0)
    for key, topic in TOPICS.items():
        about = (x, y)[: len(topic.roles)]
        yield key, lambda k=key, a=about: bneditor.Reasoner(model, findings).explain(k, *a)
    yield "sample", cases
    yield "learn tables", lambda: bneditor.learn_tables(model, cases())
    yield "predict", lambda: bneditor.predict(model, cases(), x)
    for command in (["info"], ["query"], ["dsep", x, y], ["convert", str(folder / "model.xdsl")]):
        arguments = [command[0], str(path), *command[1:]]
        yield f"bneditor {command[0]}", functools.partial(quietly, arguments)


def quietly(arguments):
    with contextlib.redirect_stdout(io.StringIO()):
        assert command_line(arguments) == 0


def window_jobs(driver, model, folder):
    bneditor.save(model, path := folder / "window.json")
    keys, sharing = driver.keys, driver.window.sharing

    def observe():
        driver.session.go_to(driver.id(model.names[len(model.names) // 2]))
        keys("1")

    def delete_node():
        driver.session.go_to(driver.id(model.names[len(model.names) // 4]))
        keys("Del")

    yield "open", lambda: driver.open(path)
    yield "observe", observe
    yield "add a child", lambda: keys("C", "Return")
    yield "undo", lambda: keys("Ctrl+Z")
    yield "delete a node", delete_node
    yield "tidy", lambda: keys("Ctrl+L")
    yield "save", lambda: keys("Ctrl+S")
    yield "export SVG", lambda: sharing.write_figure(folder / "figure.svg")
    yield "select all", lambda: keys("Ctrl+A")
    yield "copy all", lambda: keys("Ctrl+C")
    yield "delete all", lambda: keys("Del")
    yield "paste all", lambda: keys("Ctrl+V")


def milliseconds(job):
    signal.alarm(MOST_SECONDS)
    start = time.perf_counter()
    with contextlib.suppress(TimeoutError, bneditor.TooLargeError):  # a refusal is timed too
        job()
    signal.alarm(0)
    return 1e3 * (time.perf_counter() - start)


def give_up(*_):
    raise TimeoutError


def main(large, chosen, open_window, folder):
    signal.signal(signal.SIGALRM, give_up)
    sizes, times, stalls = (SMALL, large, 10 * large), {}, {}
    for size in sizes:
        model = generated.sparse(size)
        for name, job in python_jobs(model, folder):
            if not chosen or name in (*chosen, "save"):
                times.setdefault(name, []).append(milliseconds(job))
        if not chosen or "window" in chosen:
            driver, watch = open_window(), StallWatch()
            for name, job in window_jobs(driver, model, folder):
                total, stall = watch.time(driver, job)
                times.setdefault(f"window: {name}", []).append(total)
                stalls.setdefault(f"window: {name}", []).append(f" ({stall:,.0f})")
            driver.window.close_without_asking()
    print(f"| ms (stall) | {' | '.join(f'{size:,} nodes' for size in sizes)} | growth |")
    print("|---" + "|--:" * 4 + "|")
    for name, row in times.items():
        cells = (f"{ms:,.0f}{s}" for ms, s in zip(row, stalls.get(name, [""] * 3), strict=True))
        print(f"| {name} | {' | '.join(cells)} | {row[2] / row[1]:.0f} |")
    sys.exit(any(c > max(UNNOTICED_MS, MOST_GROWTH * b) for _, b, c in times.values()))


if __name__ == "__main__":
    numbers = [int(each) for each in sys.argv[1:] if each.isdigit()]
    with standalone_windows((1920, 1080)) as opener, tempfile.TemporaryDirectory() as scratch:
        jobs = [each for each in sys.argv[1:] if not each.isdigit()]
        main(numbers[0] if numbers else LARGE, jobs, opener, Path(scratch))
