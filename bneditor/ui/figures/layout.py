"""How a projected screen or a slide is divided: caption, graph, panel and legend.

Lengths are in units that make the screen at least 1024 by 720, in which no text is under 18.
"""

import functools
from collections.abc import Iterable
from typing import NamedTuple

from PySide6.QtCore import QMarginsF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter

from bneditor.model.lesson import Lesson, Panel
from bneditor.ui.canvas import legend
from bneditor.ui.kit.text import LARGE, Lettering, Type
from bneditor.ui.kit.theme import Colors
from bneditor.ui.state.session import Session

LARGEST_ZOOM = 1.6
GRAPH_MARGINS = QMarginsF(4, 4, 4, 4)
# The panel is the editor's, magnified.
PANEL_FONTS = Lettering.even(13)
PANEL_ZOOM = 1.4
WIDEST_PANEL = 0.47  # of the width
SIDE = 20
_FOOT = 38
_PADDING = 10
_GAP = 6
_USUAL_BAND = 0.24  # of the height
_TALLEST_BAND = 0.5
_LEAST_PANEL = 0.33
_PROMPT = "What do you predict?"


def unit(size: QSizeF) -> float:
    """Pixels to a unit."""
    return max(min(size.width() / 1024, size.height() / 720), 0.01)


@functools.cache
def _type(pixels: int) -> Type:
    return Type(pixels)


class Band:
    """The caption over its answer. Long ones are set smaller, and never cut."""

    def __init__(self, caption: str, answer: str, screen: QSizeF) -> None:
        width = screen.width() - 2 * SIDE
        for pixels in (22, 20, 18, 15, 12, 9, 6, 3):
            self._type = type_ = _type(pixels)
            self._caption = type_.wrap(caption, width) if caption else ()
            self._answer = type_.wrap(answer, width - 16) if answer else ()
            lines = len(self._caption) + len(self._answer)
            self.height: float = lines * type_.line_height + _GAP * bool(answer) + 2 * _PADDING
            if self.height <= screen.height() * (_USUAL_BAND if pixels > 18 else _TALLEST_BAND):
                break
        self.height *= bool(lines)

    def paint(self, painter: QPainter, colors: Colors, held_back: bool) -> None:
        type_, top = self._type, _PADDING
        upper, lower = (len(lines) * type_.line_height for lines in (self._caption, self._answer))
        type_.use(painter, colors.text)
        type_.draw_lines(painter, SIDE, top + upper / 2, self._caption)
        if self._answer:
            top += upper + _GAP
            lines, height = ((_PROMPT,), type_.line_height) if held_back else (self._answer, lower)
            color = colors.muted if held_back else colors.accent
            painter.fillRect(QRectF(SIDE, top + 2, 5, height - 3), color)
            type_.use(painter, color)
            type_.draw_lines(painter, SIDE + 16, top + height / 2, lines)


def steady_height(bands: Iterable[Band], screen: QSizeF) -> float:
    """Room that suits a whole lesson, so that the graph does not jump from step to step."""
    heights = (band.height for band in bands)
    return max((h for h in heights if h <= screen.height() * _USUAL_BAND), default=0)


def panel_share(panel: Panel, lesson: Lesson) -> float:
    """The most of the width that it may take. It stays the same throughout a lesson."""
    wordy = {panel, *(step.panel for step in lesson)} - {Panel.NONE, Panel.LIVE}
    return 0 if panel is Panel.NONE else WIDEST_PANEL if wordy else _LEAST_PANEL


class Regions(NamedTuple):
    band: QRectF
    graph: QRectF
    panel: QRectF
    foot: QRectF

    @classmethod
    def of(cls, screen: QSizeF, band: float, view: QRectF, panel_share: float) -> Regions:
        """The panel takes what the graph can spare."""
        width, height = screen.width(), screen.height() - band - _FOOT
        zoom = min(1.1, height / max(view.height(), 1))
        spare = width - view.width() * zoom - 2 * GRAPH_MARGINS.left()
        panel = round(min(max(_LEAST_PANEL * width, spare), panel_share * width))
        return cls(
            QRectF(0, 0, width, band),
            QRectF(0, band, width - panel, height),
            QRectF(width - panel, band, panel, height),
            QRectF(0, band + height, width, _FOOT),
        )

    def paint(self, painter: QPainter, session: Session, kept_free: float) -> None:
        """The grounds and the legend, which keeps `kept_free` of the foot's right end clear."""
        colors = session.colors
        painter.fillRect(self.band.united(self.foot).united(self.graph), colors.canvas)
        painter.fillRect(self.panel, colors.panel)
        for y in (self.graph.top() - 1, self.foot.top()):
            painter.fillRect(QRectF(0, y, self.foot.width(), 1), colors.line)
        room = self.foot.width() - 2 * SIDE - kept_free
        key = legend.Rows(legend.entries(session), LARGE.body, room, most=1)
        key.paint(painter, QPointF(SIDE, self.foot.center().y() - key.pitch / 2), colors)
