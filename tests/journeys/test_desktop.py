"""What any desktop program is expected to do."""

import configparser
import os
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, QUrl
from PySide6.QtGui import QImage, QKeySequence
from PySide6.QtWidgets import QMenu, QSplitter, QToolButton

import bneditor
from bneditor.bundled import MANUAL_PAGES
from bneditor.cli.main import main
from bneditor.ui.app.help import Help
from bneditor.ui.app.window import Window
from bneditor.ui.state.preferences import Theme
from tests.driver import SHIFT, scratch_preferences, wait_until
from tests.networks import K, binary

ROOT = Path(__file__).parents[2]


def test_the_version_is_the_changelogs_latest(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    latest = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8").split("\n## ")[1].split()[0]
    assert capsys.readouterr().out == f"bneditor {latest}\n" and bneditor.__version__ == latest


@pytest.mark.skipif(sys.platform != "linux", reason="desktop entries are Linux's")
def test_the_menu_entry_names_the_program_and_has_its_icon(tmp_path):
    (program := tmp_path / "my $tools 100%").touch()
    environment = os.environ | {"XDG_DATA_HOME": str(tmp_path)}
    subprocess.run([ROOT / "packaging" / "add-to-menu.sh", program], env=environment, check=True)
    (file := configparser.RawConfigParser()).read(tmp_path / "applications" / "bneditor.desktop")
    entry = file["Desktop Entry"]
    assert entry["Exec"] == rf'"{tmp_path}/my \\$tools 100%%" %f'
    assert (tmp_path / "icons/hicolor/scalable/apps" / f"{entry['Icon']}.svg").is_file()


def test_every_menu_entry_has_a_letter_of_its_own(ui):
    bar = ui.window.menuBar()
    for menu in (bar, *bar.findChildren(QMenu)):
        texts = [each.text() for each in menu.actions() if not each.isSeparator()]
        letters = Counter(QKeySequence.mnemonic(text).toString() for text in texts)
        assert set(letters.values()) <= {1} and "" not in letters, texts


def test_help_is_a_key_away_and_its_links_lead_on(asia):
    asia.keys("F1")
    help_window = asia.window.findChild(Help)
    text = help_window.page.toPlainText()
    assert "Reverse Arrow" in text and "Ctrl+K" in text
    help_window.close()
    asia.activate()
    asia.keys("Ctrl+6", "Shift+F1")
    assert help_window.page.toPlainText().startswith("Data\n")
    help_window.page.anchorClicked.emit(QUrl("reasoning.md#estimates"))
    assert help_window.page.textCursor().block().text() == "Estimates"
    wait_until(help_window.isActiveWindow)
    asia.keys("Ctrl+F")
    asia.type("whisker")
    assert help_window.page.textCursor().selectedText() == "whisker"
    assert {page.stem for page in (ROOT / "docs").glob("*.md")} == MANUAL_PAGES.keys()


def test_size_panel_and_settings_are_as_they_were_left(ui, tmp_path):
    ui.window.resize(760, 600)  # within the test's small screen
    [splitter] = [s for s in ui.window.findChildren(QSplitter) if s.indexOf(ui.window.panel) > 0]
    handle = ui.on(splitter.handle(1))
    ui.drag(handle, handle + QPoint(40, 0))
    ui.command("theme dark")
    width = ui.window.panel.width()
    ui.keys("Ctrl+W")
    (window := Window(preferences := scratch_preferences(tmp_path))).show()
    assert window.size().toTuple() == (760, 600) and window.panel.width() == width
    assert preferences.theme is Theme.DARK


def test_present_stays_in_sight_in_a_narrow_window(asia):
    def shown():
        return {b.text() for b in asia.window.findChildren(QToolButton) if b.isVisible()}

    asia.window.resize(1024, 700)
    wait_until(lambda: "Find" not in shown(), 5)
    assert {"Present", "Lesson", "Share ▾"} <= shown()
    asia.window.resize(1280, 700)
    wait_until(lambda: "Find" in shown(), 5)


def test_a_name_with_a_dot_gets_its_suffix_and_overwrites_nothing_unasked(asia, tmp_path):
    asia.keys("Ctrl+S")
    asia.choose_file(tmp_path / "hw v1.2 Ann")
    assert len(bneditor.load(tmp_path / "hw v1.2 Ann.json").names) == 8
    asia.keys("Ctrl+Shift+S")
    asia.choose_file(tmp_path / "hw v1.2 Ann")
    assert "exists already" in asia.answer("Cancel")


def test_a_node_is_found_by_its_identifier(ui):
    model = binary(K)
    named = replace(model.network.named("B"), identifier="vh_amn")
    ui.show(replace(model, network=model.network.replacing([named])))
    ui.keys("Ctrl+F")
    ui.type("VH_\n")
    assert ui.session.selection.focus == named.id


def test_a_selection_is_exported_at_its_true_size(asia, tmp_path):
    asia.click(asia.name("Smoker"))
    asia.click(asia.name("Lung cancer"), SHIFT)
    for command, name in (("export figure", "all.png"), ("export selection", "part.png")):
        asia.command(command)
        asia.choose_file(tmp_path / name)
    whole, part = (QImage(str(tmp_path / name)) for name in ("all.png", "part.png"))
    assert 0 < part.height() < 0.7 * whole.height() and part.physicalDpiX() == 192
