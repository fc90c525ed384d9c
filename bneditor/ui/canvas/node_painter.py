"""What the two looks of a node share. Detail that would be too small to read is left out."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from bneditor.teaching.topics.paths import BLOCKING_TAGS
from bneditor.ui.canvas.faces import Face, Standing, Style, Touch
from bneditor.ui.canvas.legibility import is_text_legible
from bneditor.ui.canvas.shapes import Card, Disc, Shape, tag_height
from bneditor.ui.kit.bars import bar_color
from bneditor.ui.kit.text import Type, draw_pill
from bneditor.ui.kit.theme import Colors

_SIGNS = {"do": "do", "narrowed": "≠", "weighted": "a:b"}
FAR_NAME = Type(21)


def _outline(face: Face, colors: Colors) -> tuple[QColor, float]:
    if face.conflicting:
        return colors.error, 3
    if face.standing is Standing.FOCUS:
        return colors.accent, 3
    if face.standing is Standing.CONNECTED:
        return colors.connected, 1.8
    return (colors.text, 1.8) if face.mark else (colors.outline, 1)


def paint_block(painter: QPainter, body: QRectF, face: Face, colors: Colors) -> None:
    if face.standing is Standing.SEPARATED:  # hollow, so that it differs by more than its colour
        painter.setPen(QPen(colors.blanket if face.role else colors.disabled, 0))
        painter.setBrush(colors.card)
        painter.drawRect(body)
    elif face.observed is not None:
        painter.fillRect(body, colors.error if face.conflicting else colors.observed_bar)
    else:
        plain = colors.accent if face.mark else _outline(face, colors)[0]
        painter.fillRect(body, colors.blanket if face.role else plain)


class NodePainter[Look: (Card, Disc)](ABC):
    def __init__(self, painter: QPainter, face: Face, touch: Touch, style: Style, zoom: float):
        self._painter = painter
        self._face = face
        self._touch = touch
        self._style = style
        self._colors = style.colors
        self._fonts = style.lettering
        self._zoom = zoom
        self._near = is_text_legible(zoom, style.lettering)
        self._faded = face.standing is Standing.SEPARATED
        self._ink = self._colors.muted if self._faded else self._colors.text
        self._bar = bar_color(self._colors, face.observed is not None, self._faded)

    def paint(self, shape: Look) -> None:
        if self._touch.forbidden:
            self._painter.setOpacity(0.55)
        self._frame(shape)
        self._content(shape)
        if self._touch.forbidden:
            self._painter.setOpacity(1)
        if self._near or self._touch.forbidden or self._face.mark:
            self._tag(shape)

    @abstractmethod
    def _content(self, shape: Look, /) -> None: ...

    def _fill(self) -> QColor:
        return self._colors.card if self._face.observed is None else self._colors.observed

    def _frame(self, shape: Shape) -> None:
        painter = self._painter
        color, width = _outline(self._face, self._colors)
        pen = QPen(color, max(width + 1.3 * self._fonts.large, 0.8 / self._zoom))
        if self._faded:
            pen.setDashPattern([4, 3])
        painter.setPen(pen)
        painter.setBrush(self._fill())
        if self._near or isinstance(shape, Disc):
            painter.drawRoundedRect(shape.body, shape.corner, shape.corner)
        else:  # corners this small are not worth their time
            painter.drawRect(shape.body)

    def _tag(self, shape: Shape) -> None:
        face, colors = self._face, self._colors
        if self._touch.forbidden:
            text, fill = "× cycle", colors.error
        elif face.mark:
            # In large lettering, "collider: blocks" would reach an arrowhead from below.
            is_blocking = face.mark in BLOCKING_TAGS.values()  # other marks may be state names
            mark = "blocks" if is_blocking and self._fonts.large else face.mark
            text, fill = (
                self._fonts.tag.elide(mark, 170 if self._fonts.large else 130),
                colors.error if is_blocking else colors.observed_bar,
            )
        elif face.standing is Standing.FOCUS:
            text, fill = "focus", colors.accent
        elif face.role:
            text, fill = face.role.value, colors.blanket
        else:
            return
        rect = shape.tag_rect(self._fonts.tag.width(text) + 14)
        if face.mark and isinstance(shape, Card):  # these are long, and arrowheads are at the top
            rect = shape.low_tag_rect(rect.width())
        draw_pill(self._painter, rect, text, self._fonts.tag, fill, colors.on_strong)

    def _get_caveat_text(self) -> str:
        """Return the node's warning or else its kind, and the neighbours that are not drawn."""
        parts = (self._face.caveat or self._face.kind, self._touch.hidden_neighbours)
        return " · ".join(filter(None, parts))

    def _caveat(self, right: float, middle: float) -> None:
        if text := self._get_caveat_text():
            width, colors = self._fonts.tag.width(text) + 14, self._colors
            height = tag_height(self._fonts)
            rect = QRectF(right - width, middle - height / 2, width, height)
            warning, quiet = (
                (colors.warning_soft, colors.warning),
                (colors.control_hot, colors.text),
            )
            fill, ink = warning if self._face.caveat else quiet
            draw_pill(self._painter, rect, text, self._fonts.tag, fill, ink)

    def _separated_mark(self, centre: QPointF) -> None:
        """⊥, drawn because not every font has it."""
        x, y = centre.x(), centre.y()
        half, line = (7.5, 2.4) if self._fonts.large else (6, 1.6)
        self._painter.fillRect(
            QRectF(x - line / 2, y - half, line, 2 * half - 1), self._colors.muted
        )
        self._painter.fillRect(QRectF(x - half, y + half - 2, 2 * half, line), self._colors.muted)

    def _sign(self) -> str:
        return "!" if self._face.conflicting else _SIGNS.get(self._face.badge, "")

    def _texts(self) -> Sequence[str]:
        return self._face.format_values(self._style.notation)
