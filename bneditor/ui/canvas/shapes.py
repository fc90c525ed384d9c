"""The geometry of a node in each look, around its centre. Nothing here paints."""

import functools
import math
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF

from bneditor.editing.placing import place_nodes
from bneditor.formats.foreign.placing import card_size
from bneditor.graph.layout import missing
from bneditor.model.diagram import Point
from bneditor.model.network import Network
from bneditor.model.snapshot import Model
from bneditor.ui.kit.text import NORMAL, Lettering

MARGIN = 9.0  # for outlines and tags
PADDING = 12.0
_ROW = 21.0
_MOST_ROWS = 10
_HISTOGRAM_HEIGHT = 54.0
_CURVE_HEIGHT = 42.0
_BELOW = 3
_RADIUS = 24.0
_LABEL_WIDTH = 156.0


class Part(Enum):
    NAME = auto()
    STATE = auto()
    MORE_STATES = auto()
    UNLABELLED = auto()  # a state or a disc whose label is not painted in full
    DISC = auto()
    CURVE = auto()
    VALUE = auto()  # of a continuous node, to be typed


class Spot(NamedTuple):
    part: Part
    state: int | None = None


def tag_height(fonts: Lettering) -> float:
    return 24 if fonts.large else 17


class Card:
    """A title over one row for each state, a histogram where they are many, or a curve."""

    corner = 9.0

    def __init__(self, name: str, states: tuple[str, ...], side: int, fonts: Lettering) -> None:
        """In large lettering the text lies on the bars, so that the card is hardly larger."""
        self.name = name
        self.side = side  # where the tag sits: top left, top right, top centre or bottom left
        self.count = len(states)
        self.histogram = self.count > _MOST_ROWS
        self.tag_height = tag_height(fonts)
        body, large = fonts.body, fonts.large
        self._low_tag_offset = QPointF(-5, -5) if large else QPointF(6, -6)
        self.row = 25.0 if large else _ROW
        label_width = (
            0.0
            if self.histogram or not states
            else min(max(map(body.width, states)), 9.25 * body.pixels)
        )
        self.value_width = value_width = body.width(">99.999%" if large else "99.99%") + 6
        badge_width = fonts.tag.width("do" if large else "narrowed") + 8
        row_width = label_width + value_width + (0 if large else 70)
        wanted = max(row_width, min(fonts.name.width(name) + badge_width, 250))
        inner = math.ceil(
            max(
                wanted,
                210
                if self.histogram
                else 170 + 30 * large
                if not states
                else 150
                if large
                else 156,
            )
        )
        self.title = fonts.name.wrap(name, inner - badge_width, 2 + large)
        self.labels = () if self.histogram else tuple(body.elide(s, label_width) for s in states)

        header = (7 if large else 13) + len(self.title) * fonts.name.line_height
        rows = _HISTOGRAM_HEIGHT + self.row if self.histogram else self.count * self.row
        if not states:
            rows = _CURVE_HEIGHT + fonts.small.line_height + self.row
        width, height = inner + 2 * PADDING, header + rows + (5 if large else 7)
        self.body = QRectF(-width / 2, -height / 2, width, height)
        above, below = self.tag_height, self.tag_height - 5
        self.bounds = self.body.adjusted(-MARGIN, -above, MARGIN, below)
        self.left, self.right = -inner / 2, inner / 2
        self.rows_top = -height / 2 + header
        self.name_rect = QRectF(self.left, -height / 2 + 2, inner, header - 2)
        self.chart = QRectF(
            self.left, self.rows_top, inner, _HISTOGRAM_HEIGHT if states else _CURVE_HEIGHT
        )
        self.value_rect = QRectF(self.left, self.rows_top + rows - self.row, inner, self.row)
        bar = QRectF(self.left + label_width + 8, 4, inner - label_width - 8 - value_width, 13)
        if large:
            bar = QRectF(self.left - 5, 1, inner + 10, self.row - 3)
        self.bars = [
            bar.translated(0, self.rows_top + row * self.row) for row in range(len(self.labels))
        ]
        self.middles = [bar.center().y() for bar in self.bars]
        self.half_size = (width / 2, height / 2)

    def state_rect(self, state: int) -> QRectF:
        if self.histogram:
            step = self.chart.width() / self.count
            return QRectF(self.left + state * step, self.rows_top, step, _HISTOGRAM_HEIGHT)
        return QRectF(
            self.left - 6, self.rows_top + state * self.row, 2 * self.right + 12, self.row
        )

    def spot(self, at: QPointF, observed: int | None) -> Spot | None:
        if not self.body.contains(at):
            return None
        if at.y() < self.rows_top:
            return Spot(Part.NAME)
        if not self.count:
            return Spot(Part.CURVE if at.y() < self.value_rect.top() else Part.VALUE)
        if not self.histogram:
            state = (at.y() - self.rows_top) / self.row
        elif at.y() > self.chart.bottom():
            return Spot(Part.MORE_STATES)
        else:
            state = (at.x() - self.left) / self.chart.width() * self.count
        return Spot(Part.STATE, max(0, min(int(state), self.count - 1)))

    def reach(self, dx: float, dy: float) -> float:
        """The distance from the centre to the rim along a unit direction."""
        return 1 / max(abs(dx) / self.half_size[0], abs(dy) / self.half_size[1])

    def distance(self, at: QPointF) -> float:
        """How far a point outside is from the rim."""
        return math.hypot(
            max(abs(at.x()) - self.half_size[0], 0), max(abs(at.y()) - self.half_size[1], 0)
        )

    def tag_rect(self, width: float) -> QRectF:
        if self.side == _BELOW:
            return self.low_tag_rect(width)
        left = (self.body.left() + 6, self.body.right() - 6 - width, -width / 2)[self.side]
        return QRectF(left, self.body.top() - self.tag_height + 2, width, self.tag_height)

    def low_tag_rect(self, width: float) -> QRectF:
        corner = self.body.bottomLeft() + self._low_tag_offset
        return QRectF(corner.x(), corner.y(), width, self.tag_height)

    def free_side(self, directions: Sequence[Point]) -> int:
        """The first place for the tag that hides no arrow leaving in these unit directions."""
        half_width, half_height = self.half_size
        crossings = [dx / -dy * (half_height + 8) for dx, dy in directions if dy < -1e-6]
        clearances = [
            min([44, *(abs(x - middle) for x in crossings)])
            for middle in (42 - half_width, half_width - 42, 0)
        ]
        below = (dx / dy * half_height for dx, dy in directions if dy > 1e-6)
        if max(clearances) < 40 and all(abs(x - 42 + half_width) >= 24 for x in below):
            return _BELOW
        return clearances.index(max(clearances))


class Disc:
    """A circle with its label beside it: right, left, above or below, by `side`."""

    corner = _RADIUS
    # Each side's direction, and the cosine to it below which an arrow misses the label.
    _SIDES = ((0.97, -0.25, 0.72), (-0.97, -0.25, 0.72), (0, -1, 0.4), (0, 1, 0.4))

    def __init__(self, name: str, states: tuple[str, ...], side: int, fonts: Lettering) -> None:
        self.name = name
        self.count = len(states)
        self.align = (0, 1, 0.5, 0.5)[side]
        self.tag_height = tag = tag_height(fonts)
        self.title = fonts.name.wrap(name, _LABEL_WIDTH + 24 * fonts.large, 3)
        self.body = QRectF(-_RADIUS, -_RADIUS, 2 * _RADIUS, 2 * _RADIUS)
        self.half_size = (_RADIUS, _RADIUS)

        height, row = len(self.title) * fonts.name.line_height + 2, tag + 4
        gap = _RADIUS + 12
        self.x = (gap, -gap, 0, 0)[side]
        top = (-(height + row) / 2, -(height + row) / 2, -gap - height - row + 4, gap + tag - 5)[
            side
        ]
        self.name_rect = self._line(max(map(fonts.name.width, self.title)), top, height)
        self.value_rect = self._line(_LABEL_WIDTH, top + height, row)

        # Every state gets a chip if they fit; otherwise one chip opens a list.
        small = fonts.small
        self.labels = tuple(small.elide(s, 7.5 * small.pixels) for s in states[:7])
        widths = [small.width(label) + 14 for label in self.labels] if len(states) < 7 else []
        self.chips: list[QRectF] = []
        if widths and (total := sum(widths) + 3 * (len(widths) - 1)) <= _LABEL_WIDTH + 24:
            left = self._line(total, 0, 0).left()
            for width in widths:
                self.chips.append(QRectF(left, self.value_rect.top() + 1, width, row - 2))
                left += width + 3
        label = self._line(
            _LABEL_WIDTH + (60 if fonts.large else 24), top - tag, tag + height + row
        )
        usual = max(self.name_rect.width(), 120, sum(chip.width() + 3 for chip in self.chips))
        self.label = self._line(usual + 6, top - tag, label.height())  # without a bar
        self.bounds = self.body.united(label).adjusted(-MARGIN, -MARGIN, MARGIN, MARGIN)

    def _line(self, width: float, top: float, height: float) -> QRectF:
        return QRectF(self.x - self.align * width, top, width, height)

    def state_rect(self, state: int) -> QRectF:
        return self.chips[state] if self.chips else self.value_rect

    def spot(self, at: QPointF, observed: int | None) -> Spot | None:
        if self.distance(at) == 0:
            return Spot(Part.DISC)
        if self.name_rect.adjusted(-4, -2, 4, 0).contains(at):
            return Spot(Part.NAME)
        if not self.count and self.value_rect.contains(at):
            return Spot(Part.VALUE)
        if observed is not None:
            for state, chip in enumerate(self.chips):
                if chip.contains(at):
                    return Spot(Part.STATE, state)
            if not self.chips and self.value_rect.contains(at):
                return Spot(Part.MORE_STATES)
        return None

    def reach(self, dx: float, dy: float) -> float:
        return _RADIUS

    def distance(self, at: QPointF) -> float:
        return max(math.hypot(at.x(), at.y()) - _RADIUS, 0)

    def tag_rect(self, width: float) -> QRectF:
        return self._line(width, self.name_rect.top() - self.tag_height, self.tag_height)

    def free_side(self, directions: Sequence[Point], clashes: Sequence[bool]) -> int:
        """The first side that neither clashes nor has an arrow, or else the least crowded."""
        crowding = [
            max([0, *(x * dx + y * dy - clear for dx, dy in directions)]) + clash
            for (x, y, clear), clash in zip(self._SIDES, clashes, strict=True)
        ]
        return crowding.index(min(crowding))


type Shape = Card | Disc


@functools.lru_cache(maxsize=20_000)
def card(name: str, states: tuple[str, ...], side: int = 0, fonts: Lettering = NORMAL) -> Card:
    return Card(name, states, side, fonts)


@functools.lru_cache(maxsize=20_000)
def disc(name: str, states: tuple[str, ...], side: int = 0, fonts: Lettering = NORMAL) -> Disc:
    return Disc(name, states, side, fonts)


_MOST_MEASURED = 150  # cards, within a frame


def layout_sizes(network: Network) -> dict[int, Point]:
    """Cards are the larger look, so a layout made for them suits circles too."""
    if len(network) > _MOST_MEASURED:
        return {node.id: card_size(node.name, node.states) for node in network}
    bodies = {node.id: card(node.name, node.states).body for node in network}
    return {node: (body.width(), body.height()) for node, body in bodies.items()}


def placed(model: Model) -> Model:
    """The model with a position for every node."""
    sizes = layout_sizes(model.network)
    return place_nodes(model, missing(model.network.dag, sizes, model.diagram.positions))
