"""Reducing rows to the aggregates that the counts and graph test panels display."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bneditor.data.auditing import Audit, Claim
from bneditor.data.counting import tabulate
from bneditor.data.independence import Outcome, Tester
from bneditor.errors import ModelError
from bneditor.model.aggregates import (
    CountsSummary,
    CountTable,
    GraphTestSummary,
    IndependenceClaim,
    IndependenceResult,
)
from bneditor.model.dataset import Column, Dataset
from bneditor.model.network import Network
from bneditor.model.table import Array, Mask, row_condition

_MAX_GROUPS = 12
_MAX_ROWS, _MAX_COLUMNS = 12, 4
_MAX_CELLS = 2**22
_MAX_NOT_REJECTED = 5


class Question(NamedTuple):
    x: str
    y: str
    split: tuple[str, ...] = ()
    state: int = 0  # of x


def summarise_counts(
    data: Dataset, question: Question, observed: Sequence[str | None] = ()
) -> CountsSummary:
    """Test and tabulate the columns of `question`.

    `observed` has a state or None for each column of the split. If it is given, only the groups
    that agree with it are tabulated, and the unsplit table is not. Raises `ModelError` if the
    columns cannot be tested.
    """
    x, y, *split = map(data.column, (question.x, question.y, *question.split))
    test = Tester(data.counts).test(x, y, split)
    if not test.cases:
        raise ModelError(f"No case has a value for {'all of these' if split else 'both'}.")
    # Both tests must be about the same cases, or the split would not be all that differs.
    incomplete = np.logical_or.reduce([column.absent for column in (x, y, *split)])
    unsplit_test = Tester(np.where(incomplete, 0, data.weights)).test(x, y) if split else test
    state = min(question.state, max(len(x.states) - 1, 0))
    x_indexes = list(range(len(x.states)))
    if len(x_indexes) > _MAX_COLUMNS:
        x_indexes = sorted({state, *range(_MAX_COLUMNS - 2)})
    sizes = [len(column.states) for column in (*split, y, x)]
    tables, groups, reversal = [], [], None
    if 0 < math.prod(sizes) <= _MAX_CELLS:
        counts = tabulate([*split, y, x], data.counts).reshape(-1, *sizes[-2:])
        reversal = _find_reversal(counts, state)
        groups = _find_groups(counts, split, observed) if split else []
        headings = [(column.name, column.states) for column in split]
        for group in groups[:_MAX_GROUPS]:
            states = tuple(label for _, label in row_condition(group, headings))
            tables.append(CountTable(_pool_unlisted_states(counts[group], x_indexes), states))
        if not observed:
            tables.append(CountTable(_pool_unlisted_states(counts.sum(axis=0), x_indexes)))
    return CountsSummary(
        x.name,
        y.name,
        _convert_outcome(test),
        _convert_outcome(unsplit_test),
        split=tuple(column.name for column in split),
        observed=tuple(observed),
        continuous=0 in sizes,
        state=x.states[state] if tables else None,
        x_states=tuple(x.states[index] for index in x_indexes) if tables else (),
        y_states=y.states[:_MAX_ROWS] if tables else (),
        y_state_count=len(y.states) if tables else 0,
        group_count=len(groups),
        reversal=None if reversal is None else y.states[reversal],
        incomplete_cases=data.cases - test.cases,
        tables=tuple(tables),
    )


def _find_groups(
    counts: Array, split: Sequence[Column], observed: Sequence[str | None]
) -> list[int]:
    """Return the indexes of the non-empty groups that agree with `observed`."""
    groups = np.arange(len(counts)).reshape([len(column.states) for column in split])
    selection = tuple(
        slice(None) if state is None else column.states.index(state)
        for column, state in zip(split, observed, strict=False)
    )
    groups = np.ravel(groups[selection])
    return list(groups[counts[groups].sum(axis=(1, 2)) > 0].tolist())


def _pool_unlisted_states(counts: Array, x_indexes: list[int]) -> tuple[tuple[int, ...], ...]:
    if len(counts) > _MAX_ROWS:
        counts = np.vstack([counts[:_MAX_ROWS], counts[_MAX_ROWS:].sum(axis=0)])
    listed = counts[:, x_indexes]
    if len(x_indexes) < counts.shape[1]:
        listed = np.column_stack([listed, counts.sum(axis=1) - listed.sum(axis=1)])
    return tuple(tuple(map(round, row)) for row in listed.tolist())


def _find_reversal(counts: Array, state: int) -> int | None:
    """Return a state of y whose association with x's `state` reverses in every group."""
    if len(counts) < 2:
        return None

    def get_signs(tables: Array) -> tuple[Array, Mask]:
        hits, totals = tables[..., state], tables.sum(axis=-1)
        all_hits, cases = hits.sum(axis=-1, keepdims=True), totals.sum(axis=-1, keepdims=True)
        return np.sign(hits * cases - all_hits * totals), (totals > 0) & (totals < cases)

    (unsplit, _), (grouped, comparable) = get_signs(counts.sum(axis=0)), get_signs(counts)
    opposite = ((grouped == -unsplit) | ~comparable).all(axis=0)
    is_reversed = opposite & (unsplit != 0) & (comparable.sum(axis=0) > 1)
    return int(is_reversed.argmax()) if is_reversed.any() else None


def summarise_audit(audit: Audit, network: Network, max_rejected: int | None) -> GraphTestSummary:
    """Keep the totals of `network`'s audit, and the claims that a report lists."""
    rejected = audit.rejected
    return GraphTestSummary(
        {node.name: tuple(network.names(node.parents)) for node in network},
        audit.level,
        len(audit.claims),
        len(rejected),
        audit.untested,
        tuple(map(_convert_claim, rejected[:max_rejected])),
        tuple(map(_convert_claim, audit.claims[len(rejected) :][:_MAX_NOT_REJECTED])),
    )


def _convert_claim(claim: Claim) -> IndependenceClaim:
    test = _convert_outcome(claim.outcome)
    return IndependenceClaim(claim.first, claim.second, tuple(claim.given), test, claim.corrected)


def _convert_outcome(outcome: Outcome) -> IndependenceResult:
    return IndependenceResult(**outcome._asdict())
