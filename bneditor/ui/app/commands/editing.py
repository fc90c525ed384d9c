"""The commands of the File and Edit menus."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from bneditor.bundled import EXAMPLES, LESSONS
from bneditor.ui.app.commands.common import Key, OnCanvas
from bneditor.ui.state.actions import Command

if TYPE_CHECKING:
    from bneditor.ui.app.window import Window


def files_commands(window: Window) -> Iterator[Command]:
    filing, document = window.filing, window.session.document
    yield Command("new", "&New", filing.new, [Key.New])
    yield Command("new_window", "New &Window", window.open_another, ["Ctrl+Shift+N"])
    yield Command("open", "&Open…", filing.choose_and_open, [Key.Open])
    for group, titles in (("Example", EXAMPLES), ("Lesson", LESSONS)):
        for title in titles:
            yield Command(
                f"example:{title}", title, partial(filing.open_example, title), group=group
            )
    yield Command("save", "&Save", filing.save, [Key.Save])
    yield Command("save_as", "Save &As…", filing.save_as, ["Ctrl+Shift+S"])
    yield Command(
        "reload", "Re&load from Disk", filing.reload, enabled=lambda: document.origin.path
    )
    yield Command(
        "reopen_with_encoding",
        "Reopen with Enco&ding…",
        filing.choose_encoding,
        enabled=lambda: document.origin.path and not document.origin.is_native,
        tip="Read another program's file again, if its names look garbled",
    )
    yield Command("restore", "Restore &Unsaved Work…", partial(window.restoring.offer, True))
    yield Command(
        "properties",
        "&Title, Author and Description",
        window.panel.edit_properties,
        also="properties",
    )
    yield Command("close", "&Close Window", window.close, ["Ctrl+W"])
    yield Command("quit", "&Quit", window.quit, ["Ctrl+Q"])


def editing_commands(window: Window) -> Iterator[Command]:
    session, operations, clipboard = window.session, window.operations, window.clipboard
    history, selection = session.document.history, session.selection

    def movable() -> bool:
        return bool(selection.chosen.nodes or selection.chosen.notes)

    def cut() -> None:
        clipboard.copy(lambda copied: operations.delete("Cut", copied))

    def cuttable() -> bool:
        return movable() or hasattr(window.focusWidget(), "copy")

    def where_typing(method: str, on_canvas: Callable[[], None]) -> Callable[[], None]:
        """From a menu, these act on the table or field that has the keyboard, if one has."""
        return lambda: getattr(window.focusWidget(), method, on_canvas)()

    runner = window.session.edit_runner

    def can_undo() -> bool:
        return history.canUndo() or runner.slot.busy

    yield Command("undo", "&Undo", runner.undo_edit, [Key.Undo], can_undo, short="Undo")
    redo_keys = ["Ctrl+Shift+Z", "Ctrl+Y"]
    yield Command("redo", "&Redo", history.redo, redo_keys, history.canRedo, short="Redo")
    yield OnCanvas("cut", "Cu&t", where_typing("cut", cut), [Key.Cut], cuttable)
    yield OnCanvas("copy", "&Copy", where_typing("copy", clipboard.copy), [Key.Copy], cuttable)
    yield OnCanvas("paste", "&Paste", where_typing("paste", clipboard.paste), [Key.Paste])
    yield OnCanvas("duplicate", "Dup&licate", clipboard.duplicate, ["Ctrl+D"], movable)
    delete_keys = ["Del", "Backspace"]
    yield OnCanvas(
        "delete", "&Delete", operations.delete, delete_keys, lambda: selection.chosen.size
    )
    yield OnCanvas(
        "select_all",
        "Select &All",
        where_typing("selectAll", operations.select_all),
        [Key.SelectAll],
    )
    yield OnCanvas("escape", "Clear &Selection and Focus", operations.escape, ["Esc"])
    yield Command("find", "&Find Node…", window.pickers.node, [Key.Find], short="Find")
    yield Command(
        "commands", "All Co&mmands…", window.pickers.command, ["Ctrl+K"], short="Commands"
    )
