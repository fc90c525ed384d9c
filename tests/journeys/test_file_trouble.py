"""Full disks, and other programs and windows at the same file."""

import contextlib
import errno
import os
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import pytest

import bneditor
from tests.driver import wait_until
from tests.networks import K, binary

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's user ids")


def banner(ui, words):
    wait_until(lambda: ui.window.banner.isVisible() and words in ui.window.banner.text.text(), 10)


def change_outside(path, title="Theirs"):
    bneditor.save(replace(bneditor.load(path), title=title), path)


@contextlib.contextmanager
def full_disk(monkeypatch):
    def refuse(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", refuse)
        yield


def test_a_full_disk_is_named_and_another_place_is_offered(ui, saved, monkeypatch, tmp_path):
    before = saved.read_bytes()
    with full_disk(monkeypatch):
        ui.click(ui.state("A", "T"))
        banner(ui, "Autosave is not working, so save often. The disk is full.")
        ui.keys("Ctrl+S")
    assert "The disk is full" in ui.answer("Save As…")
    assert saved.read_bytes() == before and not list(tmp_path.glob(".*"))
    ui.choose_file(tmp_path / "elsewhere.json")
    assert bneditor.load(tmp_path / "elsewhere.json").findings == {"A": "T"}
    assert not ui.window.banner.isVisible()


@contextlib.contextmanager
def without_privileges():
    """Root may write anywhere."""
    if is_root := os.geteuid() == 0:
        os.setresuid(65534, 65534, 0)
    try:
        yield
    finally:
        if is_root:
            os.setresuid(0, 0, 0)


@on_linux
@pytest.mark.parametrize(
    ("modes", "cause"), [((0o555, 0o666), "folder is read-only"), ((0o777, 0o444), "file is read-")]
)
def test_a_read_only_place_is_named(modes, cause):
    with tempfile.TemporaryDirectory() as folder:
        bneditor.save(binary(K), path := Path(folder, "k.json"))
        path.chmod(modes[1])
        path.parent.chmod(modes[0])
        with pytest.raises(bneditor.FileError, match=cause), without_privileges():
            bneditor.save(bneditor.Model(), path)
        assert bneditor.load(path) == binary(K) and [*path.parent.iterdir()] == [path]


def test_a_file_changed_outside_is_announced_and_can_be_reloaded(ui, saved):
    change_outside(saved)
    banner(ui, "k.json was changed")
    assert ui.model.title == ""
    ui.click(ui.button("&Reload"))
    assert ui.model.title == "Theirs"
    assert not ui.window.banner.isVisible() and not ui.window.isWindowModified()
    change_outside(saved, "Again")  # the file that was watched has been replaced
    banner(ui, "k.json was changed")


def test_a_file_that_is_only_touched_raises_no_alarm(ui, saved):
    saved.write_bytes(saved.read_bytes())
    ui.click(ui.state("A", "T"))
    ui.keys("Ctrl+S")
    assert bneditor.load(saved).findings == {"A": "T"}


def test_saving_over_a_changed_file_asks_first(ui, saved, tmp_path):
    ui.click(ui.state("A", "T"))
    change_outside(saved)
    ui.keys("Ctrl+S")
    assert "changed by another program" in ui.answer("Cancel")
    ui.keys("Ctrl+S")
    ui.answer("Save As…")
    ui.choose_file(tmp_path / "mine.json")
    assert (bneditor.load(saved).title, bneditor.load(saved).findings) == ("Theirs", {})
    assert bneditor.load(tmp_path / "mine.json").findings == {"A": "T"}


def test_opening_the_changed_file_asks_about_the_version_that_is_only_here(ui, saved):
    change_outside(saved)
    ui.open(saved)
    assert "only copy" in ui.answer("Cancel") and ui.model.title == ""


def test_the_banner_follows_a_file_that_goes_comes_back_and_changes_again(ui, saved):
    saved.unlink()
    banner(ui, "deleted")
    bneditor.save(binary("Z=.5"), saved)
    banner(ui, "changed")
    ui.click(ui.button("Dis&miss"))
    assert not ui.window.banner.isVisible()
    change_outside(saved)
    banner(ui, "changed")


def test_a_disk_without_permissions_can_be_saved_to(saved, monkeypatch):
    monkeypatch.setattr(os, "chmod", Mock(side_effect=OSError(errno.EOPNOTSUPP, "no")))
    change_outside(saved)
    assert bneditor.load(saved).title == "Theirs"


def test_reloading_asks_before_it_drops_edits(ui, saved):
    ui.click(ui.state("A", "T"))
    change_outside(saved)
    ui.command("reload")
    ui.answer("Cancel")
    assert ui.model.findings == {"A": "T"}


def test_the_only_copy_of_a_removed_file_is_not_closed_unasked(ui, saved):
    saved.unlink()
    ui.keys("Ctrl+W")
    assert "moved or deleted" in ui.answer("Cancel")
    banner(ui, "k.json was moved or deleted")
    ui.keys("Ctrl+S")
    assert bneditor.load(saved).network == binary(K).network and not ui.window.banner.isVisible()


def test_two_windows_on_one_file(ui, saved, open_window):
    ui.click(ui.state("A", "T"))
    other = open_window()
    other.open(saved)
    banner(other, "also open in another window")
    other.click(other.state("B", "T"))
    other.keys("Ctrl+S")
    ui.activate()
    banner(ui, "k.json was changed")
    ui.keys("Ctrl+S")
    assert bneditor.load(saved).findings == {"B": "T"}
    ui.answer("Replace")
    assert bneditor.load(saved).findings == {"A": "T"}
    other.activate()
    other.keys("Ctrl+W")
    assert "only copy" in other.answer("Cancel")
