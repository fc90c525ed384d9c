"""Tries an installed bneditor from outside the checkout: check_install.py PROGRAM

It needs no display and no library. On Linux, the editor is started offscreen.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

_BIF = """
variable Rain { type discrete [2] {yes, no}; }
variable Wet { type discrete [2] {yes, no}; }
probability (Rain) { table 0.2, 0.8; }
probability (Wet | Rain) { (yes) 0.9, 0.1; (no) 0.1, 0.9; }
"""
_RESOURCES = """
from PySide6.QtGui import QGuiApplication, QIcon
import bneditor
from bneditor.bundled import EXAMPLES, LESSONS, MANUAL, MANUAL_PAGES, RESOURCES

assert RESOURCES.name == "_resources", RESOURCES
assert all(bneditor.load(path).names for path in (EXAMPLES | LESSONS).values())
assert all((MANUAL / f"{page}.md").is_file() for page in MANUAL_PAGES)
application = QGuiApplication([])
assert not QIcon(str(RESOURCES / "icon.svg")).pixmap(32).isNull()
"""
_WRITTEN = ("json", "xdsl", "net", "xmlbif", "dag")
_DRAWN = ("png", "svg", "pdf", "tex", "html")


def require(holds: object, fault: str) -> None:
    if not holds:
        sys.exit(f"The installed bneditor fails: {fault}")


def check(program: str, home: Path) -> None:
    settings = {"QT_QPA_PLATFORM": "offscreen", "PYTHONPATH": ""}
    environment = os.environ | settings | {f"XDG_{k}_HOME": str(home) for k in ("DATA", "CONFIG")}

    def run(*arguments: str, program: str = program) -> str:
        done = subprocess.run(
            [program, *arguments], cwd=home, env=environment, capture_output=True, text=True
        )
        require(done.returncode == 0, f"{' '.join(arguments)}\n{done.stderr}")
        return done.stdout

    print(run("--version"), end="")
    if python := shutil.which("python", path=Path(program).parent):
        run("-c", _RESOURCES, program=python)
    (home / "m.bif").write_text(_BIF)
    answer = json.loads(run("query", "m.bif", "Rain", "-e", "Wet=yes", "--json"))
    require(abs(answer["posteriors"]["Rain"]["yes"] - 0.18 / 0.26) < 1e-12, f"{answer}")
    for suffix in _WRITTEN:
        run("convert", "m.bif", f"m.{suffix}")
        require(json.loads(run("info", f"m.{suffix}", "--json"))["arrows"] == 1, suffix)
    for suffix in _DRAWN:
        run("render", "m.bif", f"figure.{suffix}")
    run("sample", "m.bif", "cases.csv", "-n", "500")
    run("learn", "cases.csv", "learned.json")
    require(json.loads(run("citest", "cases.csv", "Rain", "Wet", "--json"))["p_value"] < 0.01, "G")

    if sys.platform == "linux":  # elsewhere the editor would use the user's own settings
        _start_editor(program, home, environment)


def _start_editor(program: str, home: Path, environment: dict[str, str]) -> None:
    with subprocess.Popen([program, "m.json"], cwd=home, env=environment) as editor:
        try:
            deadline = time.monotonic() + 60
            while editor.poll() is None and time.monotonic() < deadline and not _opened(home):
                time.sleep(0.1)
            require(editor.poll() is None and _opened(home), "the editor did not open its file")
        finally:
            editor.kill()
    logged = "".join(log.read_text() for log in home.glob("bneditor/*.log"))
    require("Traceback" not in logged, logged)


def _opened(home: Path) -> bool:
    """The settings name the file once the window shows it."""
    return any("m.json" in each.read_text() for each in home.glob("bneditor/*.conf"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        check(str(Path(sys.argv[1]).absolute()), Path(folder))
    print("The installed bneditor works.")
