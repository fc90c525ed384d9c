"""Laying data against a network, so that each column is in its node's own states."""

import itertools
from collections.abc import Container, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from bneditor.data.cases import Cases
from bneditor.data.interval_matching import assign_intervals, match_numerals
from bneditor.data.strays import Stray, StrayError, nearest, stray_error
from bneditor.editing.reshaping import reshape
from bneditor.errors import ContinuousParentError, Error, ModelError, listing
from bneditor.formats.sheets import numerals
from bneditor.formats.sheets.missing_marks import is_missing_mark
from bneditor.model.dag import NodeId
from bneditor.model.dataset import MISSING, Column, Dataset, as_codes
from bneditor.model.evidence import Evidence, Observation
from bneditor.model.names import matches, parse_boolean
from bneditor.model.network import DEFAULT_STATES, Network, Node
from bneditor.model.snapshot import Model
from bneditor.model.table import Table


def paired(network: Network, data: Dataset) -> dict[NodeId, Column]:
    if not (columns := data.by_node(network)):
        raise ModelError(
            f"No column has the name of a node. The columns are {listing(data.names, 6)}; "
            f"the nodes are {listing(network.names(network.nodes), 6) or 'yet to be drawn'}."
        )
    return columns


def align(network: Network, data: Dataset) -> Cases:
    columns = paired(network, data)
    return Cases({n: fitted(column, network[n]) for n, column in columns.items()}, data.weights)


def case_evidence(network: Network, data: Dataset, row: int) -> Evidence:
    evidence = {}
    for node, column in align(network, data.taking(slice(row, row + 1))).columns.items():
        if column.complete:
            value = column.values.item()
            evidence[node] = Observation(value=value) if column.continuous else Observation(value)
    return evidence


def fitted(column: Column, node: Node) -> Column:
    if column.states == node.states:
        return column
    if node.continuous:
        return _as_numbers(column, node)
    intervals = node.get_intervals()
    if intervals and column.continuous:
        return assign_intervals(column, node)
    if column.continuous:
        values, codes = np.unique(column.values, return_inverse=True)
        texts = tuple(f"{value:.15g}" for value in values[: len(node.states) + 1].tolist())
        if len(values) > len(node.states) + 1:
            raise ModelError(
                f'The column "{column.name}" holds numbers, but the node has states. Put the '
                "column in bins, or make the node continuous."
            )
        column = Column(column.name, texts, as_codes(codes, len(texts)))
    index = {state: at for at, state in enumerate(node.states)}
    found = {text: index[state] for text, state in matches(column.states, node.states).items()}
    by_value: dict[object, int] = {numerals.number(state, "."): at for state, at in index.items()}
    by_value.pop(None, None)
    by_truth = {parse_boolean(state): at for state, at in index.items()}
    is_boolean = len(index) == 2 and by_truth.keys() == {True, False}
    for text in set(column.states) - found.keys():
        if (number := numerals.number(text, ".")) in by_value:
            found[text] = by_value[number]
        elif is_boolean and (truth := parse_boolean(text)) is not None:
            found[text] = by_truth[truth]
    used = np.bincount(column.values + 1, minlength=len(column.states) + 1)[1:]
    if intervals:
        unmatched = itertools.compress(column.states, used)
        found |= match_numerals(column, node, [text for text in unmatched if text not in found])
    strangers = [
        text
        for text, count in zip(column.states, used.tolist(), strict=True)
        if count and text not in found and not is_missing_mark(text)
    ]
    if strangers:
        raise stray_error(column, node, strangers, found)
    return column.recoded(node.states, [found.get(text, MISSING) for text in column.states])


def _as_numbers(column: Column, node: Node) -> Column:
    values = [numerals.number(state, ".") for state in column.states]
    pairs = zip(column.states, values, strict=True)
    if words := [text for text, value in pairs if value is None and not is_missing_mark(text)]:
        raise StrayError(
            f'"{node.name}" is continuous, but its column has "{words[0]}", which is no number.',
            [*map(Stray, words)],
        )
    return Column(column.name, (), np.array([*values, None], float)[column.values])


def is_sketch(node: Node) -> bool:
    """Whether it is only a name so far."""
    table = node.distribution
    return node.states == DEFAULT_STATES and isinstance(table, Table) and bool(table.unset.all())


def find_adopted_states(network: Network, data: Dataset) -> dict[NodeId, tuple[str, ...]]:
    """Return the column's states for each node that is only a name and should take them."""
    states = {}
    for node, column in data.by_node(network).items():
        if not is_sketch(network[node]):
            continue
        if column.states and len(matches(column.states, DEFAULT_STATES)) == len(column.states):
            continue
        children = (network[child].distribution for child in network.dag.children[node])
        if not all(child.unset_rows.all() for child in children):
            # Other states would clear the children's numbers, and yes and no fit as they are.
            with suppress(ModelError):
                fitted(column, network[node])
                continue
        states[node] = column.states
    return states


def adopt_states(model: Model, states: Mapping[NodeId, tuple[str, ...]]) -> Model:
    """Give nodes the `states` of `find_adopted_states`. Without any, a node becomes continuous."""
    try:
        return reshape(model, states, {})
    except ContinuousParentError as error:
        raise ModelError(
            f"{str(error).removesuffix('Discretise it first.')}Put its column in bins."
        ) from None


def with_columns_states(model: Model, data: Dataset) -> Model:
    """Each node that its column does not fit takes the column's states, and loses its numbers."""
    network, states = model.network, {}
    for node, column in data.by_node(network).items():
        try:
            fitted(column, network[node])
        except ModelError:
            states[node] = column.states
    discrete = {node.id for node in network if states.get(node.id, node.states)}
    parents = {n: tuple(p for p in network[n].parents if p in discrete) for n in discrete}
    return reshape(model, states, parents)


def losing_numbers(before: Network, after: Network) -> list[str]:
    """The nodes that had some of their numbers set, and have none now."""
    return [
        node.name
        for node in before
        if after[node.id].distribution is not node.distribution
        and not (node.distribution.has_unset and node.distribution.unset_rows.all())
    ]


class Misfit(NamedTuple):
    column: str
    text: str
    strays: Sequence[Stray] = ()


class Mismatch(NamedTuple):
    nodes: list[str]  # without a column, and not marked as latent
    columns: list[str]  # without a node
    problems: list[Misfit]  # with columns that their nodes cannot take

    @property
    def notes(self) -> list[str]:
        nodes, columns = ([f'"{name}"' for name in names] for names in self[:2])
        return [f"No column matches {listing(nodes, word='or')}."] * bool(nodes) + [
            f"No node matches the column {listing(columns, word='or')}."
        ] * bool(columns)

    def check_spelling(self) -> None:
        """A misspelt column would quietly turn its node into a latent one."""
        for node in self.nodes[:50]:
            if meant := nearest(node, self.columns, 0.8):
                raise ModelError(
                    f'No column matches the node "{node}". Did you mean "{meant}"? Rename one of '
                    "the two, or leave that column out."
                )


def misfit(column: Column, node: Node) -> Misfit | None:
    """Why the node cannot take the column, if it cannot. One that is only a name takes any."""
    try:
        if not is_sketch(node):
            fitted(column, node)
    except Error as error:
        strays = error.strays if isinstance(error, StrayError) and column.states else ()
        return Misfit(column.name, str(error), strays)
    return None


def without_column(network: Network, matched: Container[NodeId]) -> list[str]:
    return [node.name for node in network if node.id not in matched and not node.latent]


def unpaired(network: Network, data: Dataset) -> Mismatch:
    """By names alone, so without `problems`, which cost a pass over the data."""
    columns = data.by_node(network)
    taken = {column.name for column in columns.values()}
    return Mismatch(
        without_column(network, columns),
        [name for name in data.names if name not in taken],
        [],
    )


def mismatch(network: Network, data: Dataset) -> Mismatch:
    problems = (misfit(column, network[node]) for node, column in data.by_node(network).items())
    return unpaired(network, data)._replace(problems=[*filter(None, problems)])
