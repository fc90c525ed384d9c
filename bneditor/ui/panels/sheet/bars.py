"""A node's posterior on the sheet: its name, and a bar for each state or a curve."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QGuiApplication, QPainter

from bneditor.model.dag import NodeId
from bneditor.model.diagram import Layer
from bneditor.model.evidence import is_known
from bneditor.model.network import Node
from bneditor.notation import format_distribution
from bneditor.ui.kit.bars import bar_color, draw_bar, draw_margin, draw_wide_bar, wide_bar_colors
from bneditor.ui.kit.plots import draw_ends, draw_moments, draw_plot
from bneditor.ui.kit.text import Lettering, draw_number
from bneditor.ui.panels.sheet.view import BarKey, Piece
from bneditor.ui.state import observing, tips
from bneditor.ui.state.session import Session
from bneditor.ui.state.sliding import Slider

_ROW = 21
_CURVE_HEIGHT = 38


def bars_height(node: Node, fonts: Lettering) -> float:
    if node.continuous:
        return _CURVE_HEIGHT + fonts.small.line_height + _ROW
    return len(node.states) * _ROW


class Bars:
    """Its pieces read the numbers when painted, so they outlast a click."""

    def __init__(self, session: Session, fonts: Lettering, list_name: str, node: NodeId) -> None:
        self._session = session
        self._colors = session.colors
        self._fonts = fonts
        self._list_name = list_name
        self._id = node

    def pieces(
        self, node: Node, room: QRectF, name_width: float, label_width: float
    ) -> Iterator[Piece]:
        session, left, top = self._session, room.left() + name_width, room.top()
        if name_width:
            rows = min(2, len(node.states) or 2)
            rect = QRectF(room.left() - 4, top, name_width - 4, rows * _ROW)
            yield Piece(
                (self._list_name, node.id),
                rect,
                partial(self._paint_name, rect),
                partial(tips.describe, session, node.id, None),
                partial(session.go_to, node.id),
                node.id,
            )
        if node.continuous:
            chart = QRectF(left, top, room.right() - left - 2, _CURVE_HEIGHT)
            moments = QRectF(left, room.bottom() - _ROW, chart.width(), _ROW)
            yield Piece(
                BarKey(self._list_name, node.id, 0),
                chart | moments,
                partial(self._paint_curve, chart, moments),
                partial(tips.describe, session, node.id, None),
                partial(session.value_requested.emit, node.id, False),
                node.id,
                steady=True,
                slide=partial(Slider, session, node.id),
            )
        for state in range(len(node.states)):
            rect = QRectF(left - 4, top + state * _ROW, room.right() - left + 6, _ROW)
            label = self._fonts.body.elide(
                node.states[state], rect.width() - 92 if self._fonts.large else label_width
            )
            yield Piece(
                BarKey(self._list_name, node.id, state),
                rect,
                partial(self._paint_bar, state, label, rect, label_width),
                partial(tips.describe, session, node.id, state),
                partial(self._click, state, label),
                node.id,
                steady=True,
            )

    @property
    def _node(self) -> Node:
        return self._session.model.network[self._id]

    @property
    def _faded(self) -> bool:
        relations = self._session.relations
        shown = Layer.SEPARATED in self._session.layers
        return shown and relations is not None and self._id in relations.separation.separated

    def _click(self, state: int, label: str) -> None:
        finding = self._session.model.evidence.get(self._id)
        is_retracting = finding is not None and finding.state == state
        if label != self._node.states[state] and not is_retracting:  # the name is elided
            self._session.states_requested.emit(self._id)
            return
        observing.click_state(self._session, self._id, state, QGuiApplication.keyboardModifiers())

    def _paint_name(self, rect: QRectF, painter: QPainter, hot: bool) -> None:
        name, body, colors = self._node.name, self._fonts.body, self._colors
        breaks = " " in name or "_" in name
        lines = body.wrap(name, rect.width() - 6, 2 if breaks and rect.height() > _ROW else 1)
        if lit := self._id == self._session.selection.pointed:
            width, height = max(map(body.width, lines)) + 8, len(lines) * body.line_height + 4
            ground = QRectF(rect.left(), rect.center().y() - height / 2, width, height)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colors.pointed)
            painter.drawRoundedRect(ground, 4, 4)
        body.use(painter, colors.muted if self._faded and not lit else colors.text)
        body.draw_lines(painter, rect.left() + 4, rect.center().y(), lines)

    def _paint_curve(self, chart: QRectF, moments: QRectF, painter: QPainter, hot: bool) -> None:
        session, colors, fonts = self._session, self._colors, self._fonts
        if plot := session.beliefs.plot(self._node):
            plot = plot if Layer.TICKS in session.layers else plot._replace(before=None)
            draw_plot(painter, chart, colors, plot, self._faded, heavy=False)
            draw_ends(painter, chart, colors, plot, fonts)
            fonts.body.use(painter, colors.text)
            draw_moments(painter, moments, plot, fonts)

    def _paint_bar(
        self, state: int, label: str, rect: QRectF, label_width: float, painter: QPainter, hot: bool
    ) -> None:
        session, colors, body, node = self._session, self._colors, self._fonts.body, self._node
        finding = session.model.evidence.get(node.id)
        known = is_known(session.model.evidence, node.id)
        if hot or (finding and finding.state == state):
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colors.accent_soft if hot else colors.observed)
            painter.drawRoundedRect(rect, 4, 4)
        values, margins = session.beliefs.posterior(node), session.beliefs.margins(node)
        ticks = Layer.TICKS in session.layers and not known
        before = session.beliefs.before(node) if ticks else None
        value, earlier = values[state] if values else None, before[state] if before else None
        notation = session.preferences.notation
        text = format_distribution(values, notation, bool(margins))[state] if values else ""
        left, right, middle = rect.left() + 4, rect.right() - 4, rect.center().y()
        if self._fonts.large:  # there is no room beside the bar, so the words go on it
            fill, ink = wide_bar_colors(colors, known, self._faded, value)
            draw_wide_bar(painter, rect.adjusted(2, 1, -2, -1), colors, fill, value, earlier)
            body.use(painter, ink)
            body.draw(painter, left + 2, middle, label)
            if text:
                body.draw(painter, right - 2, middle, text, 1)
            return
        bar = QRectF(left + label_width + 6, middle - 6.5, right - left - label_width - 66, 13)
        draw_bar(painter, bar, colors, bar_color(colors, known, self._faded), value, earlier)
        if value is not None and margins:
            draw_margin(painter, bar, colors.text, value, margins[state])
        body.use(painter, colors.text)
        body.draw(painter, left, middle, label)
        if text:
            draw_number(painter, right, middle, text, 60)
