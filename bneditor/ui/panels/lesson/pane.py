"""The list of steps, the words of the one that is shown, and the buttons that change them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QDropEvent, QKeyEvent
from PySide6.QtWidgets import QListWidget, QWidget

from bneditor.editing import steps
from bneditor.editing.nodes import tidy_name
from bneditor.model.diagram import Layer
from bneditor.model.lesson import Step
from bneditor.ui.kit.text import Type
from bneditor.ui.kit.widgets import column, label, row, small_button
from bneditor.ui.panels.lesson.form import Form
from bneditor.ui.panels.sheet.view import Sheet
from bneditor.ui.panels.sheet.writer import Writer
from bneditor.ui.state.player import Player
from bneditor.ui.state.session import Session
from bneditor.ui.state.wordings import Wordings

_READING = Type(15)
_ADVICE = (
    "Set the scene: observe, focus, zoom, choose a tab, and switch highlights in the legend below. "
    "Then press Add step, and write what you would say. F5 presents the steps."
)


class _Steps(QListWidget):
    """It only asks for changes: the rows always come from the document."""

    def __init__(self, move_to: Callable[[int], None], remove: Callable[[], None]) -> None:
        super().__init__()
        self._move_to = move_to
        self._remove = remove
        self.setObjectName("steps")
        self.setAccessibleName("Steps")
        self.setDragDropMode(QListWidget.DragDropMode.DragDrop)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumHeight(60)

    def dropEvent(self, event: QDropEvent) -> None:
        if event.source() is self:
            y = event.position().y()
            middles = (self.visualItemRect(self.item(i)).center().y() for i in range(self.count()))
            gap = sum(middle < y for middle in middles)
            self._move_to(gap - (gap > self.currentRow()))
        event.ignore()
        self.setState(QListWidget.State.NoState)
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        by = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key()))
        if by and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._move_to(self.currentRow() + by)
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._remove()
        else:
            super().keyPressEvent(event)


class LessonPane(QWidget):
    rearranged = Signal()  # it or its form was shown or hidden

    def __init__(self, session: Session, player: Player, scene: Callable[[], Step]) -> None:
        """`scene` gives what the window shows now, as a step."""
        super().__init__()
        self._session = session
        self._player = player
        self._scene = scene
        self._followed = session.model.lesson
        self.wordings = Wordings(self, session.tasks)
        self.steps = _Steps(self.move_to, self.remove)
        self.reading = Sheet(session, "Caption and answer")
        self.form = Form(session, player, self._capture_step)
        self._edit = small_button("Edit", "Write this step's caption and answer", self._follow_edit)
        self._edit.setCheckable(True)
        self._on_step = [
            self._edit,
            small_button("↑", "Move the step earlier (Shift+Up)", partial(self.shift, -1)),
            small_button("↓", "Move the step later (Shift+Down)", partial(self.shift, 1)),
            small_button("−", "Remove the step (Delete)", self.remove),
        ]
        self._back = small_button("◂ Back", "Go back (Page Up)", partial(player.advance, -1))
        self._next = small_button("Next ▸", "Go on (Page Down)", partial(player.advance, 1))
        self._next.setProperty("primary", True)
        self._next.setMinimumWidth(90)
        add = small_button("Add step", "Add the scene as it is now, after this step", self.add)
        close = small_button("×", "Hide the lesson", partial(self.set_shown, False))
        layout = column(self, 6)
        layout.setContentsMargins(0, 8, 0, 8)
        for part, stretch in (
            (row(label("LESSON", "heading"), None, close), 0),
            (row(add, None, *self._on_step), 0),
            (row(self.steps), 2),
            (row(self.form), 0),
            (reading := row(self.reading), 3),
            (row(self._back, None, self._next), 0),
        ):
            part.setContentsMargins(*((0, 0, 0, 0) if part is reading else (12, 0, 12, 0)))
            layout.addLayout(part, stretch)
        self.setAccessibleName("Lesson")
        self.setMinimumWidth(250)
        self.steps.currentRowChanged.connect(self._go)
        self.steps.itemClicked.connect(lambda _: self._go(self.steps.currentRow()))
        self.steps.itemDoubleClicked.connect(lambda _: self.edit())
        self.reading.resized.connect(self._show_words)
        self.wordings.changed.connect(self._rebuild)
        player.shown.connect(self._show_step)
        session.document.revised.connect(self._follow)
        session.document.replaced.connect(self._start_afresh)
        session.preferences.changed.connect(self._follow)
        session.preferences.recolored.connect(self._show_words)
        self.hide()
        self._rebuild()

    def set_shown(self, shown: bool) -> None:
        self.setVisible(shown)
        if not shown and self._player.index is not None:
            self._leave()
        self._follow()
        self.rearranged.emit()

    def _leave(self) -> None:
        """A step may have hidden the bars, which must not outlast the lesson."""
        self._player.index, self._player.held_back = None, False
        self._session.show_layers(Layer)

    def _capture_step(self) -> Step:
        """A step is saved and exported, so it takes no finding from a row of the data."""
        return replace(self._scene(), evidence=self._session.model.without_case().evidence)

    def add(self) -> None:
        lesson, now = self._session.model.lesson, self._player.index
        index = len(lesson) if now is None else now + 1
        self._player.lift()
        step = self._capture_step()
        self.set_shown(True)
        if self._session.edit("Add Step", partial(steps.insert_step, index=index, step=step)):
            self._player.index, self._player.held_back = index, False
            self.edit()
            self.form.mention_omissions()

    def edit(self) -> None:
        self._edit.setChecked(True)
        self._follow_edit()

    def remove(self) -> None:
        if (index := self._player.index) is not None:
            self._session.edit("Remove Step", partial(steps.remove_step, index=index))

    def shift(self, by: int) -> None:
        self.move_to((self._player.index or 0) + by)

    def move_to(self, new: int) -> None:
        if (old := self._player.index) is not None and 0 <= new < len(self._session.model.lesson):
            self._session.edit("Move Step", partial(steps.move_step, old=old, new=new))

    def _go(self, index: int) -> None:
        if index >= 0:
            self._player.go(index, revealed=self._edit.isChecked())

    def _follow_edit(self) -> None:
        if self._edit.isChecked() and self._player.held_back:
            self._go(self._player.index or 0)
        self._rebuild()
        if self._edit.isChecked():
            self.form.caption.setFocus()

    def _start_afresh(self) -> None:
        self._edit.setChecked(False)
        self._followed = ()
        if self._player.index is not None:
            self._player.index, self._player.held_back = None, False
            self._session.layers = frozenset(Layer)

    def _show_step(self) -> None:
        self.show()
        self.reading.verticalScrollBar().setValue(0)
        self._follow()

    def _follow(self) -> None:
        model, player = self._session.document.revision.model, self._player
        if player.index is not None and model.lesson is not self._followed:
            # Keep to the same step where an edit or an undo has moved it.
            was = self._followed[player.index : player.index + 1]
            moved = (i for i, step in enumerate(model.lesson) if was and step is was[0])
            player.index = next(moved, min(player.index, len(model.lesson) - 1))
            if not model.lesson:
                self._leave()
        self._followed = model.lesson
        if not self.isHidden():
            self.wordings.follow(model, self._session.preferences.notation)
            self._rebuild()

    def _rebuild(self) -> None:
        index, texts = self._player.index, self.wordings.texts
        titles = [
            "⚠ " * bool(text.problems)
            + f"{number}. {tidy_name(text.caption[:90]) or '(no caption)'}"
            for number, text in enumerate(texts, 1)
        ]
        self.steps.blockSignals(True)
        if len(titles) != self.steps.count():
            self.steps.clear()
            self.steps.addItems(titles)
        for position, title in enumerate(titles):
            self.steps.item(position).setText(title)
        self.steps.setCurrentRow(-1 if index is None else index)
        self.steps.blockSignals(False)
        self.steps.setVisible(bool(titles))
        for button in (*self._on_step, self._back):
            button.setEnabled(index is not None)
        self._next.setEnabled(bool(titles))
        self._next.setText(
            "Start ▸" if index is None else "Reveal" if self._player.held_back else "Next ▸"
        )
        self.form.setVisible(index is not None and self._edit.isChecked())
        if not self.form.isHidden():
            self.form.show_step()
        self._show_words()
        self.rearranged.emit()

    def _show_words(self) -> None:
        writer = Writer(self._session, self.reading.viewport().width())
        colors, index, texts = writer.colors, self._player.index, self.wordings.texts
        if index is None or index >= len(texts):
            writer.text("Press Start, or click a step." if texts else _ADVICE, colors.muted)
        else:
            caption, answer, problems = texts[index]
            for problem in problems:
                writer.text(problem, colors.error)
            for paragraph in caption.splitlines():
                writer.text(paragraph, colors.text, _READING, 400)
            if self._player.held_back:
                writer.text("What do you predict?", colors.muted, _READING)
            for paragraph in () if self._player.held_back else answer.splitlines():
                writer.text(paragraph, colors.accent, _READING, 400)
        self.reading.show_sections([writer.finish()])
