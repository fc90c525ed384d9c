#!/usr/bin/env python3
"""Set up what is missing, then run the editor, the tests or the checks.

Needs only Python 3.14 or later. It switches to the version in .python-version where that is
installed, or to the interpreter that BNEDITOR_PYTHON names. Everything goes into .venv in the
checkout, except Qt's system libraries, which apt-get installs on Debian and its relatives.

  bootstrap.py run [ARGUMENT...]     bneditor, with these arguments
  bootstrap.py test [ARGUMENT...]    pytest, with these arguments; needs no display
  bootstrap.py tools                 install Chromium and LaTeX, without which some tests skip
  bootstrap.py lint                  ruff, mypy and import-linter
  bootstrap.py benchmark NAME ...    tests/benchmarks/NAME.py
  bootstrap.py wheel                 build a wheel in dist, install it afresh and try it
  bootstrap.py app                   build the stand-alone application in dist and try it
"""

from __future__ import annotations

import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MINIMUM_VERSION = (3, 14)
PREFERRED_VERSION = (ROOT / ".python-version").read_text(encoding="utf-8").strip()
RUNNING_VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"
ENVIRONMENT = ROOT / ".venv"
BIN = "Scripts" if os.name == "nt" else "bin"
PROGRAMS = ENVIRONMENT / BIN
PYTHON = str(PROGRAMS / "python")
EXTRAS = {"run": "", "test": "[test]", "lint": "[test,lint]", "benchmark": "[test,benchmark]"}
DEBIANS_PYTHON = sys.base_prefix == "/usr"  # its shared library is a package apart
TEST_TOOLS = ["chromium", "chromium-driver", "texlive-latex-base", "texlive-pictures", "graphviz"]


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def find_interpreter() -> str | None:
    """Return the executable of BNEDITOR_PYTHON or of the preferred version, if it starts."""
    if override := os.environ.get("BNEDITOR_PYTHON"):
        candidates = [[override]]
    elif RUNNING_VERSION == PREFERRED_VERSION:
        return sys.executable
    else:
        candidates = [[f"python{PREFERRED_VERSION}"], ["py", f"-{PREFERRED_VERSION}"]]
    for command in candidates:
        # A version manager's shim is on PATH even when its interpreter is not installed.
        if shutil.which(command[0]):
            probe = [*command, "-c", "import sys; print(sys.executable)"]
            result = subprocess.run(probe, cwd=ROOT, capture_output=True, text=True, check=False)
            if result.returncode == 0:
                return result.stdout.strip()
    if override:
        sys.exit(f"BNEDITOR_PYTHON is {override!r}, which is not a working Python interpreter.")
    return None


def select_interpreter() -> None:
    """Restart under the preferred interpreter, or exit if the running one is too old."""
    executable = find_interpreter()
    if executable and executable != sys.executable:
        sys.exit(subprocess.call([executable, __file__, *sys.argv[1:]]))
    if sys.version_info < MINIMUM_VERSION:
        sys.exit(
            f"bneditor needs Python {'.'.join(map(str, MINIMUM_VERSION))} or later. This is "
            f"Python {RUNNING_VERSION}, and python{PREFERRED_VERSION} is not on PATH. Install it "
            "from python.org or with your package manager."
        )


def check_build_tools() -> None:
    """Exit if clevercsv must be compiled for this interpreter and the tools for that are absent."""
    if RUNNING_VERSION == PREFERRED_VERSION:
        return
    reason = f"clevercsv has builds for Python {PREFERRED_VERSION} but not {RUNNING_VERSION}"
    missing = []
    compiler = os.environ.get("CC") or sysconfig.get_config_var("CC")  # None on Windows
    if compiler and not shutil.which(compiler.split()[0]):
        missing.append(f"a C compiler ({compiler.split()[0]})")
    if not Path(sysconfig.get_path("include"), "Python.h").is_file():
        missing.append("Python's C headers")
    if missing:
        sys.exit(f"{reason}. Install Python {PREFERRED_VERSION}, or {' and '.join(missing)}.")
    say(f"{reason}, so it will be compiled, which needs a C compiler.")


def missing_debian_packages(extra: Sequence[str]) -> list[str]:
    if not (shutil.which("apt-get") and shutil.which("dpkg-query")):
        return []
    wanted = (ROOT / "resources" / "debian-packages.txt").read_text(encoding="utf-8").split()
    wanted += extra
    if importlib.util.find_spec("ensurepip") is None:
        wanted.append(f"python3.{sys.version_info.minor}-venv")
    # A renamed package, such as libglib2.0-0t64, still provides its old name.
    listing = ["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package} ${Provides}\n"]
    lines = subprocess.run(listing, capture_output=True, text=True, check=True).stdout.splitlines()
    present = {
        w for line in lines if line.startswith("installed") for w in line.replace(",", " ").split()
    }
    return [package for package in wanted if package not in present]


def install_system_packages(extra: Sequence[str] = ()) -> None:
    if not (packages := missing_debian_packages(extra)):
        return
    install = ["apt-get", "install", "--yes", "--no-install-recommends", *packages]
    as_root = []
    if os.geteuid() != 0:
        as_root = ["sudo"]
        say(f"bneditor needs some system packages:\n  sudo {' '.join(install)}")
        if not (sys.stdin.isatty() and input("Run this now? [y/N] ").lower().startswith("y")):
            say("Going on without them.")
            return
    quiet = [*as_root, "env", "DEBIAN_FRONTEND=noninteractive"]
    # One unreachable source fails the update, though the packages may still be had.
    subprocess.run([*quiet, "apt-get", "update"], stdout=sys.stderr, check=False)
    subprocess.run([*quiet, *install], stdout=sys.stderr, check=True)
    importlib.invalidate_caches()


def install_project(extras: str) -> None:
    wanted = (ROOT / "pyproject.toml").read_bytes() + f"{extras}{ROOT}{sys.version}".encode()
    stamp = ENVIRONMENT / f"installed-{hashlib.sha256(wanted).hexdigest()[:16]}"
    if stamp.exists():
        return
    check_build_tools()
    install_system_packages(["libgomp1"] if extras else [])  # for pyAgrum, the tests' peer
    say(f"Installing bneditor and its libraries into {ENVIRONMENT}")
    configuration = ENVIRONMENT / "pyvenv.cfg"
    is_other_version = configuration.exists() and (
        f"version = {RUNNING_VERSION}." not in configuration.read_text(encoding="utf-8")
    )
    venv.create(ENVIRONMENT, clear=is_other_version, with_pip=True, symlinks=os.name != "nt")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".{extras}"]
    subprocess.run(pip, cwd=ROOT, stdout=sys.stderr, check=True)
    stamp.touch()


def run(*command: str | Path) -> None:
    subprocess.run(command, cwd=ROOT, check=True)


def install_wheel(*others: str) -> Path:
    """Build the wheel, and install it where nothing else is. Gives that environment's programs."""
    check_build_tools()
    install_system_packages()
    venv.create(home := ROOT / "build" / "environment", clear=True, with_pip=True)
    for old in ROOT.glob("dist/*.whl"):
        old.unlink()
    pip = (home / BIN / "python", "-m", "pip", "--quiet")
    run(*pip, "wheel", "--no-deps", "--wheel-dir", "dist", ".")
    run(*pip, "install", "--no-compile", *ROOT.glob("dist/*.whl"), *others)
    return home / BIN


def build_wheel() -> None:
    run(sys.executable, "packaging/check_install.py", install_wheel() / "bneditor")


def build_app() -> None:
    library = [f"libpython3.{sys.version_info.minor}"] if DEBIANS_PYTHON else []
    install_system_packages(["binutils", *library])
    programs = install_wheel("pyinstaller>=6.22.3", "pillow>=13.1")
    run(programs / "pyinstaller", "--noconfirm", "--log-level=WARN", "packaging/bneditor.spec")
    folder = ROOT / "dist" / "bneditor"
    if sys.platform == "linux":
        for name in (
            "packaging/add-to-menu.sh",
            "packaging/bneditor.desktop",
            "resources/icon.svg",
        ):
            shutil.copy(ROOT / name, folder)
    program = folder / ("bneditor-console" if os.name == "nt" else "bneditor")
    run(sys.executable, "packaging/check_install.py", program)


def commands(task: str, arguments: list[str]) -> list[list[str]]:
    if task == "lint":
        return [
            [PYTHON, "-m", "ruff", "check", "."],
            [PYTHON, "-m", "ruff", "format", "--check", "."],
            [PYTHON, "-m", "mypy"],
            [str(PROGRAMS / "lint-imports")],
        ]
    if task == "benchmark":
        return [[PYTHON, "-m", f"tests.benchmarks.{arguments[0]}", *arguments[1:]]]
    if task == "test":
        return [[PYTHON, "-m", "pytest", "--numprocesses=logical", "--maxprocesses=4", *arguments]]
    return [[PYTHON, "-m", "bneditor", *arguments]]


def main() -> None:
    select_interpreter()
    task, *arguments = sys.argv[1:] or [""]
    whole = {
        "tools": lambda: install_system_packages(TEST_TOOLS),
        "wheel": build_wheel,
        "app": build_app,
    }
    if task not in (*EXTRAS, *whole) or (task == "benchmark" and not arguments):
        sys.exit(__doc__)
    try:
        if task in whole:
            whole[task]()
            return
        install_project(EXTRAS[task])
    except (subprocess.CalledProcessError, OSError) as error:
        sys.exit(f"Set-up failed: {error}")
    for command in commands(task, arguments):
        # The editor keeps the caller's folder, where the files named to it are.
        if status := subprocess.call(command, cwd=None if task == "run" else ROOT):
            sys.exit(status)


if __name__ == "__main__":
    main()
