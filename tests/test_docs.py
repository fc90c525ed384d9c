"""The examples in the documentation run, and print what their comments say."""

import re
import shlex
from pathlib import Path

import pytest

import bneditor
from bneditor.cli.main import main
from tests.networks import read_model

ROOT = Path(__file__).parents[1]
PAGES = [str(path.relative_to(ROOT)) for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.S)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")])
def test_python_examples(page, capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    [code] = blocks(page, "python")
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^print.*  # (.*)", code, re.M)


def test_the_example_file():
    text, kinds = blocks("docs/files.md", "json")
    fever = 1 - 0.99 * (1 - 0.2 * 0.4) * (1 - 0.1 * 0.8)
    assert bneditor.Engine(read_model(kinds.encode())).query()["Reading"].mean == pytest.approx(
        37 + 2 * fever
    )
    result = bneditor.Engine(read_model(text.encode())).query({"Rain": "yes", "Hose": "off"})
    assert result["Wet grass"][0] == pytest.approx(0.6)


def test_command_line_examples(capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    sessions = "".join(block for page in PAGES for block in blocks(page, "console"))
    shown = re.findall(r"^\$ bneditor (.*)\n([^$]*)", sessions, re.M)
    assert shown
    for command, output in shown:
        assert main(shlex.split(command)) == 0
        assert capsys.readouterr().out.split() == output.split()
    [query] = re.findall(r"bootstrap.py run (query .*)", (ROOT / "README.md").read_text("utf-8"))
    assert main(shlex.split(query)) == 0 and "0.0104" in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES)
def test_every_link_and_picture_leads_somewhere(page):
    text = (ROOT / page).read_text(encoding="utf-8")
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text):
        target = (ROOT / page).parent / file if file else ROOT / page
        assert target.is_file(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [each.lower().replace(" ", "-") for each in headings], (file, anchor)
