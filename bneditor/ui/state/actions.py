"""One registry of commands feeds the menus, toolbars, palette and shortcut sheet."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from bneditor.ui.kit.text import tooltip


@dataclass(frozen=True, slots=True)
class Command:
    id: str
    text: str
    run: Callable[[], object]
    keys: Sequence[str | QKeySequence.StandardKey] = ()
    enabled: Callable[[], object] | None = None
    checked: Callable[[], bool] | None = None
    on_canvas: bool = False  # plain letters and Delete must not fire while a table is typed in
    short: str = ""  # for a button
    tip: str = ""
    group: str = ""  # said before the text where no menu gives the context
    also: str = ""  # other words that the palette finds it by


class Actions:
    def __init__(self, window: QWidget, canvas: QWidget, prepare: Callable[[], None]) -> None:
        """`prepare` is called before any command runs."""
        self._prepare = prepare
        self._window = window
        self._canvas = canvas
        self._enabled: dict[str, bool] = {}
        self._entries: dict[str, tuple[Command, QAction]] = {}

    def __getitem__(self, command_id: str) -> QAction:
        return self._entries[command_id][1]

    def __iter__(self) -> Iterator[tuple[Command, QAction]]:
        return iter(self._entries.values())

    def add(self, command: Command) -> None:
        action = QAction(command.text, self._window, checkable=command.checked is not None)
        sequences = [
            sequence
            for key in command.keys
            for sequence in (
                [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
            )
        ]
        # A key listed twice would be ambiguous, and then fire nothing.
        action.setShortcuts(list({each.toString(): each for each in sequences}.values()))
        if command.short:
            action.setIconText(command.short)
        keys = f" ({shortcut_text(action)})" if sequences else ""
        action.setToolTip(tooltip(f"{command.tip or plain_text(action)}{keys}"))
        action.setStatusTip(command.tip)
        if command.on_canvas:
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        (self._canvas if command.on_canvas else self._window).addAction(action)
        action.triggered.connect(lambda: self._run(command))
        self._entries[command.id] = (command, action)

    def run(self, command_id: str) -> None:
        self.refresh(command_id)
        self[command_id].trigger()

    def _run(self, command: Command) -> None:
        self._prepare()
        command.run()
        self.refresh()

    def refresh(self, *only: str) -> None:
        """Enable and check the actions as their commands say: those named, or else all."""
        for command, action in map(self._entries.__getitem__, only or self._entries):
            if command.enabled and self._enabled.get(command.id) != (
                now := bool(command.enabled())
            ):
                self._enabled[command.id] = now
                action.setEnabled(now)
            if command.checked:
                action.setChecked(command.checked())


def plain_text(action: QAction) -> str:
    return action.text().replace("&", "").removesuffix("…")


def full_text(command: Command, action: QAction) -> str:
    return f"{command.group}: {plain_text(action)}" if command.group else plain_text(action)


def shortcut_text(action: QAction) -> str:
    return action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
