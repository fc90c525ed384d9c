"""Making room for cards in a drawing that was made for small icons."""

import itertools
import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bneditor import progress
from bneditor.model.diagram import Point

_CLEAR = np.array([40, 50])  # room for an arrow between two cards
_CELL = 360  # no card is larger
_SAMPLES = 300
_STEPS = sorted(
    itertools.product(range(-480, 481, 40), repeat=2), key=lambda step: math.hypot(*step)
)


class Box(NamedTuple):
    centre: Point
    size: Point
    sheet: int = 0


def card_size(name: str, states: Sequence[str]) -> Point:
    """A little over what the canvas draws, since fonts are not known here."""
    labels = min(8.5 * max(map(len, states), default=0), 130) if 0 < len(states) <= 10 else 84
    title = 9.5 * len(name) + 66
    rows = 21 * len(states) if 0 < len(states) <= 10 else 80
    return max(156, labels + 128, min(title, 250)) + 24, 22 + 18 * (1 + (title > 250)) + rows


def note_size(text: str) -> Point:
    lines = text.split("\n")
    height = 18 * sum(len(line) // 32 + 1 for line in lines) + 20
    return min(8.5 * max(map(len, lines)), 280) + 24, min(height, _CELL)


def spread(boxes: Sequence[Box]) -> list[Point | None]:
    """Centres at which no two overlap. Those that lay on top of each other get none."""
    seen: dict[tuple[int, Point], int] = {}
    kept = [
        at for at, box in enumerate(boxes) if seen.setdefault((box.sheet, box.centre), at) == at
    ]
    found: list[Point | None] = [None] * len(boxes)
    if 2 * len(kept) <= len(boxes):
        return found
    sheets = defaultdict(list)
    for at in kept:
        sheets[boxes[at].sheet].append(at)
    left = top = bottom = 0.0
    room, across = _Room(), math.ceil(math.sqrt(len(sheets)))
    for number, members in enumerate(sheets.values()):
        if number % across == 0:
            left, top = 0, bottom
        centres, sizes = (np.array([boxes[at][part] for at in members]) for part in (0, 1))
        scale = _scale(centres, sizes)
        if scale > 1 or len(sheets) > 1 or np.abs(centres).max() > 1e6:
            centres = ((centres - centres.min(axis=0)) * scale + (left, top)).round()
        left, bottom = centres[:, 0].max() + _CELL, max(bottom, centres[:, 1].max() + 0.6 * _CELL)
        for at, centre in zip(members, centres.tolist(), strict=True):
            progress.advance(0.9)
            found[at] = room.take(centre, boxes[at].size) if max(centre) < 1e7 else None
    return found


def _scale(centres: np.ndarray, sizes: np.ndarray) -> float:
    """What clears most boxes of their nearest neighbour; 1 if none overlaps."""
    touching, clear = [], []
    for at in range(0, len(centres), len(centres) // _SAMPLES + 1):
        gaps, reach = np.maximum(np.abs(centres - centres[at]), 1e-9), (sizes + sizes[at]) / 2
        gaps[at] = math.inf
        touching.append((reach / gaps).min(axis=1).max())
        clear.append(((reach + _CLEAR) / gaps).min(axis=1).max())
    if max(touching) <= 1:
        return 1
    return max(1, float(min(np.quantile(clear, 0.85, method="lower"), 2 * np.median(clear))))


class _Room:
    def __init__(self) -> None:
        self._cells: defaultdict[tuple[int, int], list[tuple[float, ...]]] = defaultdict(list)

    def take(self, wanted: Sequence[float], size: Point) -> Point | None:
        """The nearest free place, if one is near."""
        for index, (across, down) in enumerate(_STEPS):
            x, y = wanted[0] + across, wanted[1] + down
            if self._is_free(x, y, size[0] + 50 * bool(index), size[1] + 60 * bool(index)):
                self._cells[int(x // _CELL), int(y // _CELL)].append((x, y, *size))
                return x, y
        return None

    def _is_free(self, x: float, y: float, width: float, height: float) -> bool:
        return not any(
            2 * abs(x - other[0]) < width + other[2] and 2 * abs(y - other[1]) < height + other[3]
            for across, down in itertools.product((0, -1, 1), repeat=2)
            for other in self._cells.get((int(x // _CELL) + across, int(y // _CELL) + down), ())
        )
