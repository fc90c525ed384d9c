"""The dialog that shows a learned graph against the drawn one."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QVBoxLayout, QWidget

from bneditor.data.proposing import Proposal
from bneditor.model.diagram import Diagram, Look
from bneditor.model.snapshot import Model
from bneditor.teaching.report import Marks, Text, Tone
from bneditor.teaching.topics.proposal import describe
from bneditor.ui.app.forms import Form
from bneditor.ui.canvas import legend
from bneditor.ui.kit.text import SMALL
from bneditor.ui.kit.widgets import column, row
from bneditor.ui.panels.explain.blocks import BlockWriter
from bneditor.ui.panels.sheet.view import Piece, Sheet
from bneditor.ui.stage.screen import Screen
from bneditor.ui.state.document import Revision
from bneditor.ui.state.preferences import Preferences
from bneditor.ui.state.session import Session

_MOST_LISTED = 150
_CLOSER = (0.8, 0.62)  # circles need less room than the cards that the layout is for


class ProposalForm(Form):
    def __init__(
        self,
        window: QWidget,
        preferences: Preferences,
        proposal: Proposal,
        score: str,
        layouts: tuple[Diagram, Diagram],
        then: Callable[[Diagram], object],
    ) -> None:
        """`layouts` are the one that keeps the nodes in their places, and a fresh one."""
        super().__init__(window, "Proposed Graph", "Accept", lambda: then(self._diagram))
        self.buttons.button(QDialogButtonBox.StandardButton.Cancel).setText("Discard")
        self._network, self._layouts = proposal.model.network, layouts
        self._report = describe(proposal, score, _MOST_LISTED)
        self._report.add(*(Text(note, Tone.ASIDE) for note in proposal.notes))
        self.session = session = Session(self, preferences)
        session.look, session.layers = Look.CIRCLES, frozenset()
        session.beliefs.preset(self._network, {}, None, None)
        self.graph, self.sheet = Screen(session), Sheet(session, "Changes")
        self.graph.largest_fit = 1.1
        self.sheet.setFixedWidth(340)
        self.sheet.pointed.connect(self._point_at)
        self.afresh = QCheckBox("&Lay the graph out afresh")
        drawn = self._network.arrow_count - len(proposal.added) + len(proposal.removed)
        self.afresh.setChecked(not drawn)
        self.afresh.toggled.connect(self._show_graph)
        self._show_graph()
        left = QWidget()
        column(left, 0).addWidget(self.graph, 1)
        layout = QVBoxLayout(self)
        layout.addLayout(row(left, self.sheet, spacing=0), 1)
        layout.addWidget(_Key(session))
        layout.addLayout(row(self.afresh, None, self.buttons))
        writer = BlockWriter(session, 328, lambda _: None, self._go_to)
        for block in self._report.blocks:
            writer.block(block)
        self.sheet.show_sections([writer.finish()])
        self.finished.connect(session.tasks.shut_down)
        self.resize(window.size() - QSize(60, 70))
        self.go.setFocus()

    @property
    def _diagram(self) -> Diagram:
        return self._layouts[self.afresh.isChecked()]

    def _show_graph(self) -> None:
        places = self._diagram.positions.items()
        closer = Diagram({node: (x * _CLOSER[0], y * _CLOSER[1]) for node, (x, y) in places})
        self.session.document.show(Revision(Model(self._network, closer), {}))
        self._point_at(None)
        self.graph.fit()

    def _point_at(self, piece: Piece | None) -> None:
        self.session.show_marks((piece.marks if piece else None) or self._report.marks)

    def _go_to(self, marks: Marks) -> None:
        if self.graph.zoom < 0.6 or not self.graph.keep_fitted:
            self.graph.fit_to(list(marks.tags))
            self.graph.keep_fitted = False


class _Key(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._colors = session.colors
        self._rows = legend.Rows(legend.entries(session), SMALL, 900)
        self.setFixedHeight(round(self._rows.height))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._rows.paint(painter, QPointF(2, 0), self._colors)
