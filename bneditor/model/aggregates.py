"""The figures that a lesson step shows of the data, which stand in for rows that are not saved.

Each record holds what one panel displays and nothing finer. Nodes and states are given by name,
and the records are written to a file as they are.
"""

from collections.abc import Collection, Iterable
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from bneditor.model.network import Network

Count = Annotated[int, Meta(ge=0, le=2**63 - 1)]
Probability = Annotated[float, Meta(ge=0, le=1)]


class _Record(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class IndependenceResult(_Record, frozen=True):
    """The outcome of one conditional independence test."""

    statistic: Annotated[float, Meta(ge=0, le=1e300)]
    dof: Count
    p_value: Probability
    cases: Count
    reliable: bool
    cautious: Probability


class CountTable(_Record, frozen=True):
    """Counts of y (rows) by x (columns) in one group of the split, or else in all cases.

    A last row or column beyond the listed states holds the total of the other states.
    """

    counts: tuple[tuple[Count, ...], ...]
    group: tuple[str, ...] = ()


class CountsSummary(_Record, frozen=True, tag_field="panel", tag="counts"):
    """What a counts panel shows of x and y, within the groups of the split that were observed."""

    x: str
    y: str
    test: IndependenceResult
    unsplit_test: IndependenceResult
    split: tuple[str, ...] = ()
    observed: tuple[str | None, ...] = ()
    continuous: bool = False
    state: str | None = None
    x_states: tuple[str, ...] = ()
    y_states: tuple[str, ...] = ()
    y_state_count: Count = 0
    group_count: Count = 0
    reversal: str | None = None
    incomplete_cases: Count = 0
    tables: tuple[CountTable, ...] = ()

    def __post_init__(self) -> None:
        if self.tables and self.state not in self.x_states:
            raise ValueError('"state" must be one of "x_states"')
        for table in self.tables:
            widths = {len(row) - len(self.x_states) for row in table.counts}
            if widths not in ({0}, {1}) or len(table.counts) - len(self.y_states) not in (0, 1):
                raise ValueError('"counts" must have the shape of "y_states" by "x_states"')
            if not any(map(any, table.counts)):
                raise ValueError('"counts" must hold at least one case')
            if len(table.group) not in (0, len(self.split)):
                raise ValueError('"group" must have one state for each node of "split"')

    @property
    def names(self) -> tuple[str, ...]:
        return (self.x, self.y, *self.split)

    def rename_node(self, old: str, new: str) -> CountsSummary:
        x, y, *split = _substitute(self.names, old, new)
        return replace(self, x=x, y=y, split=tuple(split))

    def rename_state(self, node: str, old: str, new: str) -> CountsSummary:
        def rename[T: str | None](owner: str, state: T) -> T | str:
            return new if (owner, state) == (node, old) else state

        def rename_group[T: str | None](states: Iterable[T]) -> tuple[T | str, ...]:
            return tuple(map(rename, self.split, states, strict=False))

        return replace(
            self,
            state=rename(self.x, self.state),
            reversal=rename(self.y, self.reversal),
            x_states=tuple(rename(self.x, state) for state in self.x_states),
            y_states=tuple(rename(self.y, state) for state in self.y_states),
            observed=rename_group(self.observed),
            tables=tuple(replace(table, group=rename_group(table.group)) for table in self.tables),
        )


class IndependenceClaim(_Record, frozen=True):
    """An independence that the graph implies, with its test and Holm-corrected p-value."""

    x: str
    y: str
    given: tuple[str, ...]
    test: IndependenceResult
    corrected: Probability


class GraphTestSummary(_Record, frozen=True, tag_field="panel", tag="fit"):
    """What a graph test shows. It applies for as long as these nodes have these parents."""

    parents: dict[str, tuple[str, ...]]
    level: Probability
    test_count: Count
    rejected_count: Count
    untested_count: Count
    rejected: tuple[IndependenceClaim, ...] = ()
    not_rejected: tuple[IndependenceClaim, ...] = ()

    @property
    def names(self) -> Collection[str]:
        return self.parents.keys()

    def applies_to(self, network: Network) -> bool:
        return all(
            network.has_name(name)
            and set(parents) == set(network.names(network.named(name).parents))
            for name, parents in self.parents.items()
        )

    def rename_node(self, old: str, new: str) -> GraphTestSummary:
        def rename(claim: IndependenceClaim) -> IndependenceClaim:
            x, y, *given = _substitute((claim.x, claim.y, *claim.given), old, new)
            return replace(claim, x=x, y=y, given=tuple(given))

        parents = (_substitute(names, old, new) for names in self.parents.values())
        return replace(
            self,
            parents=dict(zip(_substitute(self.parents, old, new), parents, strict=True)),
            rejected=tuple(map(rename, self.rejected)),
            not_rejected=tuple(map(rename, self.not_rejected)),
        )


type Aggregate = CountsSummary | GraphTestSummary


def rename_in_aggregates(
    aggregates: Iterable[Aggregate], node: str, new: str, state: str | None = None
) -> tuple[Aggregate, ...]:
    """Return the aggregates after `node`, or else its `state`, is renamed to `new`."""
    if state is not None:
        return tuple(
            summary.rename_state(node, state, new)
            if isinstance(summary, CountsSummary)
            else summary
            for summary in aggregates
        )
    # A record that already has the new name is about a deleted node, not about this one.
    return tuple(
        summary.rename_node(node, new)
        for summary in aggregates
        if new == node or new not in summary.names
    )


def _substitute(names: Iterable[str], old: str, new: str) -> tuple[str, ...]:
    return tuple(new if name == old else name for name in names)
