"""Keyboard stops, check marks, and users' names that equal the product's own words."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QTreeWidget, QTreeWidgetItem

import bneditor
from bneditor import Builder
from bneditor.bundled import LESSONS
from bneditor.teaching.catalogue import TOPICS
from bneditor.ui.kit.theme import DARK, LIGHT, apply_colors
from tests.driver import SHIFT
from tests.painted_text import capture_widget


def assert_down_reaches_every_stop(sheet):
    expected = [piece for piece, _ in sheet.placed() if piece.click]
    visited = []
    sheet.setFocus()
    for _ in expected:
        QTest.keyClick(sheet, Qt.Key.Key_Up)
    connection = sheet.pointed.connect(lambda piece: visited.append(piece))
    for key in [Qt.Key.Key_Up] + [Qt.Key.Key_Down] * (len(expected) - 1):
        QTest.keyClick(sheet, key)
    sheet.disconnect(connection)
    assert visited == expected or not expected
    return len(expected)


def test_down_reaches_every_stop_of_every_topic_and_tab(asia):
    asia.click(asia.state("Short of breath", "yes"))
    asia.click(asia.name("Tuberculosis"))
    assert assert_down_reaches_every_stop(asia.sheet) > 20
    asia.keys("Ctrl+4")
    asia.click(asia.name("Bronchitis"), SHIFT)
    stop_counts = {}
    for topic in TOPICS:
        asia.window.panel.explain.show_topic(topic)
        asia.settle()
        stop_counts[topic] = assert_down_reaches_every_stop(asia.sheet)
    assert stop_counts["factorisation"] > 80
    asia.show(bneditor.load(LESSONS["Seaside and hips"]))
    asia.keys("Ctrl+6")
    assert assert_down_reaches_every_stop(asia.sheet) > 3


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ({"parents": ["Cause"]}, "The row for Cause = true sums to"),
        ({"noisy": {"causes": {"Cause": {"true": [0.2, 0.3, 0.5]}}}}, "The row for Cause = true s"),
    ],
)
def test_a_parent_named_cause_keeps_its_name_in_the_draft_notice(ui, spec, expected):
    builder = Builder().add("Cause", position=(0, 0))
    ui.show(builder.add("Effect", ["a", "b", "c"], **spec, position=(0, 200)).build())
    ui.double_click(ui.name("Effect"))
    ui.type(".9\n.9\n.9\n")
    notice = " ".join(painted.text for painted in capture_widget(ui.window.panel.table.notice))
    assert notice.startswith(expected)


def test_a_state_name_in_a_tag_is_not_taken_for_a_blocked_path(ui):
    states = ["road: roadblocks", "free"]
    ui.show(Builder().add("Route", states, table=[[0.9, 0.1]], position=(0, 0)).build())
    ui.command("explain most probable")
    stage = ui.present()
    tag = capture_widget(stage.canvas)[-1].text
    assert tag.startswith("road: ")


def build_check_controls():
    """Return a ticked check box, list item and tree item, each without text."""
    box, items, tree = QCheckBox(checked=True), QListWidget(), QTreeWidget(headerHidden=True)
    QListWidgetItem(items).setCheckState(Qt.CheckState.Checked)
    QTreeWidgetItem(tree).setCheckState(0, Qt.CheckState.Checked)
    return box, items, tree


@pytest.mark.parametrize("colors", [LIGHT, DARK], ids=["light", "dark"])
def test_a_ticked_box_is_a_tick_on_the_panel_colour(application, colors):
    apply_colors(application, colors)
    for widget in build_check_controls():
        widget.resize(80, 24)
        image = widget.grab().toImage()
        lightness = [image.pixelColor(x, y).lightness() for x in range(80) for y in range(24)]
        ink_area = sum(abs(value - colors.panel.lightness()) > 100 for value in lightness)
        assert 8 < ink_area < 90, type(widget)  # a filled square covers 144 pixels
