"""What the groups of commands share."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

from bneditor.model.dag import NodeId
from bneditor.ui.state.actions import Command
from bneditor.ui.state.preferences import Switch

if TYPE_CHECKING:
    from bneditor.ui.app.window import Window

Key = QKeySequence.StandardKey


OnCanvas = partial(Command, on_canvas=True)


def on_subject(window: Window, run: Callable[[NodeId], object]) -> Callable[[], None]:
    def command() -> None:
        if (node := window.session.selection.subject) is not None:
            run(node)

    return command


def subject_check(window: Window) -> Callable[[], bool]:
    return lambda: window.session.selection.subject is not None


def switch_command(window: Window, switch: Switch, text: str, group: str = "") -> Command:
    preferences = window.session.preferences

    toggle = partial(preferences.toggle, switch)
    return Command(
        switch.value, text, toggle, checked=partial(preferences.is_on, switch), group=group
    )
