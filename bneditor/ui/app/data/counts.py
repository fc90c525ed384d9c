"""The dialog in which counts are typed straight into a contingency table."""

import itertools
import math
from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QGridLayout,
    QLineEdit,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from bneditor.data.tallies import (
    MOST_VARIABLES,
    Variable,
    as_dataset,
    check_variables,
    moved_states,
    parse_count,
)
from bneditor.errors import Error, ModelError, counted
from bneditor.formats import cells
from bneditor.formats.sheets.cells import tidy
from bneditor.model.dataset import Dataset
from bneditor.model.table import Array, combination
from bneditor.ui.app.forms import Form
from bneditor.ui.kit.widgets import label

_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class _Counts(QTableWidget):
    def __init__(self, paste: Callable[[], None], finish: Callable[[], None]) -> None:
        super().__init__()
        self._paste, self._finish = paste, finish
        self.setAccessibleName("Counts")
        self.verticalHeader().hide()
        self.setWordWrap(False)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.setTabKeyNavigation(False)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache:  # by Enter
            self._move_on()

    def _move_on(self) -> None:
        now = self.currentIndex()
        onward = self.moveCursor(self.CursorAction.MoveNext, Qt.KeyboardModifier.NoModifier)
        if now < onward:
            self.setCurrentIndex(onward)
        else:
            self._finish()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        entered = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if event.matches(QKeySequence.StandardKey.Paste):
            self._paste()
        elif entered:
            if self.state() != self.State.EditingState:
                self._move_on()
        else:
            super().keyPressEvent(event)


class CountsForm(Form):
    """The last variable's states head the columns, and the others' combinations the rows."""

    def __init__(
        self,
        window: QWidget,
        variables: Sequence[Variable],
        counts: Array,
        then: Callable[[Dataset], object],
    ) -> None:
        super().__init__(
            window,
            "Type Counts",
            "Use the Counts",
            lambda: then(as_dataset(self._variables, self._counts())),
        )
        self._variables = list(variables)
        self._typed = {
            _key(place): float(count) for place, count in np.ndenumerate(counts) if count
        }
        self._entered = (self._variables, self._typed)  # as they were when a count was last typed
        self._spelt = {", ".join(states): states for _, states in variables}  # some hold commas
        self._lines = QGridLayout()
        self.fields: list[tuple[QLineEdit, QLineEdit]] = []
        for at, text in enumerate(("VARIABLE", "STATES, WITH COMMAS BETWEEN")):
            self._lines.addWidget(label(text, "heading"), 0, at)
            self._lines.setColumnStretch(at, 1 + at)
        self.table = _Counts(self._paste, self.go.setFocus)
        self.total, self.problem = label(tone="muted"), label(tone="error", wrap=True)
        for name, states in variables:
            self._add_line(name, ", ".join(states))
        self._add_line("", "")
        layout = QVBoxLayout(self)
        layout.addLayout(self._lines)
        for widget in (self.table, self.total, self.problem, self.buttons):
            layout.addWidget(widget)
        self.table.itemChanged.connect(self._take)
        self._fill()
        if counts.any():
            self.table.setFocus()
        else:
            self.fields[0][0].selectAll()
        self.resize(620, min(580, window.height() - 60))

    def _add_line(self, name: str, states: str) -> None:
        if len(self.fields) == MOST_VARIABLES:
            return
        fields = (
            QLineEdit(name, placeholderText="Another variable"),
            QLineEdit(states, placeholderText="yes, no"),
        )
        self.fields.append(fields)
        for at, (field, what) in enumerate(zip(fields, ("Name", "States"), strict=True)):
            field.setAccessibleName(f"{what} of variable {len(self.fields)}")
            field.textEdited.connect(self._reshape)
            self._lines.addWidget(field, len(self.fields), at)
        order = [*(field for line in self.fields for field in line), self.table]
        for first, second in itertools.pairwise(order):
            if first.window() is second.window():
                self.setTabOrder(first, second)

    def _reshape(self) -> None:
        """Counts follow their states' names, or else keep their places, so that none is lost."""
        if self.fields[-1][0].text():
            self._add_line("", "")
        variables = []
        for name, states in (
            (tidy(a.text()), b.text()) for a, b in self.fields if a.text().strip()
        ):
            typed = tuple(filter(None, map(tidy, (states or "yes, no").split(","))))
            variables.append(Variable(name, self._spelt.get(states, typed)))
        try:
            check_variables(variables)
        except Error as error:
            self._complain(str(error))
            return
        self._variables, (old, counts) = variables, self._entered
        moves = [moved_states(a.states, b.states) for a, b in zip(old, variables, strict=False)]
        self._typed = {
            (
                *(move[state] for move, state in zip(moves, place, strict=False)),
                *place[len(moves) :],
            ): n
            for place, n in counts.items()
        }
        self._fill()

    def _fill(self) -> None:
        *heads, last = self._variables
        shape = [len(states) for _, states in self._variables]
        table, rows = self.table, math.prod(shape[:-1])
        table.blockSignals(True)
        table.clear()
        table.setRowCount(rows + 1)
        table.setColumnCount(len(heads) + shape[-1] + 1)
        titles = [*(name for name, _ in heads), *(f"{last.name}\n{s}" for s in last.states), "all"]
        table.setHorizontalHeaderLabels(titles)
        for row, column in np.ndindex(rows + 1, len(titles)):
            table.setItem(row, column, item := QTableWidgetItem())
            if column < len(heads):
                state = combination(row, shape[:-1])[column]
                item.setText(heads[column].states[state] if row < rows else "all" * (not column))
            else:
                item.setTextAlignment(_RIGHT)
            if self._place(row, column) is None:
                item.setFlags(Qt.ItemFlag.NoItemFlags)
                item.setForeground(self.palette().text())
                item.setBackground(self.palette().button())
        table.blockSignals(False)
        for column in range(len(titles)):
            wanted = table.horizontalHeader().sectionSizeHint(column)
            table.setColumnWidth(column, max(90, min(wanted, 260)))
        table.setCurrentCell(0, len(heads))
        self._show_counts()

    def _place(self, row: int, column: int) -> tuple[int, ...] | None:
        """The states of a cell, unless it is a heading or a total."""
        *sizes, width = (len(states) for _, states in self._variables)
        inside = row < math.prod(sizes) and 0 <= column - len(sizes) < width
        return _key((*combination(row, sizes), column - len(sizes))) if inside else None

    def _counts(self) -> Array:
        shape = [len(states) for _, states in self._variables]
        return np.array([self._typed.get(_key(at), 0.0) for at in np.ndindex(*shape)]).reshape(
            shape
        )

    def _show_counts(self, problem: str = "") -> None:
        counts = self._counts()
        rows = counts.reshape(-1, counts.shape[-1])
        rows = np.column_stack([rows, rows.sum(axis=1)])
        self.table.blockSignals(True)
        for (row, column), count in np.ndenumerate(np.vstack([rows, rows.sum(axis=0)])):
            if item := self.table.item(row, column + counts.ndim - 1):
                item.setText(f"{count:.0f}")
        self.table.blockSignals(False)
        self.total.setText(
            f"{counted(round(counts.sum()), 'case')}. Enter moves on; a block can be pasted."
        )
        self._complain(problem)
        self.go.setEnabled(bool(counts.any()))

    def _complain(self, problem: str) -> None:
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        self.go.setEnabled(not problem)

    def _take(self, item: QTableWidgetItem) -> None:
        self._enter(item.row(), item.column(), lambda: [[parse_count(item.text())]])

    def _paste(self) -> None:
        text, at = QGuiApplication.clipboard().text(), self.table.currentIndex()
        self._enter(at.row(), at.column(), lambda: cells.read(text, parse_count))

    def _enter(self, top: int, left: int, read: Callable[[], list[list[float]]]) -> None:
        try:
            typed = {}
            for (row, column), count in np.ndenumerate(read()):
                if (place := self._place(top + row, left + column)) is None:
                    raise ModelError("Nothing was pasted: the block does not fit from this cell.")
                typed[place] = float(count)
        except Error as error:
            self._show_counts(str(error))
            return
        self._typed = self._typed | typed
        self._entered = (self._variables, self._typed)
        self._show_counts()


def _key(place: Sequence[int]) -> tuple[int, ...]:
    """The same with or without further variables, at their first states."""
    return (*place, *[0] * (MOST_VARIABLES - len(place)))
