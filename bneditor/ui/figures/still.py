"""A frame as a scene, ready to be painted anywhere."""

import math
from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QMarginsF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter

from bneditor.notation import Notation
from bneditor.teaching.playback import Frame
from bneditor.ui.canvas import legend
from bneditor.ui.canvas.ball import Ball
from bneditor.ui.canvas.scene import Scene
from bneditor.ui.kit.text import NORMAL, Lettering
from bneditor.ui.kit.theme import PAPER, Colors
from bneditor.ui.state.document import Revision
from bneditor.ui.state.preferences import Preferences
from bneditor.ui.state.session import Session

_MARGIN = 10


class Drawing(NamedTuple):
    size: QSize
    paint: Callable[[QPainter], None]


class Still:
    def __init__(
        self, frame: Frame, notation: Notation, colors: Colors = PAPER, fonts: Lettering = NORMAL
    ) -> None:
        model, step, previous = frame.setting
        preferences = Preferences()
        preferences.set_notation(notation)
        self.session = session = Session(None, preferences, colors, fonts)
        session.beliefs.preset(model.network, model.evidence, frame.result, frame.before)
        session.document.show(Revision(model, {}))
        session.take_up(step, previous)
        self.scene = Scene(session)
        self._ball = Ball(session, self.scene)
        session.show_marks(frame.marks)
        self.view = self.scene.view_rect(step.view)

    def paint_graph(self, painter: QPainter, room: QRectF, largest: float) -> None:
        """Fit the view in the middle of `room`."""
        if self.view.isEmpty():
            return
        zoom = min(room.width() / self.view.width(), room.height() / self.view.height(), largest)
        source = QRectF(QPointF(), room.size() / zoom)
        source.moveCenter(self.view.center())
        self.scene.crop_to(source)
        painter.save()
        self.scene.render(painter, room, source, Qt.AspectRatioMode.IgnoreAspectRatio)
        painter.restore()

    def figure(self) -> Drawing:
        """The graph at its own size, over its legend."""
        colors, width = self.session.colors, max(self.view.width(), 300)
        key = legend.Rows(legend.entries(self.session), self.session.lettering.body, width - 18)
        graph = QRectF(_MARGIN, _MARGIN, width, self.view.height())
        whole = graph + QMarginsF(_MARGIN, _MARGIN, _MARGIN, _MARGIN + key.height)

        def paint(painter: QPainter) -> None:
            painter.fillRect(whole.adjusted(0, 0, 1, 1), colors.canvas)
            self.paint_graph(painter, graph, 1)
            key.paint(painter, graph.bottomLeft() + QPointF(9, 4), colors)

        return Drawing(QSize(math.ceil(whole.width()), math.ceil(whole.height())), paint)
