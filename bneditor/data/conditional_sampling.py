"""Exact sampling of the nodes that evidence bears on: the observed ones and their ancestors."""

from dataclasses import replace

import numpy as np

from bneditor import progress
from bneditor.data.batches import Layout
from bneditor.data.cases import Cases
from bneditor.data.expectation import Posterior
from bneditor.editing.nodes import Namer
from bneditor.inference.engine import Engine
from bneditor.model.dag import NodeId
from bneditor.model.dataset import Column, Values, as_codes
from bneditor.model.evidence import Evidence, Intervention, Likelihood, Observation
from bneditor.model.gaussian import Equation, Gaussian
from bneditor.model.network import Network, Node
from bneditor.model.table import Table, one_hot

_MAX_BATCH_ROWS = 4096


def apply_interventions(network: Network, evidence: Evidence) -> Network:
    """Return `network` with each node that was set made a constant without parents."""
    changed = []
    for node_id, finding in evidence.items():
        if isinstance(finding, Intervention):
            node = network[node_id]
            constant = (
                Table.from_weights(one_hot(finding.state, len(node.states)))
                if finding.value is None
                else Gaussian((), (Equation(finding.value, (), 0),))
            )
            changed.append(replace(node, parents=(), distribution=constant))
    return network.replacing(changed)


class PosteriorSampler:
    """Draws from the posterior by backward sampling after variable elimination."""

    def __init__(self, network: Network, evidence: Evidence, rng: np.random.Generator) -> None:
        """`network` has had `apply_interventions`. Raises `ImpossibleEvidenceError`."""
        observed = [node for node, f in evidence.items() if not isinstance(f, Intervention)]
        self.nodes = [network[node] for node in network.in_order(network.dag.ancestry(observed))]
        ancestral = Network(self.nodes)
        findings = {node: f for node, f in evidence.items() if node in ancestral.nodes}
        Engine(ancestral).infer(findings, progress.check_cancelled).check_possible()
        columns, namer = {}, Namer(ancestral.names(ancestral.nodes))
        for node_id, finding in findings.items():
            if isinstance(finding, Likelihood):
                child = _create_virtual_child(ancestral, node_id, finding, namer.fresh("Virtual"))
                ancestral = ancestral.replacing([child])
                columns[child.id] = _create_constant_column(child, Observation(0))
            else:
                columns[node_id] = _create_constant_column(ancestral[node_id], finding)
        layout = Layout(ancestral, ancestral.nodes, Cases(columns, np.ones(_MAX_BATCH_ROWS)))
        batch = next(layout.batches())  # all its rows are alike, so one batch serves every draw
        self._posterior, self._batch_rows = Posterior(batch, ancestral.nodes), len(batch.weights)
        self._columns, self._rng = columns, rng

    def draw(self, count: int) -> dict[NodeId, Values]:
        """Return `count` values of each of `nodes`."""
        batches = []
        for _ in range(0, count, self._batch_rows):
            progress.advance(0)
            batches.append(self._posterior.draw(self._rng))
        drawn = {}
        for node in self.nodes:
            if node.id in self._columns:
                values = np.full(count, self._columns[node.id].values[0])
            elif len(node.states) == 1:
                values = np.zeros(count)
            else:
                values = np.concatenate([batch[node.id] for batch in batches])[:count]
            drawn[node.id] = as_codes(values, len(node.states)) if node.states else values
        return drawn


def _create_virtual_child(network: Network, parent: NodeId, finding: Likelihood, name: str) -> Node:
    """Return the child whose first state, once observed, has the effect of `finding`."""
    weights = np.array(finding.weights) / max(finding.weights)
    table = Table.from_weights(np.column_stack([weights, 1 - weights]))
    return Node(network.next_id, name, ("observed", "other"), (parent,), table)


def _create_constant_column(node: Node, finding: Observation | Intervention) -> Column:
    value = finding.state if finding.value is None else finding.value
    return Column(node.name, node.states, np.full(_MAX_BATCH_ROWS, value))
