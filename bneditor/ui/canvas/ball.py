"""The ball of Bayes ball, rolling along an arrow."""

from collections.abc import Callable

from PySide6.QtCore import QEasingCurve, QObject, QPointF, QRectF, QVariantAnimation
from PySide6.QtGui import QPen

from bneditor.model.dag import NodeId
from bneditor.ui.canvas.items import scene_rect
from bneditor.ui.canvas.scene import Scene
from bneditor.ui.canvas.shapes import Card
from bneditor.ui.state.session import Session

_RADIUS = 11
_ROLL_MS = 550


class Ball(QObject):
    def __init__(
        self, session: Session, sheet: Scene, reveal: Callable[[QRectF], None] | None = None
    ) -> None:
        """Without a view to `reveal` it in, it does not roll but lies part of the way along."""
        super().__init__(sheet)
        self._session = session
        self._sheet = sheet
        self._reveal = reveal
        self._trip: tuple[NodeId | None, NodeId] | None = None
        self.item = sheet.addEllipse(-_RADIUS, -_RADIUS, 2 * _RADIUS, 2 * _RADIUS)
        self.item.setZValue(5)
        self.item.setScale(1.4 if session.lettering.large else 1)
        self.item.hide()
        self.animation = QVariantAnimation(self, startValue=0.1, endValue=0.8, duration=_ROLL_MS)
        self.animation.setEasingCurve(QEasingCurve.Type.InOutQuad)
        self.animation.valueChanged.connect(self._place)
        session.marks_changed.connect(self._follow)
        sheet.rearranged.connect(self._place)

    def _follow(self) -> None:
        trip = self._session.marks.ball if self._session.marks else None
        if trip == self._trip:
            return
        self._trip = trip
        self.animation.stop()
        if trip and trip[1] in self._sheet.nodes:
            colors = self._session.colors
            self.item.setBrush(colors.accent)
            self.item.setPen(QPen(colors.card, 2.5))
            if self._reveal:
                self._reveal(scene_rect(self._sheet.nodes[trip[1]]))
                self.animation.start()
        self._place()

    def _place(self) -> None:
        at = self._position(self.animation.currentValue() if self._reveal else 0.6)
        self.item.setVisible(at is not None)
        if at is not None:
            self.item.setPos(at)

    def _position(self, progress: float) -> QPointF | None:
        sheet = self._sheet
        if self._trip is None or self._trip[1] not in sheet.nodes:
            return None
        sender, node = self._trip
        if sender is None:
            item = sheet.nodes[node]
            corner = item.outline.body.topRight() * 0.9
            return item.pos() + (corner if isinstance(item.outline, Card) else QPointF())
        for arrow, along in (((sender, node), progress), ((node, sender), 1 - progress)):
            if arrow in sheet.arrows:
                return QPointF(*sheet.arrows[arrow].route.at(along))
        return None
