"""A binary tree of pairwise contractions over blocks of tables."""

import heapq
import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bneditor.inference.ordering import Sizes

type Scope = tuple[int, ...]

_PAIRS_WORTH_SEARCHING = 12


@dataclass(slots=True)
class Leaf:
    """A block of tables. Its axes are the variables that others share, then its private ones."""

    tables: list[int]
    variables: Scope


@dataclass(slots=True)
class Branch:
    """The message from a leaf or a step to the step above.

    There it meets its sibling as a stack of matrices, with axes (batch, summed, free): the
    variables that both have and the result keeps, that both have and it drops, and its own.
    """

    scope: Scope
    children: tuple[int, int] | None = None
    parent: int = -1
    sibling: int = -1
    is_left: bool = False
    groups: tuple[Scope, Scope, Scope] = ((), (), ())
    to_stack: Scope = ()  # the transposition from `scope` to `groups`
    from_stack: Scope = ()


class Tree:
    def __init__(self, sizes: Sizes, rank: dict[int, int]) -> None:
        self._sizes = sizes
        self._rank = rank
        self.branches: list[Branch] = []
        self.holders: defaultdict[int, set[int]] = defaultdict(set)

    def cells(self, variables: Iterable[int]) -> int:
        return math.prod(map(self._sizes.__getitem__, variables))

    def _sorted(self, variables: Iterable[int]) -> Scope:
        # One order throughout keeps runs of axes together, which makes transposing cheap.
        return tuple(sorted(variables, key=self._rank.__getitem__))

    def _add(self, branch: Branch) -> int:
        for variable in branch.scope:
            self.holders[variable].add(len(self.branches))
        self.branches.append(branch)
        return len(self.branches) - 1

    def plant(self, blocks: list[list[int]], scopes: Sequence[Scope]) -> list[Leaf]:
        spans = [{variable for table in block for variable in scopes[table]} for block in blocks]
        uses = Counter(itertools.chain.from_iterable(spans))
        leaves = []
        for block, span in zip(blocks, spans, strict=True):
            shared = self._sorted(variable for variable in span if uses[variable] > 1)
            leaves.append(Leaf(block, shared + self._sorted(span.difference(shared))))
            self._add(Branch(shared))
        return leaves

    def merge(self, indexes: Iterable[int]) -> None:
        """Contract the branches to one: cheapest pair first, or smallest first if they are many."""
        heap = sorted((self.cells(self.branches[index].scope), index) for index in indexes)
        while len(heap) > 1:
            if 2 < len(heap) <= _PAIRS_WORTH_SEARCHING:
                first, second = min(itertools.combinations(heap, 2), key=self._pair_cost)
                heap = sorted(set(heap) - {first, second})
            else:
                first, second = heapq.heappop(heap), heapq.heappop(heap)
            step = self._contract(first[1], second[1])
            heapq.heappush(heap, (self.cells(self.branches[step].scope), step))

    def _split(self, left: int, right: int) -> tuple[set[int], set[int]]:
        """The variables of both branches, and those of them that no other branch has."""
        both = set(self.branches[left].scope).intersection(self.branches[right].scope)
        return both, {variable for variable in both if len(self.holders[variable]) == 2}

    def _pair_cost(self, pair: tuple[tuple[int, int], tuple[int, int]]) -> int:
        (left_cells, left), (right_cells, right) = pair
        both, summed = self._split(left, right)
        return left_cells * right_cells // (self.cells(both) * self.cells(summed))

    def _contract(self, left: int, right: int) -> int:
        both, summed = self._split(left, right)
        scope = batch = self._sorted(both - summed)
        for index, sibling in ((left, right), (right, left)):
            branch = self.branches[index]
            free = self._sorted(set(branch.scope) - both)
            scope += free
            branch.parent, branch.sibling = len(self.branches), sibling
            branch.is_left = index == left
            branch.groups = (batch, self._sorted(summed), free)
            stacked = sum(branch.groups, ())
            branch.to_stack = tuple(map(branch.scope.index, stacked))
            branch.from_stack = tuple(map(stacked.index, branch.scope))
            for variable in branch.scope:
                self.holders[variable].remove(index)
        return self._add(Branch(scope, (left, right)))
