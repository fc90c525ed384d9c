"""Two displays, which Qt's offscreen platform only takes when a process starts."""

import json
import os
import subprocess
import sys
from pathlib import Path

SCRIPT = """
from tests.driver import standalone_windows, wait_until

with standalone_windows((1000, 700)) as open_window:
    ui = open_window()
    ui.command("Lesson: Cascade")
    for turn in range(2):
        ui.keys("F5")
        stage = ui.window.classroom.stage
        wait_until(stage.isActiveWindow)
        print(stage.screen().name(), stage.isFullScreen(), stage.width())
        ui.activate()
        ui.keys("PgDown")
        print(stage.programme.place)
        stage.activateWindow()
        wait_until(stage.isActiveWindow)
        ui.keys("D", "Esc")
        ui.activate()
    ui.window.close_without_asking()
"""


def test_the_projector_is_used_unless_another_display_was_chosen(tmp_path):
    screens = [
        {"name": "laptop", "x": 0, "y": 0, "width": 1366, "height": 768},
        {"name": "projector", "x": 1366, "y": 0, "width": 1024, "height": 768},
    ]
    (tmp_path / "screens.json").write_text(json.dumps({"screens": screens}))
    platform = {"QT_QPA_PLATFORM": "offscreen:configfile=screens.json"}
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT],
        env=os.environ | platform | {"PYTHONPATH": str(Path(__file__).parents[2])},
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=60,
    )
    expected = ["projector True 1024", "2 / 5", "laptop True 1366", "2 / 5"]
    assert done.stdout.splitlines() == expected and "Traceback" not in done.stderr, done.stderr
