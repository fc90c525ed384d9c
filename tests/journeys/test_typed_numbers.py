"""Typed numbers survive saving, copying, edits and a crash."""

import json

import pytest
from PySide6.QtWidgets import QApplication

import bneditor
from bneditor.editing import arrows, states
from tests.painted_text import capture_widget, group_rows

DRAFT_ROWS = {0: (0.5, 0.6)}


def type_draft(ui, name="A"):
    ui.double_click(ui.name(name))
    ui.type("0.5\n0.6\n")


def assert_draft_is_shown(ui, name="A"):
    ui.double_click(ui.name(name))
    painted = [text for row in group_rows(capture_widget(ui.grid)) for text in row]
    assert {"0.5", "0.6", "draft"} <= set(painted)


def test_a_saved_draft_reopens_as_a_draft_that_inference_ignores(ui, saved, open_window):
    prior = bneditor.Engine(ui.model).query()["A"]
    type_draft(ui)
    assert ui.window.isWindowModified()
    ui.keys("Ctrl+S")
    assert not ui.window.isWindowModified()
    ui.keys("Ctrl+W")
    reopened = open_window()
    reopened.open(saved)
    assert not reopened.window.isWindowModified()
    assert reopened.session.beliefs.result["A"] == pytest.approx(prior)
    assert_draft_is_shown(reopened)
    reopened.click(reopened.button("Discard drafts"))
    reopened.keys("Ctrl+S")
    assert not bneditor.load(saved).drafts


@pytest.mark.parametrize("key", ["Ctrl+S", "Ctrl+W", "Ctrl+Q"])
@pytest.mark.parametrize("text", ["0.5\n0.6", "0.35"])
def test_a_number_that_is_still_being_typed_is_saved(ui, saved, key, text):
    ui.double_click(ui.name("A"))
    ui.type(text)
    ui.keys(key)
    if key != "Ctrl+S":
        ui.answer("Save")
    [node] = [node for node in json.loads(saved.read_text())["nodes"] if node["name"] == "A"]
    if text == "0.35":
        assert node["table"] == [[0.35, 0.65]]
    else:
        assert node["drafts"] == [{"row": 1, "values": [0.5, 0.6]}]


@pytest.mark.parametrize("paste", ["Ctrl+V", "command"])
def test_copied_text_holds_drafts(ui, saved, open_window, paste):
    type_draft(ui)
    ui.command("copy model as text")
    other = open_window()
    other.keys(paste) if paste == "Ctrl+V" else other.command("open from clipboard")
    assert_draft_is_shown(other)


def test_cut_and_paste_holds_drafts(ui, saved):
    type_draft(ui)
    ui.keys("Ctrl+1", "Ctrl+A", "Ctrl+X")
    assert not ui.model.names
    ui.keys("Ctrl+V")
    assert ui.model.drafts.rows == {ui.id("A"): DRAFT_ROWS}


def test_a_draft_stays_through_edits_that_keep_its_row(ui, saved):
    type_draft(ui)
    ui.keys("Ctrl+1", "N", "Return")
    new_arrow = (ui.id("Node 1"), ui.id("A"))
    ui.session.edit("Draw Arrow", lambda model: arrows.add_arrow(model, new_arrow))
    ui.session.edit("Move State", lambda model: states.move_state(model, ui.id("A"), 0, 1))
    assert ui.session.document.revision.drafts == {ui.id("A"): {0: (0.6, 0.5), 1: (0.6, 0.5)}}
    assert not any("Draft rows" in message for message in ui.messages)
    ui.session.edit("Remove State", lambda model: states.remove_state(model, new_arrow[0], 0))
    assert "Draft rows of A" in ui.messages[-1]


def test_a_recovery_copy_of_the_released_version_is_restored_with_its_drafts(ui):
    label = {"name": "old.json", "path": None, "drafts": {"A": {"0": [0.5, 0.6]}}}
    model = {"format": "bneditor", "version": 1, "nodes": [{"name": "A", "table": [[0.1, 0.9]]}]}
    copy = ui.session.preferences.folder / "unsaved" / "20260101-000000-00000000.unsaved"
    copy.parent.mkdir(parents=True)
    copy.write_text(f"{json.dumps(label)}\n{json.dumps(model)}")
    ui.window.restoring.offer()
    ui.answer("Restore")
    assert QApplication.activeModalWidget() is None
    assert_draft_is_shown(ui)
