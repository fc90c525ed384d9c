"""Running a plan: up the tree for P(evidence), down it for every marginal.

The way down is reverse-mode differentiation of the way up (Darwiche 2003): a message times the
derivative of P(evidence) by that message is the joint of its variables and the evidence.
"""

import functools
import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from bneditor.inference.arithmetic import PLAIN, Arithmetic, Factor
from bneditor.inference.plan import Plan
from bneditor.inference.slots import NOTHING, Slot
from bneditor.inference.tree import Scope
from bneditor.model.table import Array, combination
from bneditor.progress import Checkpoint

_WHOLE = slice(None)
# A branch, its parent and its sibling; whether it is the last to need its parent's message; and
# whether its own is needed further down.
type _Stop = tuple[Slot, Slot, Slot, bool, bool]


class Propagation:
    """Keeps the upward messages, and redoes only those above a changed table or finding.

    A finding slices its axis to length 1, so the plan holds and the messages shrink.
    """

    def __init__(self, plan: Plan, arithmetic: Arithmetic) -> None:
        self._plan = plan
        self._tables: dict[int, list[Array]] = {}  # the factors, along their block's axes
        self._arithmetic = arithmetic
        self._findings: Mapping[int, int] = {}
        self._slices = dict.fromkeys(plan.sizes, _WHOLE)
        self._extents = dict(plan.sizes)
        self._slots = [
            Slot(branch, reading, plan.sizes, carried=reading.carried and arithmetic is PLAIN)
            for branch, reading in zip(plan.branches, plan.readings, strict=True)
        ]
        self._one = arithmetic.lift(np.ones((1, 1, 1)))
        self._top = Slot(plan.branches[-1], plan.readings[-1], plan.sizes, carried=False)
        self._top.stack = self._one  # as the root's parent and sibling

        self._slots_with: defaultdict[int, list[Slot]] = defaultdict(list)
        self._leaves_with: defaultdict[int, list[int]] = defaultdict(list)
        self._leaf_of_table: dict[int, int] = {}
        for slot in self._slots:
            for variable in slot.branch.scope + slot.private.variables:
                self._slots_with[variable].append(slot)
        for index, leaf in enumerate(plan.leaves):
            self._leaf_of_table |= dict.fromkeys(leaf.tables, index)
            for variable in leaf.variables:
                self._leaves_with[variable].append(index)
        self._route = self._route_to(
            index
            for index, slot in enumerate(self._slots)
            if (slot.carried or slot.private.variables or slot.summed.variables)
            and not (slot.branch.parent >= 0 and self._slots[slot.branch.parent].carried)
        )
        self._blocks: dict[int, Array] = {}
        self._stale = set(range(len(plan.leaves)))

    def set_table(self, index: int, factors: Sequence[Factor]) -> None:
        """The table is the product of these arrays, each of which has its shape."""
        if (leaf := self._leaf_of_table.get(index)) is None:
            return
        sizes, scope, axes = (
            self._plan.sizes,
            self._plan.scopes[index],
            self._plan.leaves[leaf].variables,
        )
        order = [scope.index(v) for v in axes if v in scope]
        spread = tuple(_WHOLE if v in scope else None for v in axes)
        self._tables[index] = [
            self._arithmetic.take(factor)
            .reshape([sizes[v] for v in scope])
            .transpose(order)[spread]
            for factor in factors
        ]
        self._blocks.pop(leaf, None)
        self._stale.add(leaf)

    def log_evidence(self, findings: Mapping[int, int], checkpoint: Checkpoint) -> float:
        """Enter the findings, as variable to state, and go up."""
        for variable, _ in findings.items() ^ self._findings.items():
            state = findings.get(variable)
            self._slices[variable] = _WHOLE if state is None else slice(state, state + 1)
            self._extents[variable] = self._plan.sizes[variable] if state is None else 1
            self._stale.update(self._leaves_with[variable])
            for slot in self._slots_with[variable]:
                slot.measured = False
        self._findings = findings

        stale, slots, arithmetic = self._stale, self._slots, self._arithmetic
        pending = sorted(stale)
        while pending:
            checkpoint()
            slot = slots[index := heapq.heappop(pending)]
            if not slot.measured:
                slot.measure(self._extents, self._slices)
            if children := slot.branch.children:
                slot.join(slots[children[0]], slots[children[1]], arithmetic)
            else:
                slot.sum_out(self._sliced(index), arithmetic)
            stale.remove(index)
            if (parent := slot.branch.parent) >= 0 and parent not in stale:
                stale.add(parent)
                heapq.heappush(pending, parent)
        return arithmetic.log(slots[-1].stack.item())

    def marginals(self, checkpoint: Checkpoint) -> Array:
        """Unnormalised marginals end to end, as the readings place them, and then a 1."""
        values, arithmetic = np.empty(self._plan.readings[-1].width + 1), self._arithmetic
        values[-1] = 1
        for slot, down in self._descend(self._route, checkpoint):
            slot.read(down, values, arithmetic)
        return values

    def table_marginals(self, tables: Iterable[int], checkpoint: Checkpoint) -> dict[int, Array]:
        """For each table, the posterior joint of its variables, with its axes."""
        wanted = self._leaf_of_table.keys() & tables
        indexes = {self._leaf_of_table[table] for table in wanted}
        leaves = {self._slots[index]: self._plan.leaves[index] for index in indexes}
        joints = {}
        for slot, down in self._descend(self._route_to(indexes), checkpoint):
            if (leaf := leaves.get(slot)) is None:
                continue
            belief = self._arithmetic.weights(slot.unstack(down), slot.rows)
            belief = belief.reshape([self._extents[v] for v in leaf.variables]) / belief.sum()
            for table in wanted.intersection(leaf.tables):
                scope = self._plan.scopes[table]
                kept = [leaf.variables.index(variable) for variable in scope]
                others = [axis for axis in range(belief.ndim) if axis not in kept]
                joints[table] = np.zeros([self._plan.sizes[variable] for variable in scope])
                joints[table][tuple(map(self._slices.__getitem__, scope))] = belief.transpose(
                    others + kept
                ).sum(axis=tuple(range(len(others))))
        return joints

    def best_states(self) -> dict[int, int]:
        """After going up with maxima: the states that reach the maximum, chosen from the top."""
        chosen: dict[int, int] = {}  # within the slices, so 0 for an observed variable

        def offset(variables: Scope) -> int:
            return functools.reduce(lambda at, v: at * self._extents[v] + chosen[v], variables, 0)

        def choose(variables: Scope, scores: Array) -> None:
            states = combination(int(scores.argmax()), [self._extents[v] for v in variables])
            chosen.update(zip(variables, states, strict=True))

        branches = self._plan.branches
        for index, branch in reversed(list(enumerate(branches))):
            if branch.children is None:
                private = self._plan.leaves[index].variables[len(branch.scope) :]
                choose(private, self._slots[index].rows[offset(branch.scope)])
            else:
                left, right = (
                    self._slots[child].stack[offset(batch), :, offset(free)]
                    for child in branch.children
                    for batch, _, free in [branches[child].groups]
                )
                choose(branches[branch.children[0]].groups[1], left + right)
        return {**chosen, **self._findings}

    def _sliced(self, index: int) -> Array:
        leaf = self._plan.leaves[index]
        if (block := self._blocks.get(index)) is None:
            factors = (factor for table in leaf.tables for factor in self._tables[table])
            product = functools.reduce(self._arithmetic.times, factors, self._one.reshape(()))
            block = self._blocks[index] = np.asarray(product, order="C")
        return block[tuple(map(self._slices.__getitem__, leaf.variables))]

    def _route_to(self, ends: Iterable[int]) -> list[_Stop]:
        """The branches between the root and these, depth first to keep few messages alive."""
        slots, wanted = [*self._slots, self._top], set()
        for index in ends:
            while index >= 0 and index not in wanted:
                wanted.add(index)
                index = slots[index].branch.parent
        route, pending = [], [len(self._slots) - 1] * bool(wanted)
        while pending:
            branch = (slot := slots[pending.pop()]).branch
            pending += (below := [child for child in branch.children or () if child in wanted])
            last = branch.is_left or branch.sibling not in wanted  # the right child comes first
            route.append((slot, slots[branch.parent], slots[branch.sibling], last, bool(below)))
        return route

    def _descend(self, route: list[_Stop], checkpoint: Checkpoint) -> Iterator[tuple[Slot, Array]]:
        """Each branch with the derivative by its stack."""
        matmul, self._top.down = self._arithmetic.matmul, self._one
        for slot, parent, sibling, last, deeper in route:
            checkpoint()
            down = matmul(sibling.stack, parent.down.mT if slot.branch.is_left else parent.down)
            if last:
                parent.down = NOTHING
            if deeper:
                slot.down = slot.unstack(down)
            yield slot, down
