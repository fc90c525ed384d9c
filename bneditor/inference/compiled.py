"""A plan for one structure, with its messages, and how evidence and results map onto it."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TypeVar

import numpy as np

from bneditor.inference.arithmetic import LOGARITHMS, MAXIMA, PLAIN, Arithmetic, Logs
from bneditor.inference.factoring import Factoring, tables_of
from bneditor.inference.gaussians import Conditioned, Group
from bneditor.inference.hybrid import Scores
from bneditor.inference.plan import Plan
from bneditor.inference.propagation import Propagation
from bneditor.inference.reading import columns_of
from bneditor.model.dag import NodeId
from bneditor.model.evidence import Evidence, Finding, Intervention, Likelihood, Observation
from bneditor.model.network import Network, Node
from bneditor.model.table import Array
from bneditor.progress import Checkpoint

# No message exceeds 1, so an underflow costs P(evidence) under 1e-308. Above this floor that is
# harmless, even when it happens unreported on another BLAS thread.
_PLAIN_FLOOR = math.log(1e-250)
_CERTAIN = np.ones(1)

T = TypeVar("T")


class Compiled:
    def __init__(self, network: Network, factoring: Factoring, plan: Plan, memory: int) -> None:
        self._network = network
        self._plan = plan
        self._memory = memory
        self.indexes = factoring.indexes
        self.groups = factoring.groups
        self._group_of = {node: at for at, group in enumerate(self.groups) for node in group.nodes}
        self._first_group = factoring.first_group
        self._group_logs = [np.zeros(math.prod(group.shape)) for group in self.groups]
        self._group_scale = 0.0
        self._runs: dict[Arithmetic, Propagation] = {}
        self._altered: Evidence = {}  # the findings that are written into tables

        # The marginals end in a 1, which serves as that of every node with one state.
        columns, constant = columns_of(plan.readings, plan.sizes), plan.readings[-1].width
        self._starts = np.array([*sorted(span.start for span in columns.values()), constant])
        self._owners = np.arange(len(self._starts)).repeat(np.diff([*self._starts, constant + 1]))
        certain = slice(constant, None)
        self.spans = {node.id: columns.get(node.id, certain) for node in network if node.states}
        self.by_name = self._names()

    def _names(self) -> dict[str, slice]:
        nodes = self._network.nodes
        return {nodes[node].name: span for node, span in self.spans.items()}

    def follow(self, network: Network) -> bool:
        """Take over the network's tables, if its structure is the one that was planned."""
        old = self._network
        if network is old:
            return True
        if (touched := changed_nodes(old, network)) is None:
            return False
        self._network = network
        if any(node.name != old[node.id].name for node in touched):
            self.by_name = self._names()
        changed = [node for node in touched if node.distribution is not old[node.id].distribution]
        for node in changed:
            self._refresh(node.id)
        for at in {self._group_of[node.id] for node in changed if node.continuous}:
            self.groups[at] = Group(network, self.groups[at].nodes, self._memory)
        return True

    def condition(
        self, evidence: Evidence, checkpoint: Checkpoint
    ) -> tuple[list[Conditioned], float]:
        """Enter the findings on continuous nodes, which must come before `solve`.

        Also gives what to take off ln P(evidence) afterwards.
        """
        if not self.groups:
            return [], 0.0
        findings: list[dict[NodeId, Finding]] = [{} for _ in self.groups]
        for node in evidence.keys() & self._group_of.keys():
            findings[self._group_of[node]][node] = evidence[node]
        conditioned = [
            g.condition(f, checkpoint) for g, f in zip(self.groups, findings, strict=True)
        ]
        self._score((scores := Scores(conditioned)).logs)
        if not scores.penalty:
            return conditioned, 0.0
        _, weights = self.solve(evidence, lambda run: self.weights(run, checkpoint), checkpoint)
        correction = 0.0 if weights is None else scores.keep_survivors(weights)
        self._score(scores.logs)
        return conditioned, correction

    def _score(self, scores: Sequence[Array]) -> None:
        self._group_scale = 0.0
        for at, logs in enumerate(scores):
            if len(logs) == 1:
                self._group_scale += logs.item()
                continue
            self._group_scale += (top := float(logs.max()))
            scaled = logs - top if top > -math.inf else np.zeros(len(logs))
            if not np.array_equal(scaled, self._group_logs[at]):
                self._group_logs[at] = scaled
                for run in self._runs.values():
                    run.set_table(self._first_group + at, [Logs(scaled)])

    def weights(self, run: Propagation, checkpoint: Checkpoint) -> list[Array]:
        """For each group, the posterior of each combination of its discrete parents."""
        tables = range(self._first_group, self._first_group + len(self.groups))
        joints = run.table_marginals(tables, checkpoint) if self._plan.sizes and tables else {}
        return [joints[table].ravel() if table in joints else _CERTAIN for table in tables]

    def solve(
        self, evidence: Evidence, read: Callable[[Propagation], T], checkpoint: Checkpoint
    ) -> tuple[float, T | None]:
        """ln P(evidence) and, unless that is impossible, what `read` takes from the messages."""
        states, log_scale = self._enter(evidence)
        if log_scale == -math.inf:
            return log_scale, None
        with suppress(FloatingPointError), np.errstate(under="raise"):
            if (log_evidence := self._run(PLAIN).log_evidence(states, checkpoint)) > _PLAIN_FLOOR:
                if all(isinstance(finding, Intervention) for finding in evidence.values()):
                    log_evidence = 0.0  # and not a rounding error beside it
                return min(log_evidence, 0.0) + log_scale, read(self._run(PLAIN))
        with np.errstate(under="ignore"):
            log_evidence = min(self._run(LOGARITHMS).log_evidence(states, checkpoint), 0.0)
            found = read(self._run(LOGARITHMS)) if log_evidence > -math.inf else None
            return log_evidence + log_scale, found

    def maximise(self, evidence: Evidence, checkpoint: Checkpoint) -> tuple[float, dict[int, int]]:
        states, log_scale = self._enter(evidence)
        with np.errstate(under="ignore"):
            run = self._run(MAXIMA)
            found = run.log_evidence(states, checkpoint) + log_scale, run.best_states()
        del self._runs[MAXIMA]  # rarely wanted, and as large as the others
        return found

    def posteriors(self, run: Propagation, checkpoint: Checkpoint) -> Array:
        """Every posterior end to end, at `spans`."""
        values = run.marginals(checkpoint)
        values /= np.add.reduceat(values, self._starts)[self._owners]
        values.flags.writeable = False
        return values

    def _enter(self, evidence: Evidence) -> tuple[dict[int, int], float]:
        """The states to slice at, and the logarithm of what likelihoods were scaled down by."""
        states, log_scale = {}, self._group_scale
        altered: dict[NodeId, Finding] = {}
        for node, finding in evidence.items():
            if finding.state is not None and node in self._plan.sizes:
                states[node] = finding.state
            if not isinstance(finding, Observation):
                altered[node] = finding
                if isinstance(finding, Likelihood):
                    log_scale += math.log(max(finding.weights))
        if altered or self._altered:
            changed, self._altered = altered.items() ^ self._altered.items(), altered
            for node, _ in changed:
                self._refresh(node)
        return states, log_scale

    def _factors(self, node: NodeId) -> Iterator[tuple[int, list[Array]]]:
        tables, indexes = tables_of(self._network[node]), self.indexes[node]
        yield from zip(indexes, ([table] for table in tables[:-1]), strict=False)
        if tables:
            yield indexes[-1], self._with_finding(tables[-1], self._altered.get(node))

    def _with_finding(self, table: Array, finding: Finding | None) -> list[Array]:
        if isinstance(finding, Intervention):
            return [np.ones(table.shape)]  # sliced at its state, this is certainty
        if isinstance(finding, Likelihood):
            top = max(finding.weights)
            # A ratio too small for a float must not rule its state out.
            scaled = [weight and max(weight / top, math.ulp(0)) for weight in finding.weights]
            return [table, np.broadcast_to(scaled, table.shape)]
        return [table]

    def _refresh(self, node: NodeId) -> None:
        for run in self._runs.values():
            for index, factors in self._factors(node):
                run.set_table(index, factors)

    def _run(self, arithmetic: Arithmetic) -> Propagation:
        if (run := self._runs.get(arithmetic)) is None:
            if not self._plan.room_for_two:
                self._runs.clear()
            run = self._runs[arithmetic] = Propagation(self._plan, arithmetic)
            for node in self.indexes:
                for index, factors in self._factors(node):
                    run.set_table(index, factors)
            for index, logs in enumerate(self._group_logs, self._first_group):
                run.set_table(index, [Logs(logs)])
        return run


def changed_nodes(old: Network, new: Network) -> list[Node] | None:
    """None if the structure changed, and with it the plan."""
    if new.dag is not old.dag and new.dag.parents != old.dag.parents:
        return None
    before = old.nodes
    changed = [node for at, node in new.nodes.items() if node is not before[at]]
    return changed if all(_form(node) == _form(old[node.id]) for node in changed) else None


def _form(node: Node) -> object:
    """What the plan depends on."""
    return node.distribution.shape, [table.shape for table in tables_of(node)]
