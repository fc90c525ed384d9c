"""Elimination orders: greedy heuristics, restarted for as long as the prize is worth it."""

import heapq
import itertools
import math
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from bneditor.progress import Checkpoint

type Graph = dict[int, set[int]]
type Sizes = Mapping[int, int]
type Heuristic = Callable[[Graph, Sizes, set[int]], float]

# No machine holds a clique past these, so such a variable is not worth scoring.
_HOPELESS_CELLS = 2**44
_HOPELESS_DEGREE = 44
# The search may score this many variables for each cell of the best order so far, which costs
# about as much as ten queries, and never more than a second.
_SCORES_PER_CELL = 0.002
_MOST_SCORES = 120_000
_DEARER = 2  # times the cost before an edit, up to which no search is made


class Elimination(NamedTuple):
    variable: int
    neighbours: frozenset[int]


class Order(NamedTuple):
    steps: list[Elimination]
    searched_cells: float  # the cost that the last full search reached


def _as_biased(graph: Graph, sizes: Sizes, around: set[int]) -> float:
    """The bias alone decides, which replays an earlier order."""
    return 1


def _fill(graph: Graph, sizes: Sizes, around: set[int]) -> float:
    return sum([len(around - graph[other]) for other in around]) - len(around)


def _weighted_fill(graph: Graph, sizes: Sizes, around: set[int]) -> float:
    size = sizes.__getitem__
    return sum([size(v) * (sum(map(size, around - graph[v])) - size(v)) for v in around])


def _weight(graph: Graph, sizes: Sizes, around: set[int]) -> float:
    return math.prod(map(sizes.__getitem__, around))


def find_order(
    scopes: Iterable[Sequence[int]],
    sizes: Sizes,
    checkpoint: Checkpoint,
    effort: float,
    earlier: Order | None,
    most_cells: float = _HOPELESS_CELLS,
) -> Order | None:
    """A cheap order, the same on every run; None if every order tried is hopeless.

    After an edit, the `earlier` order is tried first, and the search is cut short unless the edit
    has made the network much dearer.
    """
    graph: Graph = {}
    for scope in scopes:
        for variable in scope:
            graph.setdefault(variable, set()).update(scope)
    for variable, around in graph.items():
        around.discard(variable)

    search = _Search(sizes, checkpoint, most_cells)
    # Variables whose neighbours are already joined cost nothing extra, so restarts skip them.
    free, _ = search.eliminate(graph, _fill, dict.fromkeys(graph, 1.0), worst_score=0)
    if earlier:
        rank = {step.variable: float(index) for index, step in enumerate(earlier.steps, 1)}
        search.attempt(graph, _as_biased, {variable: rank.get(variable, 0) for variable in graph})
        if search.best is not None and search.best_cells <= earlier.searched_cells:
            return Order(free + search.best, earlier.searched_cells)
    rng = random.Random(0)
    heuristics = (_weighted_fill, _fill, _weight)
    search.scores = 0
    for attempt, heuristic in enumerate(itertools.cycle(heuristics)):
        noise = 0 if attempt < len(heuristics) else rng.choice((0.1, 0.5, 1.0))
        bias = {variable: 1 + noise * rng.random() for variable in graph}
        search.attempt(graph, heuristic, bias)
        if earlier and search.best and search.best_cells <= _DEARER * earlier.searched_cells:
            return Order(free + search.best, earlier.searched_cells)
        budget = effort * min(_SCORES_PER_CELL * search.best_cells, _MOST_SCORES)
        if search.scores >= budget or (search.best is None and attempt >= len(heuristics) - 1):
            break
    return None if search.best is None else Order(free + search.best, search.best_cells)


class _Search:
    def __init__(self, sizes: Sizes, checkpoint: Checkpoint, most_cells: float) -> None:
        self._sizes = sizes
        self._checkpoint = checkpoint
        self.scores = 0
        self.best: list[Elimination] | None = None
        self.best_cells = most_cells

    def attempt(self, graph: Graph, heuristic: Heuristic, bias: Mapping[int, float]) -> None:
        rest = {variable: set(around) for variable, around in graph.items()}
        order, cells = self.eliminate(rest, heuristic, bias, most_cells=self.best_cells)
        if not rest:
            self.best, self.best_cells = order, cells

    def eliminate(
        self,
        graph: Graph,
        heuristic: Heuristic,
        bias: Mapping[int, float],
        worst_score: float = math.inf,
        most_cells: float = math.inf,
    ) -> tuple[list[Elimination], int]:
        """Take the best variable out of `graph` until it is empty or a bound is passed."""
        sizes = self._sizes
        heap: list[tuple[float, int, int]] = []
        latest: dict[int, tuple[float, int, int]] = {}

        def score(variables: Iterable[int]) -> None:
            for variable in variables:
                around = graph[variable]
                value = math.inf
                if len(around) <= _HOPELESS_DEGREE:
                    value = heuristic(graph, sizes, around) * bias[variable]
                latest[variable] = entry = (value, len(around), variable)
                heapq.heappush(heap, entry)
                self.scores += 1

        score(graph)
        order: list[Elimination] = []
        cells = 0
        while graph:
            entry = heapq.heappop(heap)
            value, _, variable = entry
            if latest.get(variable) is not entry:
                continue
            self._checkpoint()
            around = graph[variable]
            clique = sizes[variable] * math.prod(map(sizes.__getitem__, around))
            if value > worst_score or cells + clique >= most_cells:
                break
            cells += clique
            order.append(Elimination(variable, frozenset(around)))
            del graph[variable], latest[variable]
            affected = set(around)
            for other in around:
                graph[other].discard(variable)
            for other in around:
                for joined in around - graph[other] - {other}:
                    if heuristic in (_fill, _weighted_fill):
                        affected |= graph[other] & graph[joined]
                    graph[other].add(joined)
                    graph[joined].add(other)
            score(affected)
        return order, cells
