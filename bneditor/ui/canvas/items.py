"""The scene's items. They only show what they are given; gestures live in the view.

Each derives from a stock item, so Qt asks for bounds without calling into Python.
"""

import functools

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen, QPolygonF
from PySide6.QtWidgets import (
    QGraphicsPathItem,
    QGraphicsRectItem,
    QGraphicsScene,
    QStyleOptionGraphicsItem,
    QWidget,
)

from bneditor.model.dag import Arrow, NodeId
from bneditor.model.diagram import Note, NoteId, Point
from bneditor.ui.canvas.card_painter import CardPainter
from bneditor.ui.canvas.disc_painter import DiscPainter
from bneditor.ui.canvas.faces import Face, Faces, Stroke, Style, Touch
from bneditor.ui.canvas.legibility import ROWS_ZOOM
from bneditor.ui.canvas.node_painter import paint_block
from bneditor.ui.canvas.routing import Route, direction
from bneditor.ui.canvas.shapes import Card, Shape
from bneditor.ui.kit.text import Lettering, Type
from bneditor.ui.kit.theme import Colors

NOTE_WIDTH = 280
NOTE_TYPE = Type(14)
_NOTE_PADDING = 10
_HALO = 7
_NO_PEN = QPen(Qt.PenStyle.NoPen)
_CORNERS = ((1, 1), (1, -1), (-1, -1), (-1, 1))
_HEAD_LENGTH = 13.0
_HEAD_HALF_WIDTH = 5.5


class Wardrobe:
    """What all the nodes of a scene show for now."""

    def __init__(self, faces: Faces, style: Style) -> None:
        self.faces, self.style = faces, style


class NodeItem(QGraphicsRectItem):
    def __init__(
        self, scene: QGraphicsScene, node: NodeId, outline: Shape, wardrobe: Wardrobe
    ) -> None:
        super().__init__(outline.bounds)
        self.node = node
        self.outline = outline
        self._wardrobe = wardrobe
        self.touch = Touch()
        self.setPen(_NO_PEN)
        self.setZValue(2)
        # The halo is an item of its own so that it can lie under the arrowheads.
        self._halo: QGraphicsPathItem | None = None
        scene.addItem(self)

    @property
    def face(self) -> Face:
        return self._wardrobe.faces[self.node]

    @property
    def style(self) -> Style:
        return self._wardrobe.style

    def remove(self) -> None:
        self._show_halo(False)
        self.scene().removeItem(self)

    def place(self, centre: Point, outline: Shape) -> None:
        self.setPos(*centre)
        if outline is not self.outline:
            self.outline = outline
            self.setRect(outline.bounds)
            self.update()
        if self._halo is not None:
            self.refresh_halo()

    def share_at(self, point: QPointF) -> float:
        """How far along its curve's axis a point of the scene is."""
        chart = self.outline.chart if isinstance(self.outline, Card) else self.outline.body
        return (point.x() - self.x() - chart.left()) / chart.width()

    def set_touch(self, touch: Touch) -> None:
        if touch != self.touch:
            self.touch = touch
            self.refresh_halo()
            self.update()

    def refresh_halo(self) -> None:
        wanted = self.touch.pointed or self.face.selected or self.face.role is not None
        self._show_halo(wanted and self.isVisible())

    def _show_halo(self, wanted: bool) -> None:
        if not wanted:
            if self._halo is not None:
                self.scene().removeItem(self._halo)
                self._halo = None
            return
        if self._halo is None:
            self._halo = QGraphicsPathItem()
            self._halo.setZValue(-1)
            self.scene().addItem(self._halo)
        face, colors, path = self.face, self.style.colors, QPainterPath()
        radius = self.outline.corner + _HALO
        path.addRoundedRect(
            self.outline.body.adjusted(-_HALO, -_HALO, _HALO, _HALO), radius, radius
        )
        fill = colors.blanket_soft if face.role else colors.accent_soft
        # Zero width is one pixel at any zoom, so the halo shows from far away.
        edge = colors.accent if face.selected else colors.blanket if face.role else colors.pointed
        self._halo.setPen(QPen(edge, 0))
        self._halo.setBrush(colors.pointed if self.touch.pointed else fill)
        self._halo.setPath(path)
        self._halo.setPos(self.pos())

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        zoom = painter.worldTransform().m11()
        if zoom < ROWS_ZOOM:
            face = self._wardrobe.faces.block(self.node)
            paint_block(painter, self.outline.body, face, self._wardrobe.style.colors)
        elif isinstance(self.outline, Card):
            CardPainter(painter, self.face, self.touch, self.style, zoom).paint(self.outline)
        else:
            DiscPainter(painter, self.face, self.touch, self.style, zoom).paint(self.outline)


class NoteItem(QGraphicsRectItem):
    def __init__(self, scene: QGraphicsScene, note_id: NoteId, fonts: Lettering) -> None:
        super().__init__()
        self.note_id = note_id
        self.shown: tuple[Note, bool, Colors] | None = None
        self._type = fonts.body if fonts.large else NOTE_TYPE
        self._lines: tuple[str, ...] = ()
        self.setZValue(1)
        scene.addItem(self)

    def remove(self) -> None:
        self.scene().removeItem(self)

    def dress(self, note: Note, selected: bool, colors: Colors) -> None:
        if self.shown == (note, selected, colors):
            return
        self.shown = (note, selected, colors)
        self._lines = self._type.wrap(note.text, NOTE_WIDTH - 2 * _NOTE_PADDING)
        width = max(map(self._type.width, self._lines))
        height = len(self._lines) * self._type.line_height
        self.setRect(0, 0, width + 2 * _NOTE_PADDING, height + 2 * _NOTE_PADDING)
        self.setPos(*note.position)
        self.setPen(QPen(colors.accent, 2) if selected else QPen(colors.line, 1))
        self.update()

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        if self.shown:
            colors = self.shown[2]
            painter.setPen(self.pen())
            painter.setBrush(colors.warning_soft)
            painter.drawRoundedRect(self.rect(), 5, 5)
            self._type.use(painter, colors.text)
            self._type.draw_lines(painter, _NOTE_PADDING, self.rect().center().y(), self._lines)


@functools.cache
def stroke_pen(stroke: Stroke, colors: Colors, heavy: bool) -> QPen:
    color, width, dashes = {
        Stroke.OPEN: (colors.connected, 3, ()),
        Stroke.SELECTED: (colors.accent, 3.5, ()),
        Stroke.CYCLE: (colors.error, 3.5, (4, 2)),
        Stroke.BLOCKED: (colors.text, 3, (2.5, 1.5)),
        Stroke.CUT: (colors.outline, 1.4, (2, 3)),
        Stroke.LINK: (colors.blanket, 2.5, (3, 2)),
    }.get(stroke, (colors.outline, 1.4, ()))
    pen = QPen(color, width * (1.8 if heavy else 1), Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap)
    if dashes:
        pen.setDashPattern([dash * (0.7 if heavy else 1) for dash in dashes])
    return pen


class ArrowItem(QGraphicsPathItem):
    def __init__(self, scene: QGraphicsScene, arrow: Arrow | None, heavy: bool = False) -> None:
        super().__init__()
        self._heavy = heavy
        self.arrow = arrow
        self.route = Route((0, 0), (0, 0), (0, 0))
        self.shown: tuple[Stroke, Colors, bool] | None = None
        self._cut = False
        # The line runs under the nodes, but no tag may hide which way it points.
        self.head = scene.addPath(QPainterPath(), _NO_PEN)
        scene.addItem(self)

    def remove(self) -> None:
        self.scene().removeItem(self.head)
        self.scene().removeItem(self)

    def follow(self, route: Route) -> None:
        if route != self.route:
            self.route = route
            self._redraw()

    def dress(self, stroke: Stroke, colors: Colors, headless: bool = False) -> None:
        if self.shown == (stroke, colors, headless):
            return
        self.shown = (stroke, colors, headless)
        self.setPen(pen := stroke_pen(stroke, colors, self._heavy))
        self.head.setBrush(colors.error if stroke is Stroke.CUT else pen.color())
        level = pen.widthF() / 20  # the heavier lines lie on top
        self.setZValue(3 if self.arrow is None and stroke is not Stroke.LINK else level)
        self.head.setZValue(2.5 + level)
        self.setVisible(stroke is not Stroke.HIDDEN)
        self.head.setVisible(stroke is not Stroke.HIDDEN and not headless)
        if self._cut != (stroke is Stroke.CUT):
            self._cut = not self._cut
            self._redraw()

    def _redraw(self) -> None:
        route = self.route
        start, control, tip = (QPointF(*point) for point in route)
        along = QPointF(*direction(route.control, route.end))
        along *= (size := 1.55 if self._heavy else 1)
        across = QPointF(-along.y(), along.x())
        base = tip - along * _HEAD_LENGTH
        line, head = QPainterPath(start), QPainterPath()
        end = tip - along * 4 * size  # any further, and a heavy line would blunt the tip
        if route.is_straight:
            line.lineTo(end)
        else:
            line.quadTo(control, end)
        if self._cut:  # a cross takes the place of the head
            head.setFillRule(Qt.FillRule.WindingFill)
            for arm, side in ((QPointF(1, 1), QPointF(-1, 1)), (QPointF(-1, 1), QPointF(-1, -1))):
                corners = [base + (arm * 6.5 * a + side * 1.2 * b) * size for a, b in _CORNERS]
                head.addPolygon(QPolygonF(corners))
        else:
            head.addPolygon(
                QPolygonF([tip, base + across * _HEAD_HALF_WIDTH, base - across * _HEAD_HALF_WIDTH])
            )
        self.setPath(line)
        self.head.setPath(head)


def scene_rect(item: NodeItem | NoteItem) -> QRectF:
    """The part that counts for selecting and aligning: no halo, no label."""
    rect = item.outline.body if isinstance(item, NodeItem) else item.rect()
    return rect.translated(item.pos())
