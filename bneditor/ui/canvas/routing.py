"""Where arrows run: straight from rim to rim, or bowed round a node that is in the way.

An arrow that passed behind a node would look like two arrows through it.
"""

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from bneditor.model.dag import Arrow, NodeId
from bneditor.model.diagram import Point
from bneditor.ui.canvas.shapes import Shape

# Larger drawings are too crowded for a bow to find a way through.
SMALL_DRAWING = 60
_BOWS = np.array([0, *(sign * size for size in range(40, 441, 40) for sign in (1, -1))])
_ALONG = np.linspace(0, 1, 41)[1:-1, None]
_DEEPEST_BOW = 0.8  # of the arrow's length
_CLEARANCE = 7
_GAP = 2.5


class Route(NamedTuple):
    """A quadratic curve. The tip of the arrowhead is at `end`."""

    start: Point
    control: Point
    end: Point

    def at(self, t: float) -> Point:
        start, control, end = (complex(*point) for point in self)
        point = (1 - t) ** 2 * start + 2 * t * (1 - t) * control + t**2 * end
        return point.real, point.imag

    @property
    def is_straight(self) -> bool:
        return math.dist(self.at(0.5), self.control) < 0.01

    def distance(self, point: Point) -> float:
        pieces = 1 if self.is_straight else 12
        corners = [complex(*self.at(step / pieces)) for step in range(pieces + 1)]
        target = complex(*point)
        return min(
            abs(a + (b - a) * min(max(((target - a) / (b - a)).real, 0), 1) - target)
            if a != b
            else abs(a - target)
            for a, b in itertools.pairwise(corners)
        )


def direction(start: Point, end: Point) -> Point:
    length = math.dist(start, end)
    return ((end[0] - start[0]) / length, (end[1] - start[1]) / length) if length else (0, 1)


def rim_point(centre: Point, shape: Shape | None, toward: Point, gap: float = _GAP) -> Point:
    dx, dy = direction(centre, toward)
    reach = shape.reach(dx, dy) + gap if shape else 0
    return centre[0] + dx * reach, centre[1] + dy * reach


def route(
    tail: Point, tail_shape: Shape | None, head: Point, head_shape: Shape | None, bow: float = 0
) -> Route:
    """An end without a shape is loose, at the pointer."""
    dx, dy = direction(tail, head)
    control = ((tail[0] + head[0]) / 2 - dy * bow, (tail[1] + head[1]) / 2 + dx * bow)
    start, end = rim_point(tail, tail_shape, control), rim_point(head, head_shape, control)
    if not bow:
        control = ((start[0] + end[0]) / 2, (start[1] + end[1]) / 2)
    return Route(start, control, end)


def bows(
    arrows: Sequence[Arrow], centres: Mapping[NodeId, Point], shapes: Mapping[NodeId, Shape]
) -> dict[Arrow, float]:
    """For each arrow that would cross a node, the slightest bow that crosses fewest."""
    if len(centres) > SMALL_DRAWING or not arrows:
        return {}
    index = {node: position for position, node in enumerate(centres)}
    middles = np.array([complex(*centre) for centre in centres.values()])
    halves = np.array([shapes[node].half_size for node in centres]) + _CLEARANCE

    def crossed(ends: np.ndarray, tried: np.ndarray, near: np.ndarray) -> np.ndarray:
        """How many of the near nodes each pair of ends crosses, at its bow."""
        tail, head = middles[ends.T]
        sideways = 1j * (head - tail) / np.maximum(np.abs(head - tail), 1e-9)
        curves = tail + (head - tail) * _ALONG + 2 * _ALONG * (1 - _ALONG) * sideways * tried
        inside = np.abs(curves.real[..., None] - middles.real[near]) < halves[near, 0]
        inside &= np.abs(curves.imag[..., None] - middles.imag[near]) < halves[near, 1]
        own = (near == ends[:, :1]) | (near == ends[:, 1:])
        return np.asarray((inside.any(axis=0) & ~own).sum(axis=1))

    def best(ends: np.ndarray) -> float:
        length = abs(middles[ends[0]] - middles[ends[1]])
        tried = _BOWS[np.abs(_BOWS) <= _DEEPEST_BOW * length]
        reach = length / 2 + np.hypot(*halves.T)  # no bow that is tried leaves this circle
        near = np.flatnonzero(np.abs(middles - middles[ends].mean()) < reach)
        return float(tried[crossed(ends[None], tried, near).argmin()])

    pairs = np.array([(index[tail], index[head]) for tail, head in arrows])
    blocked = crossed(pairs, _BOWS[:1], np.arange(len(middles))).nonzero()[0].tolist()
    return {arrows[at]: best(pairs[at]) for at in blocked}
