"""Laying out variable elimination for many cases at once, over the completions of their gaps."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bneditor import progress
from bneditor.data.cases import Cases
from bneditor.data.completions import Cells, Completions, Gaps
from bneditor.data.equations import Equations, linked_families
from bneditor.data.regression import Scale
from bneditor.errors import TooLargeError
from bneditor.inference.factoring import scopes_of
from bneditor.inference.ordering import find_order
from bneditor.inference.tree import Scope
from bneditor.model.dag import NodeId
from bneditor.model.dataset import Values
from bneditor.model.network import Network

_BATCH_CELLS = 2**21
_CASE_CELLS = 2**24
_KEPT_BYTES = 300 * 2**20


class Layout:
    """The order of elimination for the gaps that these cases have, and the cases in batches."""

    def __init__(self, network: Network, nodes: Collection[NodeId], cases: Cases) -> None:
        self.network, self._cases = network, cases
        self.sizes = {node.id: len(node.states) for node in network if len(node.states) > 1}
        self.scopes: dict[tuple[NodeId, int], Scope] = {}  # by node, and which of its tables
        for node in nodes:
            scopes, hidden = scopes_of(network[node])
            self.sizes |= hidden
            for at, scope in enumerate(scopes):
                self.scopes[node, at] = tuple(v for v in scope if v in self.sizes)
        self.groups = linked_families(network, network.continuous(nodes), cases)
        self.switches = [
            tuple({p for node in group for p in network[node].parents if p in self.sizes})
            for group in self.groups
        ]
        self.scales = defaultdict(
            Scale, {n: Scale.of(each) for n, each in cases.columns.items() if each.continuous}
        )
        scopes = [*self.scopes.values(), *self.switches]
        self.sizes = {v: self.sizes[v] for scope in scopes for v in scope}
        open_ = [[v for v in scope if not cases.is_complete(v)] for scope in scopes]
        order = find_order(open_, self.sizes, lambda: progress.advance(0), 0.1, None)
        if order is None:
            raise TooLargeError("The network is too densely connected for so many missing values.")
        self.steps = [(step.variable, sorted(step.neighbours)) for step in order.steps]
        self._rank = {variable: at for at, (variable, _) in enumerate(self.steps)}
        self._slices = self._cut()
        self._kept: dict[int, Batch] = {}

    def gaps(self, cases: Cases) -> Gaps:
        values = {node: column.values for node, column in cases.columns.items()}
        return Gaps(self.sizes, values, len(cases.weights))

    def home(self, scope: Sequence[int]) -> int | None:
        """The step that eliminates the first of these variables."""
        return min((self._rank[v] for v in scope if v in self._rank), default=None)

    def _cut(self) -> list[slice]:
        gaps = self.gaps(self._cases)
        cost = np.ones(gaps.rows)
        for variable, others in self.steps:
            cost += gaps.ways([variable, *others])
        for group, switches in zip(self.groups, self.switches, strict=True):
            cost += gaps.ways(switches) * len(group) * min(len(group), 8)
        if cost.max() > _CASE_CELLS:
            raise TooLargeError(
                f"Case {cost.argmax() + 1:,} lacks too many values for a network so densely "
                "connected."
            )
        starts = np.unique((cost.cumsum() - cost) // _BATCH_CELLS, return_index=True)[1].tolist()
        return [slice(*ends) for ends in zip(starts, [*starts[1:], gaps.rows], strict=True)]

    def batches(self, keep: bool = False) -> Iterator[Batch]:
        """Those that are kept, up to a limit of memory, need not be laid out again."""
        for at, rows in enumerate(self._slices):
            progress.advance(0 if keep else at / len(self._slices))
            batch = self._kept.get(at) or Batch(self, self._cases.taking(rows), rows)
            if keep and sum(each.size for each in self._kept.values()) < _KEPT_BYTES:
                self._kept[at] = batch
            yield batch


class _Step(NamedTuple):
    """Its cells are those of `rest` that lack the variable, once a state, and then the others."""

    variable: int
    rest: Completions
    lacking: int
    tables: list[tuple[tuple[NodeId, int], Values]]
    messages: list[tuple[int, Values]]  # from earlier steps and groups, by their place


class Batch:
    def __init__(self, layout: Layout, cases: Cases, rows: slice) -> None:
        self.rows, self._layout, self.weights = rows, layout, cases.weights
        self.gaps = gaps = layout.gaps(cases)
        self.groups = [
            Equations(layout.network, group, cases, gaps, switches, layout.scales)
            for group, switches in zip(layout.groups, layout.switches, strict=True)
        ]
        self.senders = [group.completions for group in self.groups]
        tables_at, senders_at = defaultdict(list), defaultdict(list)
        for key, scope in layout.scopes.items():
            tables_at[layout.home(scope)].append(key)
        for at, switches in enumerate(layout.switches):
            senders_at[layout.home(switches)].append(at)
        self.steps: list[_Step] = []
        # For each table, the cases that have no gap in the step that takes it.
        self.outside = dict.fromkeys(layout.scopes, np.ones(gaps.rows, bool))
        for at, (variable, others) in enumerate(layout.steps):
            absent, lacking = gaps.absent[variable], gaps.lacking(others)
            order = np.concatenate([absent.nonzero()[0], (lacking & ~absent).nonzero()[0]])
            rest = Completions(gaps, others, order)
            count = int(absent[rest.case].sum())
            cells = self._expanded(variable, rest.cells(), count)
            tables = [(key, cells.places(gaps, layout.scopes[key])) for key in tables_at[at]]
            messages = [(sender, self.senders[sender].links(cells)) for sender in senders_at[at]]
            self.outside |= dict.fromkeys(tables_at[at], ~(absent | lacking))
            self.steps.append(_Step(variable, rest, count, tables, messages))
            senders_at[layout.home(others)].append(len(self.senders))
            self.senders.append(rest)
        # Cases with no gap near a table are only counted, once.
        self.fixed: dict[tuple[NodeId, int], Values] = {}
        for key, scope in layout.scopes.items():
            places = self.plain_places(key)
            size = math.prod(map(gaps.sizes.__getitem__, scope))
            self.fixed[key] = np.bincount(places, cases.weights[self.outside[key]], size)
        links = (each for step in self.steps for _, each in (*step.tables, *step.messages))
        self.size = sum(each.nbytes for each in links) + sum(
            4 * len(each) + 6 * gaps.rows for each in self.senders
        )
        self.size += sum(group.size for group in self.groups)

    def plain_places(self, key: tuple[NodeId, int]) -> Values:
        cells = Cells(self.outside[key].nonzero()[0], {})
        return cells.places(self.gaps, self._layout.scopes[key])

    def _expanded(self, variable: int, rest: Cells, count: int) -> Cells:
        size = self.gaps.sizes[variable]

        def spread(values: Values) -> Values:
            return np.concatenate([*[values[:count]] * size, values[count:]])

        own = [np.arange(size).repeat(count), self.gaps.values[variable][rest.case[count:]]]
        states = {other: spread(values) for other, values in rest.states.items()}
        return Cells(spread(rest.case), states | {variable: np.concatenate(own)})
