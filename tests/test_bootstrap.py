"""The set-up script's choice of interpreter."""

import importlib.util
import os
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).resolve().parents[1] / "packaging" / "bootstrap.py"
pytestmark = pytest.mark.skipif(os.name == "nt", reason="The fake interpreters are shell scripts")


@pytest.fixture
def bootstrap(monkeypatch, tmp_path):
    specification = importlib.util.spec_from_file_location("bootstrap", SCRIPT)
    module = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("BNEDITOR_PYTHON", raising=False)
    module.RUNNING_VERSION = "3.99"
    return module


def write_interpreter(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


def test_preferred_interpreter_is_found_and_a_broken_shim_is_skipped(bootstrap, tmp_path):
    assert bootstrap.find_interpreter() is None
    write_interpreter(tmp_path / f"python{bootstrap.PREFERRED_VERSION}", "exit 127")
    assert bootstrap.find_interpreter() is None
    write_interpreter(tmp_path / f"python{bootstrap.PREFERRED_VERSION}", "echo /real/python")
    assert bootstrap.find_interpreter() == "/real/python"


def test_old_interpreter_names_the_required_version(bootstrap):
    bootstrap.MINIMUM_VERSION = (4, 0)
    with pytest.raises(SystemExit, match=r"needs Python 4\.0 or later.*is not on PATH"):
        bootstrap.select_interpreter()


def test_newer_interpreter_names_the_missing_compiler(bootstrap, monkeypatch):
    monkeypatch.setenv("CC", "absent-cc -O2")
    with pytest.raises(SystemExit, match=r"not 3\.99.*a C compiler \(absent-cc\)"):
        bootstrap.check_build_tools()


def test_script_restarts_under_the_selected_interpreter(tmp_path):
    fake = tmp_path / "python"
    write_interpreter(fake, f'if [ "$1" = -c ]; then echo {fake}; else echo "$2 $3"; exit 7; fi')
    result = subprocess.run(
        [sys.executable, SCRIPT, "run", "model.json"],
        env=os.environ | {"BNEDITOR_PYTHON": str(fake)},
        capture_output=True,
        text=True,
    )
    assert (result.returncode, result.stdout) == (7, "run model.json\n")
