"""Changing the numbers of a table. A row that does not sum to 1 is held back as a draft."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from bneditor.editing.replacing import with_nodes
from bneditor.model.dag import NodeId
from bneditor.model.drafts import Row, Rows
from bneditor.model.gate import Gate
from bneditor.model.gaussian import Gaussian
from bneditor.model.snapshot import Model
from bneditor.model.table import get_sum_tolerance
from bneditor.notation import remainder


def is_distribution(row: Row) -> bool:
    return all(value >= 0 for value in row) and abs(sum(row) - 1) <= 1e-12


def _is_rounded(row: Row) -> bool:
    """Whether the row is a distribution but for rounding, by the rule for files."""
    return all(value >= 0 for value in row) and abs(sum(row) - 1) <= get_sum_tolerance(len(row))


def enter_rows(model: Model, node: NodeId, rows: Rows) -> tuple[Model, Rows]:
    """Put the rows in the node's numbers, but hand back probabilities that do not sum to 1."""
    old = model.network[node].distribution
    any_numbers = isinstance(old, Gaussian | Gate)
    if not any_numbers:
        rows = {i: normalised(row) if _is_rounded(row) else row for i, row in rows.items()}
    drafts = {i: row for i, row in rows.items() if not (any_numbers or is_distribution(row))}
    ready = [index for index in rows if index not in drafts]
    if not ready:
        return model, drafts
    values, unset = old.rows.copy(), old.unset_rows.copy()
    values[ready] = [rows[index] for index in ready]
    unset[ready] = False
    table = old.with_rows(values, unset)
    return with_nodes(model, replace(model.network[node], distribution=table)), drafts


def with_values(row: Row, values: Mapping[int, float]) -> Row:
    return tuple(values.get(state, value) for state, value in enumerate(row))


def completed(row: Row, state: int) -> Row:
    """The row with what the others leave in this state; unchanged if they pass 1."""
    rest = remainder(value for other, value in enumerate(row) if other != state)
    return (
        row
        if rest < 0 or math.isclose(rest, row[state], rel_tol=1e-14)
        else with_values(row, {state: rest})
    )


def normalised(row: Row) -> Row:
    """The row scaled to 1; unchanged if it is all zeros."""
    total = sum(row)
    return row if total == 0 or is_distribution(row) else tuple(value / total for value in row)


def dragged(row: Row, state: int, value: float) -> Row:
    """The row with one value set, and the others sharing the rest in their old proportions."""
    others = [other for other in range(len(row)) if other != state]
    if not others:
        return row
    total, rest = sum(row[other] for other in others), remainder([value])
    shares = {other: rest * (row[other] / total if total else 1 / len(others)) for other in others}
    return with_values(row, {state: value, **shares})


def evened(row: Row, states: Collection[int]) -> Row:
    """The chosen states share equally what the others leave."""
    return _shared(row, states, [1 / len(states)] * len(states))


def randomised(row: Row, states: Collection[int], rng: np.random.Generator) -> Row:
    """The chosen states share at random what the others leave, in whole thousandths of it."""
    counts = rng.multinomial(1000, rng.dirichlet(np.ones(len(states))))
    return _shared(row, states, (counts / 1000).tolist())


def _shared(row: Row, states: Collection[int], shares: Sequence[float]) -> Row:
    rest = max(0.0, remainder(value for state, value in enumerate(row) if state not in states))
    return with_values(row, {s: rest * share for s, share in zip(states, shares, strict=True)})
