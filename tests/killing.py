"""Kills the editor while it edits and saves: python -m tests.killing [TIMES]

Each run takes up the last one's work. It renames a node to count its edits, and says how far it is.
"""

import os
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication

import bneditor
from bneditor.formats import recovery
from bneditor.ui.app.start import open_first_window
from bneditor.ui.state import autosave
from tests.driver import Driver

# Large enough that a kill can land inside the writing.
TABLE = np.random.default_rng(0).dirichlet(np.ones(10), 1000)


def first_model():
    builder = bneditor.Builder()
    builder.add("0", [f"s{i}" for i in range(10)], ["A", "B", "C"], TABLE, position=(0, 400))
    for index, name in enumerate("ABC"):
        builder.add(name, [f"s{i}" for i in range(10)], position=(250 * index, 0))
    return builder.build()


def edits_in(model):
    """Fails unless the model is whole."""
    counter, *others = model.network
    assert [node.name for node in others] == ["A", "B", "C"]
    assert np.allclose(counter.distribution.rows, TABLE, rtol=1e-14, atol=0)
    return int(counter.name)


def work(path, pipe, rng):
    def say(word):
        os.write(pipe, f"{word} {edits_in(ui.model)}\n".encode())

    autosave.PAUSE_MS = 0
    application = QApplication([])
    window = open_first_window(application, None)
    ui = Driver(window)
    ui.settle()
    if not application.activeModalWidget():
        ui.open(path)
    else:
        ui.answer("Restore")
        ui.settle()
        assert not application.activeModalWidget(), "a second copy was offered"
    say("began")
    ui.session.selection.focus_on(next(iter(ui.model.network)).id)
    while True:
        ui.keys("F2")
        ui.type(f"{edits_in(ui.model) + 1}\n")
        say("edited")
        if rng.random() < 0.4:
            say("saving")
            ui.keys("Ctrl+S")
            if application.activeModalWidget():  # killed between saving and dropping the copy
                ui.answer("Replace")
            assert not window.isWindowModified()
            say("saved")
        elif rng.random() < 0.6:
            ui.wait_for_autosave()
            say("kept")


def run_and_kill(path, rng, in_writing):
    """What the editor said before it died, and whether it died with a save half done."""
    reading, writing = os.pipe()
    seed = rng.random()
    if not (child := os.fork()):
        try:
            work(path, writing, random.Random(seed))
        finally:
            sys.__excepthook__(*sys.exc_info())
            os._exit(1)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        lines = [pipe.readline()]
        time.sleep(rng.uniform(0, 0.15))
        while in_writing and lines[-1] and not lines[-1].startswith("saving"):
            lines.append(pipe.readline())
        deadline = time.monotonic() + 1
        while in_writing and len(os.listdir(path.parent)) == 1 and time.monotonic() < deadline:  # noqa: PTH208
            pass
        os.kill(child, signal.SIGKILL)
        assert os.waitpid(child, 0)[1] == signal.SIGKILL, "the editor failed by itself"
        lines += pipe.readlines()
    leftovers = [each for each in path.parent.iterdir() if each != path]
    for each in leftovers:
        each.unlink()
    return [(word, int(count)) for word, count in map(str.split, lines)], bool(leftovers)


def main(times):
    rng, tally = random.Random(9), Counter()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(QT_QPA_PLATFORM="offscreen", XDG_DATA_HOME=home, XDG_CONFIG_HOME=home)
        (path := Path(home, "work", "model.json")).parent.mkdir()
        bneditor.save(first_model(), path)
        on_disk = waiting = 0
        for turn in range(times):
            said, half_done = run_and_kill(path, rng, in_writing=turn % 2)
            assert said[0] == ("began", waiting), "the work was not offered back"
            last = dict(said)
            saved = edits_in(bneditor.load(path))
            assert saved in (last.get("saved", on_disk), last.get("saving"))
            copies = [recovery.read(each)[1] for each in Path(home).rglob("*.unsaved")]
            on_disk, waiting = saved, edits_in(copies[0]) if copies else saved
            assert max(saved, waiting) >= max(last["began"], last.get("kept", 0))
            tally.update({"kills": 1, "inside a save": half_done, "with a copy": len(copies)})
    print(", ".join(f"{count} {what}" for what, count in tally.items()))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100)
