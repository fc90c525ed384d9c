"""No command replaces its input with less than it held."""

import warnings
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtWidgets import QFileDialog, QMessageBox

import bneditor
from bneditor.cli.main import main
from bneditor.ui.app.data.preview import PreviewForm
from tests.networks import K, binary

UTILITY_XDSL = """<?xml version="1.0"?>
<smile version="1.0" id="d"><nodes>
<cpt id="A"><state id="y"/><state id="n"/><probabilities>0.3 0.7</probabilities></cpt>
<utility id="U"><parents>A</parents><utilities>10 -5</utilities></utility>
</nodes></smile>"""


@pytest.fixture(autouse=True)
def input_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = binary(K)
    Path("d.xdsl").write_text(UTILITY_XDSL)
    Path("xdsl.json").write_text(UTILITY_XDSL)
    bneditor.save(model, "m.json")
    bneditor.save(bneditor.Builder().add("X", gaussian={"sd": 1}).build(), "x.json")
    bneditor.save(replace(model, data=bneditor.sample(model, 40)), "rows.json")
    bneditor.save_data(bneditor.sample(model, 40), "data.csv")
    for name in ("m.csv", "m.pdf", "m.bif", "sheet-key.pdf"):
        Path(name).write_bytes(Path("m.json").read_bytes())
    Path("hard.xdsl").hardlink_to("d.xdsl")
    Path("data-link.json").hardlink_to("data.csv")
    Path("sub").mkdir()


def read_files():
    return {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def assert_refused(command, capsys, cause="is the input file"):
    before = read_files()
    assert main(command.split()) == 1
    message = capsys.readouterr().err
    assert cause in message and "Choose another name" in message
    assert read_files() == before


@pytest.mark.parametrize(
    "command",
    [
        "convert d.xdsl d.xdsl",
        "convert d.xdsl sub/../d.xdsl",
        "convert d.xdsl hard.xdsl",
        "convert xdsl.json xdsl.json",
        "convert m.bif m.bif",
        "discretise x.json X x.json",
        "learn data.csv data-link.json",
        "learn rows.json rows.json",
        "learn data.csv m.json --structure m.json",
        "sample m.csv m.csv -n 5",
    ],
)
def test_a_command_refuses_to_replace_its_input(command, capsys):
    assert_refused(command, capsys)


def test_a_symbolic_link_is_the_same_file(capsys):
    try:
        Path("link.bif").symlink_to("m.json")
    except OSError:
        pytest.skip("symbolic links are not available")
    assert_refused("convert m.json link.bif", capsys)


def test_an_output_that_loses_nothing_may_replace_its_input():
    assert main(["convert", "rows.json", "rows.json"]) == 0
    assert bneditor.load("rows.json").data.rows == 40
    bneditor.save(bneditor.Builder().add("A").add("B", parents=["A"]).build(), "graph.json")
    Path("ab.csv").write_text("A,B\ntrue,true\ntrue,false\ntrue,true\nfalse,false\n")
    assert main(["learn", "ab.csv", "graph.json", "--structure", "graph.json"]) == 0
    assert bneditor.Engine(bneditor.load("graph.json")).query()["A"][0] == pytest.approx(0.75)


def test_the_api_refuses_to_replace_an_imported_file_or_its_data():
    before = read_files()
    with pytest.warns(bneditor.ConversionWarning):
        imported = bneditor.load("d.xdsl")
    with pytest.raises(bneditor.FileError, match=r"input file d\.xdsl"):
        bneditor.save(bneditor.change_kind(imported, "A", "chosen"), "d.xdsl")
    with pytest.raises(bneditor.FileError, match=r"input file data\.csv"):
        bneditor.save_data(bneditor.read_data("data.csv", leave_out="A"), "data.csv")
    assert read_files() == before


@pytest.mark.parametrize("name", ["own.json", "own.json.gz", "own.bif", "own.xdsl", "own.net"])
def test_the_api_saves_edits_over_a_file_that_it_wrote(name):
    with warnings.catch_warnings(action="ignore", category=bneditor.ConversionWarning):
        bneditor.save(binary(K), name)
        bneditor.save(replace(bneditor.load(name), title="Edited"), name)
        assert bneditor.load(name).title == "Edited"


@pytest.mark.parametrize(
    "command",
    [
        "render page.html page.html",
        "render m.pdf m.pdf",
        "render m.pdf m.pdf --quiz 2",
        "render m.pdf sheet.pdf --quiz 2 --key m.pdf",
        "render sheet-key.pdf sheet.pdf --quiz 2",
    ],
)
def test_rendering_refuses_to_replace_its_model(application, command, capsys):
    bneditor.render_page(bneditor.load("m.json"), "page.html")
    assert_refused(command, capsys)


def choose_existing_file(ui, name):
    ui.dialog(QFileDialog).setOption(QFileDialog.Option.DontConfirmOverwrite)
    ui.choose_file(Path(name).absolute())


@pytest.mark.parametrize(
    ("opened", "command", "output"),
    [
        ("d.xdsl", "export for another program", "d.xdsl"),
        ("d.xdsl", "export for another program", "hard.xdsl"),
        ("xdsl.json", "save as", "xdsl.json"),
    ],
)
def test_the_window_refuses_to_replace_an_imported_model(ui, opened, command, output):
    before = Path(output).read_bytes()
    ui.open(Path(opened))
    ui.answer("OK")
    ui.command(command)
    choose_existing_file(ui, output)
    assert "is the input file" in ui.dialog(QMessageBox).text()
    assert Path(output).read_bytes() == before


def test_the_window_refuses_to_replace_the_open_data_file(ui):
    before = Path("data.csv").read_bytes()
    ui.open(Path("m.json"))
    for open_form in (lambda: ui.open(Path("data.csv")), ui.window.sources.edit_columns):
        open_form()
        ui.dialog(PreviewForm).go.click()
        ui.settle()
        ui.window.sources.export()
        choose_existing_file(ui, "data.csv")
        assert "is the input file data.csv" in ui.answer("OK")
    assert Path("data.csv").read_bytes() == before
