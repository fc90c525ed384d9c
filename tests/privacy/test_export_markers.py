"""No kind of export holds a marker from an unshown column, or the findings of a case."""

import io
from dataclasses import replace

import pytest
from pypdf import PdfReader
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QMessageBox

import bneditor
from bneditor.cli.main import main
from bneditor.formats.files import WRITTEN
from bneditor.rendering import FIGURE_SUFFIXES
from bneditor.ui.figures import devices
from bneditor.ui.figures.formats import FORMATS
from tests.driver import LEFT
from tests.patients import (
    CASE_AGE,
    MARKERS,
    find_markers,
)

pytestmark = [
    pytest.mark.usefixtures("application"),
    pytest.mark.filterwarnings("ignore::bneditor.ConversionWarning"),
]
# The names of the files that each command of the window asks for.
FILE_COMMANDS = {
    "export:model": [[f"model{suffix}"] for suffix in WRITTEN],
    "export:figure": [[f"figure{suffix}"] for suffix in FORMATS],
    "export:part": [["part.svg"]],
    "export:page": [["page.html"]],
    "export:slides": [["slides.pdf"]],
    "export:worksheet": [["worksheet.pdf", "key.pdf"]],
}


@pytest.fixture
def lesson(lesson):
    """Its file holds the rows, which is the harder case for every export."""
    return replace(lesson, data=lesson.data.include())


def read_clipboard():
    data = QApplication.clipboard().mimeData()
    if data.hasImage():
        return devices.png(QApplication.clipboard().image())
    return b"".join(data.data(media_type).data() for media_type in data.formats())


def run_export(ui, command_id, paths=()):
    QApplication.clipboard().clear()
    ui.window.commands.run(command_id)
    if command_id == "export:worksheet":
        form = ui.dialog(QDialog)
        form.seed.setValue(1)
        QTest.mouseClick(form.go, LEFT)
    for path in paths:
        ui.choose_file(path)
    ui.settle()
    if isinstance(box := QApplication.activeModalWidget(), QMessageBox):
        box.accept()
        ui._back_from_dialog()
    return {path.name: path.read_bytes() for path in paths} or {command_id: read_clipboard()}


def export_everything(ui, directory):
    """Run every command that exports or copies, and return the bytes that each produced."""
    directory.mkdir()
    ui.canvas.setFocus()
    ui.keys("Ctrl+A")
    exports = {}
    for command, _ in [*ui.window.commands]:
        if command.id.startswith("export"):
            for names in FILE_COMMANDS[command.id]:
                exports |= run_export(ui, command.id, [directory / name for name in names])
        elif command.id.startswith("copy"):
            exports |= run_export(ui, command.id)
    assert exports.keys() >= {"copy", "copy_model", *(f"copy:{suffix}" for suffix in FORMATS)}
    assert all(exports.values())
    return exports


def find_leaks(exports):
    return {name: markers for name, data in exports.items() if (markers := find_markers(data))}


def remove_timestamps(content):
    if not content.startswith(b"%PDF"):
        return content
    return [page.get_contents().get_data() for page in PdfReader(io.BytesIO(content)).pages]


def test_no_export_of_the_window_depends_on_a_case_or_holds_a_marker(ui, lesson, tmp_path):
    ui.show(lesson)
    expected = export_everything(ui, tmp_path / "before")
    ui.keys("]", "]", "[")
    assert ui.model.findings["Age"] == CASE_AGE
    actual = export_everything(ui, tmp_path / "after")
    assert find_leaks(expected) == find_leaks(actual) == {}
    # Equal pixels and text also rule out the case's posteriors and ticks.
    for name, content in actual.items():
        assert remove_timestamps(content) == remove_timestamps(expected[name]), name


def test_the_search_finds_a_case_that_was_included(ui, lesson, tmp_path):
    ui.show(lesson)
    ui.keys("]")
    ui.command("include case")
    exports = run_export(ui, "copy_model") | run_export(ui, "export:page", [tmp_path / "page.html"])
    for suffix in FORMATS.keys() - {".png"}:
        exports |= run_export(ui, f"copy:{suffix}")
    assert find_leaks(exports) == {name: {str(CASE_AGE)} for name in exports}


def test_the_search_finds_rows_in_a_page_that_is_not_redacted(lesson, tmp_path, monkeypatch):
    monkeypatch.setattr("bneditor.ui.figures.page.prepare_for_page", lambda model, _: model)
    bneditor.render_page(lesson, tmp_path / "page.html")
    assert find_markers((tmp_path / "page.html").read_bytes()) == set(MARKERS)


def test_the_search_reads_pdf_metadata(lesson, tmp_path):
    bneditor.render_slides(replace(lesson, author="zqxstate"), tmp_path / "slides.pdf")
    assert find_markers((tmp_path / "slides.pdf").read_bytes()) == {"zqxstate"}


def test_no_export_of_the_api_holds_a_marker(lesson, tmp_path):
    (directory := tmp_path / "exports").mkdir()
    for suffix in WRITTEN:
        bneditor.save(lesson, directory / f"model{suffix}")
    for suffix in FIGURE_SUFFIXES:
        bneditor.render(lesson, directory / f"figure{suffix}", step=1)
    bneditor.render_page(lesson, directory / "page.html")
    bneditor.render_slides(lesson, directory / "slides.pdf")
    quiz = bneditor.quiz(lesson, 2)
    bneditor.render_worksheet(quiz, directory / "worksheet.pdf", directory / "key.pdf")
    bneditor.save(quiz.model, directory / "quiz.json.gz")
    graph = bneditor.to_networkx(lesson)
    exports = {path.name: path.read_bytes() for path in directory.iterdir()}
    exports["networkx"] = repr([graph.graph, graph.nodes(data=True)]).encode()
    assert find_leaks(exports) == {}


def test_no_export_of_the_command_line_holds_a_marker(lesson, tmp_path, capsys):
    (directory := tmp_path / "exports").mkdir()
    bneditor.save(lesson, source := tmp_path / "model.json")
    assert find_markers(source.read_bytes()) == set(MARKERS)
    commands = [
        *(["convert", directory / f"model{suffix}"] for suffix in WRITTEN),
        *(["render", directory / f"figure{suffix}", "--step", 1] for suffix in FIGURE_SUFFIXES),
        ["render", directory / "page.html"],
        ["render", directory / "slides.pdf", "--slides"],
        ["render", directory / "worksheet.pdf", "--quiz", 2],
        ["sample", directory / "sample.csv", "-n", 20],
        ["info", "--json"],
        ["quiz", "--json"],
    ]
    for command, *arguments in commands:
        assert main([command, str(source), *map(str, arguments)]) == 0
    output = capsys.readouterr().out
    exports = {path.name: path.read_bytes() for path in directory.iterdir()}
    assert find_leaks(exports | {"output": output.encode()}) == {}
    assert '"nodes"' in output and '"counts"' not in output
