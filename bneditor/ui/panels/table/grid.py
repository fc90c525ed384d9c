"""The table of numbers: keys, the cell editor, dragged bars and the clipboard."""

from PySide6.QtCore import QItemSelectionModel, QLocale, Qt, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QLineEdit, QTableView

from bneditor.errors import Error
from bneditor.formats import cells
from bneditor.model.drafts import Row
from bneditor.ui.kit.inline import ENTER_KEYS, InlineEditor, typed_text
from bneditor.ui.panels.table.entry import Entry
from bneditor.ui.panels.table.grid_model import Cell, GridModel
from bneditor.ui.panels.table.painting import (
    BAR_ZONE,
    CELL_HEIGHT,
    CellPainter,
    Corner,
    Header,
    bar_rect,
    least_column_width,
)
from bneditor.ui.state.session import Session

_ONWARD = (*ENTER_KEYS, Qt.Key.Key_Tab)
_DRAG_PIXELS = 3


class Grid(QTableView):
    complained = Signal(str)  # about the text in the cell editor; empty once it is gone
    cursor_moved = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.table = GridModel(session, self)
        self.entry = Entry(session, self.table)
        self._complaint = ""
        self._grabbed: tuple[Cell, Row, float] | None = None  # and the x of the press
        preferences = session.preferences
        self._top = Header(Qt.Orientation.Horizontal, self.table, preferences)
        self._side = Header(Qt.Orientation.Vertical, self.table, preferences)
        self._side.setDefaultSectionSize(CELL_HEIGHT)
        self.setHorizontalHeader(self._top)
        self.setVerticalHeader(self._side)
        self._corner = Corner(self, self.table, preferences)
        self.setModel(self.table)
        self.setItemDelegate(CellPainter(self.table, preferences, self.viewport()))
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setTabKeyNavigation(False)
        self.setMouseTracking(True)
        self.setAccessibleName("Probability table")
        for corner_button in self.findChildren(QAbstractButton):
            corner_button.setAccessibleName("Select all cells")
        field = QLineEdit(self.viewport(), alignment=Qt.AlignmentFlag.AlignRight)
        self.editor = InlineEditor(
            field, "Probability", self, (*_ONWARD, Qt.Key.Key_Up, Qt.Key.Key_Down)
        )
        self.editor.entered.connect(self._move_on)
        self.editor.closed.connect(lambda: self.complained.emit(""))
        self.editor.abandoned.connect(
            lambda: session.refuse(f"{self._complaint} The cell is unchanged.")
        )
        self.table.modelReset.connect(self._start_over)
        self.selectionModel().currentChanged.connect(self.cursor_moved)
        session.finishing.connect(self.editor.finish)
        session.finishing.connect(self._cancel_drag)
        session.document.revised.connect(self._forget_gestures)

    @property
    def current(self) -> Cell | None:
        return self.table.cell(self.currentIndex()) if self.currentIndex().isValid() else None

    @property
    def chosen(self) -> dict[int, list[int]]:
        return self.table.states_by_row(self.selectionModel().selection())

    def follow(self) -> None:
        self.table.follow()
        if not self._grabbed and not self.editor.active:
            self._size_sections()
        for widget in (self.viewport(), self._top.viewport(), self._side.viewport()):
            widget.update()

    def move_to(self, cell: Cell) -> None:
        flag = QItemSelectionModel.SelectionFlag.ClearAndSelect
        self.selectionModel().setCurrentIndex(self.table.index_of(cell), flag)

    def _start_over(self) -> None:
        self._forget_gestures()
        self._size_sections()
        if self.table.row_count:
            self.move_to(Cell(0, 0))

    def _forget_gestures(self) -> None:
        self._grabbed = None
        self.editor.close()

    def _cancel_drag(self) -> None:
        if self._grabbed:
            self._grabbed = None
            self._session.document.preview(None)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._cancel_drag()
        super().focusOutEvent(event)

    def _size_sections(self) -> None:
        if not self.table.row_count:
            return
        least, columns = least_column_width(self.table), self.table.columnCount()
        width = self.width() - 2
        if (self.table.rowCount() + 1) * CELL_HEIGHT > self.height() - 80:
            width -= self.verticalScrollBar().sizeHint().width()
        self._side.measure(max(width - least * min(columns, 3), width // 2))
        self._top.measure(
            self.height() // 2, 0 if self.table.transposed else self._side.names_height
        )
        self._top.setDefaultSectionSize(max(least, (width - self._side.thickness) // columns))
        self.updateGeometries()
        self._corner.header = self._top if self.table.transposed else self._side
        self._corner.setGeometry(1, 1, self._side.thickness, self._top.thickness)
        self._corner.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._size_sections()

    def _open_editor(self, typed: str | None) -> None:
        """Start from typed text, or else from the cell's own."""
        if (cell := self.current) is None or self.table.chosen:
            return

        def accept(text: str) -> bool:
            try:
                if text.strip():
                    self.entry.type(cell, text)
            except Error as error:
                self._complaint = str(error)
                self.complained.emit(self._complaint)
                return False
            return True

        self.scrollTo(self.currentIndex())
        text = self.table.text(cell) if typed is None else typed
        self.editor.open(self.visualRect(self.currentIndex()), text, accept, typed is not None)

    def _move_on(self, event: QKeyEvent) -> None:
        steps = self.table.state_count if self.table.one_number_a_row else 1
        if event.key() not in _ONWARD:
            super().keyPressEvent(event)
        elif self.current and (following := self.table.cell_after(self.current, steps)):
            self.move_to(following)

    def focusNextPrevChild(self, next: bool) -> bool:
        """Tab goes from cell to cell, and leaves the table at either end."""
        if self.current and (cell := self.table.cell_after(self.current, 1 if next else -1)):
            if next:
                self.entry.pass_over(self.current)
            self.editor.finish()
            self.move_to(cell)
            return True
        return super().focusNextPrevChild(next)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._grabbed:
            self._cancel_drag()
        elif self.current is None or self.editor.active or self._grabbed:
            event.ignore()
        elif event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.matches(QKeySequence.StandardKey.Paste):
            self.paste()
        elif self.table.chosen and (
            event.key() in (*ENTER_KEYS, Qt.Key.Key_Space) or typed_text(event)
        ):
            self.entry.choose(cell := self.current)
            self.move_to(Cell(min(cell.row + 1, self.table.row_count - 1), cell.state))
        elif event.key() in ENTER_KEYS:
            self.entry.pass_over(self.current)
            self._move_on(event)
        elif event.key() == Qt.Key.Key_F2:
            self._open_editor(None)
        elif event.key() in (Qt.Key.Key_Backspace, Qt.Key.Key_Delete):
            self._open_editor("")
        elif typed := typed_text(event):
            self._open_editor(typed)
        else:
            super().keyPressEvent(event)

    def copy(self) -> None:
        block = [[self.table.row(row)[s] for s in states] for row, states in self.chosen.items()]
        if len(set(map(tuple, self.chosen.values()))) != 1:
            self._session.refuse("Select a rectangle of cells to copy.")
            return
        lines = zip(*block, strict=True) if self.table.transposed else block
        QGuiApplication.clipboard().setText(cells.write(lines, QLocale().decimalPoint()))

    cut = copy  # a cell cannot be empty

    def paste(self) -> None:
        if chosen := self.chosen:
            text = QGuiApplication.clipboard().text()
            try:
                if self.table.plain:
                    block = cells.read(text, self.entry.read)
                else:
                    block = cells.read_probabilities(text, self.table.transposed)
                self.entry.paste(block, chosen)
            except Error as error:
                self._session.refuse(str(error))

    def _bar_at(self, event: QMouseEvent) -> Cell | None:
        index = self.indexAt(event.position().toPoint())
        on_bar = event.position().y() > self.visualRect(index).bottom() - BAR_ZONE
        has_bars = not (self.table.plain or self.table.chosen or self.table.full)
        return self.table.cell(index) if index.isValid() and on_bar and has_bars else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.editor.finish()
        self.entry.end_run()
        super().mousePressEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and (cell := self._bar_at(event)):
            self._grabbed = (cell, self.table.row(cell.row), event.position().x())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grabbed:
            self._drag_bar(event, finished=False)
        elif event.buttons() == Qt.MouseButton.NoButton:
            shape = (
                Qt.CursorShape.SizeHorCursor if self._bar_at(event) else Qt.CursorShape.ArrowCursor
            )
            self.viewport().setCursor(shape)
        else:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drag_bar(event, finished=True)
        self._grabbed = None
        super().mouseReleaseEvent(event)
        index = self.indexAt(event.position().toPoint())
        if self.table.chosen and index.isValid() and self.selectedIndexes() == [index]:
            self.entry.choose(self.table.cell(index))

    def _drag_bar(self, event: QMouseEvent, finished: bool) -> None:
        if self._grabbed is None:
            return
        (cell, start, pressed_x), x = self._grabbed, event.position().x()
        # A click that does not travel only selects the cell.
        if abs(x - pressed_x) >= _DRAG_PIXELS or self._session.document.previewing:
            bar = bar_rect(self.visualRect(self.table.index_of(cell)))
            value = round(max(0, min((x - bar.left()) / bar.width(), 1)), 2)
            self.entry.drag(cell, start, value, finished)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.indexAt(event.position().toPoint()).isValid():
            self._open_editor(None)
