"""Everything that a model file holds."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path

from bneditor.errors import listing
from bneditor.model.aggregates import Aggregate
from bneditor.model.dag import NodeId
from bneditor.model.dataset import Dataset
from bneditor.model.diagram import Diagram, View
from bneditor.model.drafts import Drafts, Rows
from bneditor.model.evidence import (
    Evidence,
    Intervention,
    Likelihood,
    Observation,
    given_as,
    without,
)
from bneditor.model.lesson import Lesson
from bneditor.model.network import Network
from bneditor.model.training import TrainingRecord


@dataclass(frozen=True, slots=True)
class Model:
    """An immutable snapshot. An edit shares every part that it leaves alone."""

    network: Network = field(default_factory=Network)
    diagram: Diagram = field(default_factory=Diagram)
    evidence: Evidence = field(default_factory=dict)
    view: View = field(default_factory=View)
    title: str = ""
    description: str = ""
    author: str = ""
    lesson: Lesson = ()
    data: Dataset | None = None
    # These two stand in for rows that were not saved, and are ignored while there are `data`.
    aggregates: tuple[Aggregate, ...] = ()
    data_source: str = ""
    case_nodes: frozenset[NodeId] = frozenset()  # their findings come from a row of the data
    drafts: Drafts = field(default_factory=Drafts)
    training: TrainingRecord | None = field(default=None, compare=False)
    source_path: Path | None = field(default=None, compare=False)  # not saved; guards overwriting

    def __post_init__(self) -> None:
        # Here, so that every edit that replaces the network carries the drafts along.
        if self.drafts and self.drafts.network is not self.network:
            object.__setattr__(self, "drafts", self.drafts.reindex(self.network))

    def __reduce__(self) -> tuple[type[Model], tuple[object, ...]]:
        """A pickle omits the source text, whose left-out columns no other view of a model shows."""
        data = self.data and replace(self.data, source_table=None)
        model = replace(self, data=data, drafts=self.drafts or Drafts())
        return Model, tuple(getattr(model, item.name) for item in fields(model))

    def with_drafts(self, rows_by_node: Mapping[NodeId, Rows]) -> Model:
        """Return the model with these in place of all the draft rows of each node given."""
        merged = {**self.drafts.rows, **rows_by_node}
        drafts = Drafts({node: rows for node, rows in merged.items() if rows}, self.network)
        return self if drafts == self.drafts else replace(self, drafts=drafts)

    def describe_dropped_drafts(self, edited: Model) -> list[str]:
        """Return a note on the nodes that remain in `edited` with fewer draft rows, if any do."""
        nodes = [
            node
            for node, rows in self.drafts.rows.items()
            if node in edited.network.nodes and len(edited.drafts.rows.get(node, {})) < len(rows)
        ]
        names = listing(edited.network.names(nodes))
        return [f"Draft rows of {names} no longer fit the table and were dropped."] if nodes else []

    @property
    def unsaved_data_source(self) -> str:
        """The name of the source of rows that the model's file does not hold, if there are any."""
        if self.data is None:
            return self.data_source
        return "" if self.data.saved else self.data.source

    @property
    def has_case(self) -> bool:
        """Whether any finding comes from a row of the data."""
        return not self.case_nodes.isdisjoint(self.evidence)

    def without_case(self) -> Model:
        """Return the model without the findings that come from a row of the data."""
        if not self.case_nodes:
            return self
        evidence = without(self.evidence, self.case_nodes)
        return replace(self, evidence=evidence, case_nodes=frozenset())

    @property
    def names(self) -> list[str]:
        return [node.name for node in self.network]

    @property
    def findings(self) -> dict[str, str | float]:
        """The saved observations, in the form that `Engine.query` takes."""
        return self._states(Observation)

    @property
    def interventions(self) -> dict[str, str | float]:
        return self._states(Intervention)

    @property
    def likelihoods(self) -> dict[str, tuple[float, ...]]:
        return {
            self.network[node].name: finding.weights
            for node, finding in self.evidence.items()
            if isinstance(finding, Likelihood)
        }

    def _states(self, kind: type[Observation | Intervention]) -> dict[str, str | float]:
        return {
            self.network[node].name: given_as(self.network[node], finding)
            for node, finding in self.evidence.items()
            if isinstance(finding, kind)
        }

    def states(self, name: str) -> tuple[str, ...]:
        return self.network.named(name).states

    def parents(self, name: str) -> list[str]:
        return self.network.names(self.network.named(name).parents)
