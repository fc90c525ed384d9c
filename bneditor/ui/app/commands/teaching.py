"""The commands of the Lesson and Share menus."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from bneditor.formats.files import WRITTEN
from bneditor.ui.app.gallery import Gallery
from bneditor.ui.figures.formats import FORMATS
from bneditor.ui.state.actions import Command

if TYPE_CHECKING:
    from bneditor.ui.app.window import Window


def lesson_commands(window: Window) -> Iterator[Command]:
    session, classroom, pane = window.session, window.classroom, window.classroom.pane

    def has_nodes() -> bool:
        return bool(session.model.network)

    def has_steps() -> bool:
        return bool(session.model.lesson or classroom.stage)

    def browse() -> None:
        Gallery(window, session.colors, window.filing.open_example).open()

    yield Command(
        "gallery", "&Gallery of Lessons and Examples…", browse, ["Ctrl+G"], short="Gallery"
    )
    yield Command(
        "present",
        "&Present",
        partial(classroom.present, True),
        ["F5"],
        has_nodes,
        tip="Show the lesson, or else this scene, on the full screen",
    )
    here = partial(classroom.present, False)
    yield Command("present_here", "Present from &Here", here, ["Shift+F5"], has_nodes)
    yield Command(
        "lesson",
        "Show &Lesson Pane",
        lambda: pane.set_shown(pane.isHidden()),
        ["Ctrl+5"],
        checked=lambda: not pane.isHidden(),
        short="Lesson",
        tip="Read or write the steps of this model's lesson",
    )
    yield Command("add_step", "&Add Step", pane.add, ["Ctrl+Shift+A"], has_nodes)
    yield Command(
        "insert_figure",
        "&Insert Number in Caption…",
        pane.form.offer_figures,
        ["Ctrl+I"],
        pane.form.isVisible,
    )
    for name, text, by, key in (("next", "&Next", 1, "PgDown"), ("back", "&Back", -1, "PgUp")):
        run = partial(classroom.advance, by)
        yield Command(f"turn:{name}", text, run, [key], has_steps, group="Lesson")
    yield Command("quiz", "Take a &Quiz…", window.sharing.take_quiz, ["F6"], has_nodes)


def sharing_commands(window: Window) -> Iterator[Command]:
    session, sharing = window.session, window.sharing
    drawn = partial(Command, enabled=lambda: session.model.network)
    yield drawn(
        "export:model",
        "Export for Another P&rogram…",
        sharing.export_model,
        also=" ".join(f"{suffix} {name}" for suffix, (_, name) in WRITTEN.items()),
    )
    yield drawn(
        "export:figure",
        "Export &Figure…",
        sharing.export_figure,
        ["Ctrl+Shift+E"],
        also=" ".join(kind.name for kind in FORMATS.values()),
    )
    yield Command(
        "export:part",
        "Export Se&lection as Figure…",
        partial(sharing.export_figure, True),
        enabled=lambda: session.selection.chosen.nodes,
    )
    yield drawn("export:page", "Export &Web Page…", sharing.export_page)
    yield Command(
        "export:slides",
        "Export Lesson as &Slides…",
        sharing.export_slides,
        enabled=lambda: session.model.network and session.model.lesson,
    )
    yield drawn("export:worksheet", "Export &Quiz Worksheet and Key…", sharing.export_worksheet)
    for suffix, kind in FORMATS.items():
        copy, keys = partial(sharing.copy_figure, suffix), ["Ctrl+Shift+C"] * (suffix == ".png")
        yield drawn(f"copy:{suffix}", f"Copy Figure as {kind.name}", copy, keys)
    yield drawn("copy_model", "Copy &Model as Text", sharing.copy_model)
    yield Command("open_pasted", "&Open from Clipboard", window.filing.open_pasted)
    for name, text, pasted in (
        ("file", "&Compare with File…", False),
        ("text", "Compare with Clip&board", True),
    ):
        yield drawn(f"compare:{name}", text, partial(sharing.compare, pasted))
