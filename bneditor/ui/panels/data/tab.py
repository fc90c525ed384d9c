"""The Data tab: what the data are, and one page of what can be done with them."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QWidget

from bneditor.teaching.report import Action, Marks, OpenCell, OpenCounts
from bneditor.ui.kit.widgets import column, row
from bneditor.ui.panels.data.pages import PageWriter
from bneditor.ui.panels.sheet.view import Piece, Sheet
from bneditor.ui.state.desk import Desk
from bneditor.ui.state.session import Session
from bneditor.ui.state.task_progress import create_progress_line


class DataTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.desk = desk = Desk(session)
        self.sheet = Sheet(session, "Data")
        self.sheet.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.sheet.pointed.connect(self._point_at)
        self.sheet.resized.connect(self._rebuild)
        self.progress = create_progress_line(desk.report_slot)
        self.progress.setContentsMargins(0, 6, 0, 6)
        layout = column(self, 0)
        layout.addWidget(self.sheet)
        layout.addLayout(row(None, self.progress, None))
        desk.changed.connect(self._rebuild)
        session.preferences.changed.connect(self._rebuild)
        self._marked = False

    def showEvent(self, event: QShowEvent) -> None:
        self.desk.set_active(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.desk.set_active(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self._session.command_requested.emit("data:paste")
        else:
            super().keyPressEvent(event)

    def _point_at(self, piece: Piece | None) -> None:
        report = self.desk.report
        self._mark((piece.marks if piece else None) or (report.marks if report else None))

    def _mark(self, marks: Marks | None) -> None:
        """Marks that another tab has put up are not this one's to take down."""
        if marks or self._marked:
            self._marked = marks is not None
            self._session.show_marks(marks)

    def _act(self, action: Action) -> None:
        if isinstance(action, OpenCounts):
            self.desk.ask_about(*action)
        elif isinstance(action, OpenCell):
            self._session.cell_requested.emit(*action)

    def _rebuild(self) -> None:
        self._point_at(None)
        writer = PageWriter(self._session, self.sheet.viewport().width(), self._act, self._mark)
        if self.desk.active:
            writer.page(self.desk)
        self.sheet.show_sections([writer.finish()])
