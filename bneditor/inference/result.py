"""The answer to a query."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from bneditor.errors import ImpossibleEvidenceError, ModelError, UnknownNameError
from bneditor.inference.mixture import Mixture
from bneditor.model.dag import NodeId
from bneditor.model.evidence import Evidence, describe_all, value_of
from bneditor.model.network import Network
from bneditor.model.table import Array

FEWEST_EFFECTIVE = 100
WIDTH = 1.96  # standard errors, in a 95% interval


class Sampled(NamedTuple):
    """What an approximate answer rests on."""

    samples: int
    effective: float  # how many unweighted cases would be worth as much
    errors: Array
    spans: Mapping[NodeId, slice]

    @property
    def reliable(self) -> bool:
        return self.effective >= FEWEST_EFFECTIVE

    @property
    def caveat(self) -> str:
        text = (
            "Approximate: the network is too dense for exact inference, so these numbers are "
            f"estimated from {self.samples:,} sampled cases."
        )
        if self.reliable:
            return f"{text} Margins are 95% intervals."
        return (
            f"{text} The evidence is so unlikely that they are worth only {self.effective:.0f}, "
            "which is too few: trust neither the numbers nor their margins."
        )


@dataclass(slots=True, eq=False, repr=False)
class Result(Mapping[str, Any]):
    """Posteriors by node name, each a read-only array in the node's state order, or a `Mixture`.

    Impossible evidence is a result too: `possible` is false, `conflict` holds findings that
    cannot all be true, and reading a posterior raises `ImpossibleEvidenceError`.
    """

    network: Network
    log_evidence: float
    _values: Array
    _spans: Mapping[NodeId, slice]
    densities: Mapping[NodeId, Mixture]
    priors: Mapping[NodeId, Mixture]  # they give curves steady axes
    evidence: Evidence
    conflicting: Evidence = field(default_factory=dict)
    sampled: Sampled | None = None
    _by_name: Mapping[str, slice] = field(default_factory=dict)  # a short cut

    @property
    def exact(self) -> bool:
        return self.sampled is None

    def __repr__(self) -> str:
        kind = "approximate" if self.sampled else "exact" if self.possible else "impossible"
        caveat = ", with tables that are not set" if self.find_unset_tables() else ""
        return f"<Result, {kind}{caveat}: ln P(evidence) = {self.log_evidence:.6g}>"

    def find_unset_tables(self, names: str | Iterable[str] | None = None) -> list[str]:
        """Return the nodes whose rows that are not set affect these posteriors, or else any."""
        from bneditor.inference.assumptions import find_unset_tables  # which builds on Engine

        targets = self.network.nodes if names is None else self.network.ids(names)
        return self.network.names(find_unset_tables(self.network, targets, self.evidence))

    def find_latent_confounders(self, names: str | Iterable[str] | None = None) -> list[str]:
        """Return the latent causes of intervened nodes that affect these posteriors, or any."""
        from bneditor.inference import assumptions  # which builds on Engine

        targets = self.network.nodes if names is None else self.network.ids(names)
        nodes = assumptions.find_latent_confounders(self.network, targets, self.evidence)
        return self.network.names(nodes)

    def error(self, name: str) -> Array:
        """The standard error of each state's probability, or of a continuous node's mean."""
        return self.error_of(self.network.named(name).id)

    def error_of(self, node: NodeId) -> Array:
        count = len(self.network[node].states) or 1
        if self.sampled is None:
            return np.zeros(count)
        return self.sampled.errors[self.sampled.spans[node]][:count]

    @property
    def possible(self) -> bool:
        return not self.conflicting

    @property
    def conflict(self) -> dict[str, str | float | tuple[float, ...]]:
        """A minimal impossible set of findings: without any one of them, the rest can hold."""
        nodes = self.network.nodes
        return {nodes[n].name: value_of(nodes[n], found) for n, found in self.conflicting.items()}

    def check_possible(self) -> None:
        if self.conflicting:
            raise ImpossibleEvidenceError(describe_all(self.network, self.conflicting))

    def posterior(self, node: NodeId) -> Array:
        self.check_possible()
        if node not in self._spans:
            raise ModelError(f'"{self.network[node].name}" is continuous, so it has no states.')
        return self._values[self._spans[node]]

    def as_tuples(self) -> dict[NodeId, tuple[float, ...]]:
        """The posterior of every discrete node."""
        values = tuple(self._values.tolist())
        return {node: values[span] for node, span in self._spans.items()}

    def density(self, node: NodeId) -> Mixture:
        self.check_possible()
        return self.densities[node]

    def quantity(self, node: NodeId, state: int) -> float:
        """The state's probability, or a continuous node's mean."""
        return (
            self.densities[node].mean
            if node in self.densities
            else float(self.posterior(node)[state])
        )

    def __getitem__(self, name: str) -> Any:
        if span := self._by_name.get(name):
            return self._values[span]
        node = self.network.named(name).id
        if node in self._spans:
            return self._values[self._spans[node]]
        return self.densities[node] if self.densities else self.posterior(node)

    def __contains__(self, name: object) -> bool:
        """`Mapping` would read the posterior, which raises if the evidence is impossible."""
        try:
            return isinstance(name, str) and self.network.named(name) is not None
        except UnknownNameError:
            return False

    def __iter__(self) -> Iterator[str]:
        return (node.name for node in self.network)

    def __len__(self) -> int:
        return len(self.network)


class Explanation(NamedTuple):
    """The likeliest joint state of some nodes, or of all with the continuous means given it."""

    assignment: dict[str, str | float]
    log_probability: float  # ln P(assignment, evidence)
