"""The paths between two sets of nodes, and why each is open or blocked.

Paths can be astronomically many, so they are found shortest first, within a budget. No verdict
rests on the list: the first open path comes from a search that takes linear time.
"""

import functools
import heapq
import itertools
from collections import deque
from collections.abc import Collection, Iterator
from enum import StrEnum
from typing import NamedTuple

from bneditor.graph.given import Given
from bneditor.model.dag import Arrow, NodeId

# A node, and whether the path came to it down an arrow.
type _Place = tuple[NodeId, bool]
# A path backwards, as a linked list, so that paths in a search share their beginnings.
type Trail = "tuple[NodeId, Trail | None]"

_SPARE_STEPS = 20_000


class Kind(StrEnum):
    CHAIN = "chain"
    FORK = "fork"
    COLLIDER = "collider"


class Junction(NamedTuple):
    node: NodeId
    kind: Kind
    blocks: bool
    opener: NodeId | None  # for an open collider, the nearest finding at or below it


class Path(NamedTuple):
    nodes: tuple[NodeId, ...]
    arrows: tuple[Arrow, ...]
    junctions: tuple[Junction, ...]

    @property
    def is_open(self) -> bool:
        return not any(junction.blocks for junction in self.junctions)


class Listing(NamedTuple):
    paths: list[Path]  # open ones first
    complete: bool


class PathFinder:
    """Paths from `sources` to `targets` that meet neither set, nor `avoid`, on the way."""

    def __init__(
        self,
        given: Given,
        sources: Collection[NodeId],
        targets: Collection[NodeId],
        avoid: Collection[NodeId] = (),
    ):
        self._sources, self._targets = sorted(sources), frozenset(targets)
        self._dag, self._observed, soft = given.asking_about(self._targets.union(sources))
        self._barred = {*sources, *avoid}
        self._openers = {node: node for node in sorted(self._observed | soft)}
        pending = deque(self._openers)
        while pending:
            node = pending.popleft()
            for parent in self._dag.parents[node]:
                if parent not in self._openers:
                    self._openers[parent] = self._openers[node]
                    pending.append(parent)
        self._gave_up = False

    def open_path(self) -> Path | None:
        """A shortest open path. A shortest open walk never repeats a node, so it is one."""
        distances = self._open_distances
        starts = [(node, False) for node in self._sources if (node, False) in distances]
        if not starts:
            return None
        places = [min(starts, key=distances.__getitem__)]
        while distances[places[-1]]:
            onward = (place for place in self._moves(places[-1], True) if place in distances)
            places.append(min(onward, key=distances.__getitem__))
        return self.judge([node for node, _ in places])

    def listing(self, most: int, only_open: bool = False) -> Listing:
        self._gave_up = False
        first = self.open_path()
        others = (path for path in self._search(only_open=True) if path != first) if first else ()
        blocked = (path for path in self._search(only_open=False) if not path.is_open)
        found = itertools.chain(filter(None, [first]), others, () if only_open else blocked)
        paths = list(itertools.islice(found, most + 1))
        return Listing(paths[:most], len(paths) <= most and not self._gave_up)

    def _blocks(self, node: NodeId, collider: bool) -> bool:
        return node not in self._openers if collider else node in self._observed

    def _moves(self, place: _Place, only_open: bool) -> list[_Place]:
        node, came_down = place
        if node in self._targets:
            return []
        moves = []
        if not (only_open and self._blocks(node, collider=came_down)):
            moves += [(parent, False) for parent in self._dag.parents[node]]
        if not (only_open and self._blocks(node, collider=False)):
            moves += [(child, True) for child in self._dag.children[node]]
        return [move for move in moves if move[0] not in self._barred]

    @functools.cached_property
    def _open_distances(self) -> dict[_Place, int]:
        return self._distances(only_open=True)

    def _distances(self, only_open: bool) -> dict[_Place, int]:
        """The fewest steps from each place to a target, by walks that may repeat nodes."""
        earlier: dict[_Place, list[_Place]] = {}
        for place in itertools.product(self._dag.parents, (False, True)):
            for move in self._moves(place, only_open):
                earlier.setdefault(move, []).append(place)
        distances = dict.fromkeys(itertools.product(sorted(self._targets), (False, True)), 0)
        pending = deque(distances)
        while pending:
            place = pending.popleft()
            for before in earlier.get(place, ()):
                if before not in distances:
                    distances[before] = distances[place] + 1
                    pending.append(before)
        return distances

    def _search(self, only_open: bool) -> Iterator[Path]:
        """A*, going deeper among equals so that paths come out before the frontier fills."""
        distances = self._open_distances if only_open else self._distances(only_open=False)
        ticket = itertools.count()
        bit = {node: index for index, node in enumerate(self._dag.parents)}
        heap: list[tuple[int, int, int, _Place, int, Trail]] = []

        def push(place: _Place, length: int, used: int, trail: Trail | None) -> None:
            if place in distances and not used >> bit[place[0]] & 1:
                rank = (length + distances[place], -length, next(ticket))
                heapq.heappush(heap, (*rank, place, used | 1 << bit[place[0]], (place[0], trail)))

        for node in self._sources:
            push((node, False), 0, 0, None)
        budget = _SPARE_STEPS + 2 * len(bit)
        while heap:
            _, depth, _, place, used, trail = heapq.heappop(heap)
            moves = self._moves(place, only_open)
            if place[0] in self._targets:
                yield self.judge(unwind(trail))
            if (budget := budget - 1 - len(moves)) < 0:
                self._gave_up = True
                return
            for move in moves:
                push(move, 1 - depth, used, trail)

    def judge(self, nodes: list[NodeId]) -> Path:
        downward = [self._dag.has_arrow(step) for step in itertools.pairwise(nodes)]
        arrows = [
            (a, b) if down else (b, a)
            for (a, b), down in zip(itertools.pairwise(nodes), downward, strict=True)
        ]
        junctions = []
        for node, (came_down, goes_down) in zip(
            nodes[1:], itertools.pairwise(downward), strict=False
        ):
            kind = (
                Kind.CHAIN if came_down == goes_down else Kind.COLLIDER if came_down else Kind.FORK
            )
            collider = kind is Kind.COLLIDER
            opener = self._openers.get(node) if collider else None
            junctions.append(Junction(node, kind, self._blocks(node, collider), opener))
        return Path(tuple(nodes), tuple(arrows), tuple(junctions))


def unwind(trail: Trail | None) -> list[NodeId]:
    nodes = []
    while trail:
        node, trail = trail
        nodes.append(node)
    return nodes[::-1]
