"""Snapping, aligning and finding room."""

import itertools
from collections.abc import Iterable, Mapping

from PySide6.QtCore import QLineF, QPointF, QRectF

from bneditor.model.dag import NodeId
from bneditor.model.diagram import Point

GRID = 10


def on_grid(point: QPointF) -> Point:
    return round(point.x() / GRID) * GRID, round(point.y() / GRID) * GRID


def snap(point: QPointF, others: Iterable[Point], slack: float) -> tuple[Point, list[QLineF]]:
    """Line up with another centre within `slack`, or else with the grid. Also gives the guides."""
    wanted, snapped = (point.x(), point.y()), list(on_grid(point))
    candidates, partners = list(others), []
    for axis in (0, 1):
        level = [other for other in candidates if abs(other[axis] - wanted[axis]) <= slack]
        if level:
            partner = min(level, key=lambda other: abs(other[1 - axis] - wanted[1 - axis]))
            snapped[axis] = partner[axis]
            partners.append(partner)
    x, y = snapped
    return (x, y), [QLineF(x, y, *partner) for partner in partners]


def _extent(rect: QRectF, axis: int) -> tuple[float, float]:
    return (rect.left(), rect.width()) if axis == 0 else (rect.top(), rect.height())


def _moved(rect: QRectF, axis: int, start: float) -> Point:
    centre = [rect.center().x(), rect.center().y()]
    centre[axis] = start + _extent(rect, axis)[1] / 2
    return centre[0], centre[1]


def align(rects: Mapping[NodeId, QRectF], axis: int, share: float) -> dict[NodeId, Point]:
    """New centres with the near edges (share 0), the middles (0.5) or far edges (1) in line."""
    extents = {node: _extent(rect, axis) for node, rect in rects.items()}
    low = min(start for start, _ in extents.values())
    high = max(start + size for start, size in extents.values())
    line = low + share * (high - low)
    return {n: _moved(rects[n], axis, line - share * size) for n, (_, size) in extents.items()}


def distribute(rects: Mapping[NodeId, QRectF], axis: int) -> dict[NodeId, Point]:
    """New centres with equal gaps, the outer two staying where they are."""
    order = sorted(rects, key=lambda node: _extent(rects[node], axis))
    extents = [_extent(rects[node], axis) for node in order]
    start = extents[0][0]
    gap = (sum(extents[-1]) - start - sum(size for _, size in extents)) / (len(order) - 1)
    starts = itertools.accumulate((size + gap for _, size in extents), initial=start)
    return {node: _moved(rects[node], axis, at) for node, at in zip(order, starts, strict=False)}


def free_spot(wanted: QRectF, taken: Iterable[QRectF], view: QRectF) -> Point:
    """The nearest centre for a rectangle like `wanted` that overlaps none of the others.

    A place within `view` comes before a nearer one outside it.
    """
    step_x, step_y = wanted.width() + 40, wanted.height() + 60
    area = wanted.adjusted(-7 * step_x, -7 * step_y, 7 * step_x, 7 * step_y)
    near = [rect.adjusted(-12, -12, 12, 12) for rect in taken if rect.intersects(area)]
    steps = sorted(
        itertools.product(range(-6, 7), repeat=2),
        key=lambda step: (step[0] ** 2 + 1.2 * step[1] ** 2, -step[1], -step[0]),
    )
    moves = [wanted.translated(x * step_x, y * step_y) for x, y in steps]
    moves[1:] = sorted(moves[1:], key=lambda move: not view.contains(move))
    free = next((move for move in moves if not any(map(move.intersects, near))), wanted)
    return on_grid(free.center())
