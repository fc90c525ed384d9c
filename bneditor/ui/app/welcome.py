"""What an empty canvas shows."""

import itertools
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QPushButton, QWidget

from bneditor.bundled import EXAMPLES
from bneditor.ui.canvas.view import Canvas
from bneditor.ui.kit.text import menu_text, tooltip
from bneditor.ui.kit.widgets import column, label, push_button, row
from bneditor.ui.state.actions import Actions

_STEPS = (
    "Double-click anywhere, or press N, to add a node.",
    "Drag from its rim to draw an arrow. Double-click its name to fill in its table.",
    "Click a state to observe it, and watch the rest follow.",
)
_RECENT_SHOWN = 3


class Welcome(QObject):
    """Its parts lie directly on the canvas, so that clicks between the buttons reach that."""

    def __init__(self, canvas: Canvas, actions: Actions, open_file: Callable[[Path], None]) -> None:
        super().__init__(canvas)
        self._session = canvas.session
        self._hidden = False
        self._parts: list[QWidget] = []
        self._column = column(canvas, 7)
        self._column.addStretch(2)
        self._text("Draw a Bayesian network", "title")
        self._column.addSpacing(4)
        for step in _STEPS:
            self._text(step, "muted")
        self._column.addSpacing(6)
        self._buttons(
            [
                ("Take the two-minute tour", actions["tour"].trigger),
                ("Browse the gallery…", actions["gallery"].trigger),
                ("Start from data", actions["go_data"].trigger),
            ]
        )
        self._column.addSpacing(20)
        self._text("OR START FROM AN EXAMPLE", "heading")
        self._buttons([(title, actions[f"example:{title}"].trigger) for title in EXAMPLES])
        self._column.addSpacing(14)
        self._text("OR OPEN A MODEL FILE, DROP ONE HERE, OR PASTE ITS TEXT", "heading")
        self._recent: list[Path] = []
        self._recent_buttons = self._buttons(
            [
                ("Open…", actions["open"].trigger),
                *(
                    ("", partial(self._open_recent, open_file, index))
                    for index in range(_RECENT_SHOWN)
                ),
            ]
        )[1:]
        self._column.addStretch(3)
        self._session.changed.connect(self._follow)
        self._follow()

    def _text(self, text: str, tone: str) -> None:
        widget = label(text, tone, wrap=True)
        widget.setAlignment(Qt.AlignmentFlag.AlignCenter)
        widget.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._column.addWidget(widget)
        self._parts.append(widget)

    def _buttons(self, choices: list[tuple[str, Callable[[], object]]]) -> list[QPushButton]:
        buttons = [push_button(text, run) for text, run in choices]
        self._parts += buttons
        self._column.addLayout(row(None, *buttons, None, spacing=8))
        return buttons

    def _open_recent(self, open_file: Callable[[Path], None], index: int) -> None:
        open_file(self._recent[index])

    def _follow(self) -> None:
        model = self._session.model
        empty = not model.network and not model.diagram.notes
        if empty == self._hidden:
            self._hidden = not empty
            for part in self._parts:
                part.setVisible(empty)
        if empty:
            self._recent = self._session.preferences.recent_files[:_RECENT_SHOWN]
            for button, path in itertools.zip_longest(self._recent_buttons, self._recent):
                button.setVisible(path is not None)
                if path is not None:
                    button.setText(menu_text(path.name, most=22))
                    button.setToolTip(tooltip(str(path)))
