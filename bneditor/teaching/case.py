"""A question, the model it is about, and the phrases that explanations share."""

import functools
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from bneditor.errors import ModelError, listing
from bneditor.graph.given import Given, working_arrows
from bneditor.inference.assumptions import find_unset_tables
from bneditor.inference.inquiry import Inquiry
from bneditor.model.aggregates import Aggregate
from bneditor.model.dag import Dag, NodeId
from bneditor.model.dataset import Dataset
from bneditor.model.evidence import Evidence, Observation, describe_all, interventions, without
from bneditor.model.network import Network
from bneditor.notation import (
    Notation,
    format_pair,
    format_probability,
    format_value,
    format_value_pair,
    unrounded,
)
from bneditor.teaching.caveats import describe_unset_tables
from bneditor.teaching.curves import spread_values
from bneditor.teaching.report import Report, Tone

MOST_SAMPLES = 24


@dataclass(frozen=True)
class Case:
    inquiry: Inquiry
    evidence: Evidence
    first: Sequence[NodeId] = ()
    second: Sequence[NodeId] = ()
    state: int = 0  # of the first node
    step: int | None = None  # None for every step at once
    previous: Evidence | None = None  # the evidence before its last change
    notation: Notation = Notation.PERCENT
    other: tuple[str, Network] | None = None  # a model to compare with, and what it is called
    data: Dataset | None = None
    aggregates: Sequence[Aggregate] = ()  # used where there are no data

    @property
    def network(self) -> Network:
        return self.inquiry.network

    @property
    def node(self) -> NodeId:
        return self.first[0]

    @property
    def others(self) -> Evidence:
        """The evidence that is not about the nodes asked about."""
        return without(self.evidence, [*self.first, *self.second])

    @property
    def in_graph(self) -> Evidence:
        """`others`, and the interventions on the asked nodes, whose arrows stay cut."""
        return {**self.others, **interventions(self.evidence)}

    @functools.cached_property
    def given(self) -> Given:
        return Given.of(self.network.dag, self.evidence).asking_about([*self.first, *self.second])

    @property
    def old_evidence(self) -> Evidence:
        """`previous`, where having had no change counts as having had no findings."""
        return self.previous or {}

    @property
    def changed(self) -> list[NodeId]:
        """The nodes whose findings the last change entered, replaced or retracted."""
        old, new = self.old_evidence, self.evidence
        return [node for node in {**old, **new} if old.get(node) != new.get(node)]

    @functools.cached_property
    def unset_tables(self) -> list[NodeId]:
        """The tables that are not set, and that the asked nodes (or else all) depend on."""
        targets = [*self.first, *self.second] or self.network.nodes
        # Explanations compare the posterior with the prior.
        return self.find_unset_tables(targets, [self.others, interventions(self.others)])

    def find_unset_tables(
        self, targets: Collection[NodeId], alternatives: Iterable[Evidence]
    ) -> list[NodeId]:
        """Return the tables that are not set and affect `targets` under any of this evidence."""
        tables = (find_unset_tables(self.network, targets, evidence) for evidence in alternatives)
        return self.network.in_order(set().union(*tables))

    @functools.cached_property
    def _working_arrows(self) -> Dag:
        return working_arrows(self.network)

    def working(self, evidence: Evidence) -> Given:
        """The graph along which the numbers can really move."""
        return Given.of(self._working_arrows, evidence)

    @property
    def event(self) -> str:
        return self.equals(self.node, self.state)

    @property
    def subject(self) -> str:
        """The number that is asked about, to start a sentence."""
        continuous = self.network[self.node].continuous
        return f"The mean of {self.name(self.node)}" if continuous else f"P({self.event})"

    def quantity(self, evidence: Evidence) -> float:
        if self.network[self.node].continuous:
            return self.inquiry.given(evidence).density(self.node).mean
        return self.chance(self.node, self.state, evidence)

    def amount(self, value: float) -> str:
        """A value of `quantity`."""
        if not self.network[self.node].continuous:
            return self.number(value)
        return format_value(value, self._get_scale())

    def format_quantity_pair(self, first: float, second: float) -> tuple[str, str]:
        """Format two values of `quantity` with enough digits to show any difference."""
        if self.network[self.node].continuous:
            return format_value_pair(first, second, self._get_scale())
        return format_pair(first, second, self.notation)

    def _get_scale(self) -> float:
        result = self.inquiry.given(self.others)
        return result.density(self.node).sd if result.possible else 0

    def name(self, node: NodeId) -> str:
        return self.network[node].name

    def names(self, nodes: Iterable[NodeId], most: int = 8) -> str:
        return listing(self.network.names(nodes), most)

    def set_name(self, nodes: Sequence[NodeId], most: int = 6) -> str:
        """One name, or several in braces, so that "and" stays free to join two sets."""
        names = self.network.names(nodes[:most]) + ["…"] * (len(nodes) > most)
        return names[0] if len(nodes) == 1 else "{" + ", ".join(names) + "}"

    def equals(self, node: NodeId, state: int) -> str:
        return f"{self.name(node)} = {self.network[node].states[state]}"

    def findings(self, evidence: Evidence, most: int = 5) -> str:
        return listing(describe_all(self.network, evidence), most)

    def given_phrase(self, evidence: Evidence) -> str:
        return f"given {self.findings(evidence)}" if evidence else "with nothing observed"

    def number(self, value: float) -> str:
        return format_probability(value, self.notation)

    def chance(self, node: NodeId, state: int, evidence: Evidence) -> float:
        return unrounded(self.inquiry.given(evidence).posterior(node).tolist())[state]

    def samples(self, node: NodeId) -> list[Observation]:
        """Findings to compare: the first states, or a low, a middle and a high value."""
        if count := len(self.network[node].states):
            return [Observation(state) for state in range(min(count, MOST_SAMPLES))]
        values = spread_values(self.inquiry.given(self.others).density(node), 3)
        return [Observation(value=value) for value in values]

    def note_unset_tables(self, report: Report, tables: Sequence[NodeId]) -> None:
        if text := describe_unset_tables(self.network, tables, "This explanation"):
            report.say(text, Tone.PROBLEM)

    def note_uncut(self, report: Report) -> None:
        if done := interventions(self.evidence):
            report.aside(
                f"This is about the graph as drawn, without the cuts of {self.findings(done)}."
            )

    def check_apart(self) -> None:
        if both := set(self.first).intersection(self.second):
            raise ModelError(
                f'"{self.name(min(both))}" is on both sides of the question, '
                "which must be about different nodes."
            )

    def note_set_aside(self, report: Report, cuts_stay: bool = False) -> None:
        if own := without(self.evidence, self.in_graph if cuts_stay else self.others):
            report.aside(
                f"Left out here, because the question is about that node: {self.findings(own)}."
            )
