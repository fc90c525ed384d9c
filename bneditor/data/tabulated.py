"""Telling a table of counts from one of cases, and undoing what a pivot table does to it."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from bneditor.errors import counted
from bneditor.formats.sheets import numerals
from bneditor.formats.sheets.cells import RawColumn, RawTable
from bneditor.formats.sheets.frame import COUNT_HEADING, MARGIN_LABEL
from bneditor.model.names import folded
from bneditor.model.table import Array

_COUNT = {"count", "counts", "freq", "frequency"}
_PERHAPS_COUNT = {"n", "cases", "number", "total"}
_SPARSEST = 8  # combinations for each row


def _share_of_numbers(raw: RawColumn) -> float:
    texts = [text for text in raw.texts if text not in ("", "?")]
    if raw.numbers is not None or not texts:
        return 1
    return sum(bool(numerals.readings(text)) for text in texts) / len(texts)


def _labels(table: RawTable, counts: int) -> list[RawColumn]:
    """The other columns, but for shares, row numbers and whatever else has a number a row."""
    rows = len(table.row_numbers)
    others = [c for at, c in enumerate(table.columns) if at != counts and c.numbers is None]
    named = [c for c in others if c.name and not c.too_varied and any(c.texts)]

    def is_measure(raw: RawColumn) -> bool:
        fractions = any(re.search(r"[.,]\d*[1-9]|%", text) for text in raw.texts)
        varied = 2 * len(raw.texts) > rows if fractions else len(raw.texts) == rows
        return varied and _share_of_numbers(raw) > 0.5

    return [raw for raw in named if not is_measure(raw)] or named[:1]


def _repeats(columns: Sequence[RawColumn]) -> int:
    return len(columns[0].codes) - int(np.unique([c.codes for c in columns], axis=1).shape[1])


def parse_numbers(raw: RawColumn) -> Array:
    """Return each cell's number, or NaN."""
    values = np.array([numerals.number(text, raw.mark) for text in (*raw.texts, "")], float)
    numbers: Array = values[raw.codes]
    return numbers if raw.numbers is None else np.where(raw.codes < 0, raw.numbers, numbers)


def _is_amount(table: RawTable, index: int) -> bool:
    """Whether a column such as Total holds fractions or the sum of its row, and so no counts."""
    others = [*map(parse_numbers, table.columns)]
    values = others.pop(index)
    terms = [numbers for numbers in others if not np.isnan(numbers).any()]
    return bool((values % 1 > 0).any() or (len(terms) > 1 and np.allclose(sum(terms), values)))


def is_case_count(raw: RawColumn) -> bool:
    """Whether its heading declares counts, beside rows that are cases and not a pivot table."""
    return folded(raw.name) == folded(COUNT_HEADING)


def count_column(table: RawTable, taken: Collection[int]) -> tuple[int | None, dict[int, str]]:
    """A column with such a name holds counts if the others list combinations. Also remarks."""
    rows, remarks = len(table.row_numbers), {}
    for at, raw in reversed(list(enumerate(table.columns))):
        key = folded(raw.name)
        count_remark = f'"{raw.name}" is read as the number of cases in each row.'
        if at not in taken and is_case_count(raw):
            return at, {at: count_remark}
        if at in taken or key not in _COUNT | _PERHAPS_COUNT or _share_of_numbers(raw) < 0.5:
            continue
        if key in _PERHAPS_COUNT and _is_amount(table, at):
            continue
        labels = _labels(table, at)
        repeats = _repeats(labels) if labels else rows
        dense = math.prod(len(label.texts) for label in labels) <= _SPARSEST * rows
        listed = dense and (not repeats or any("" in label.texts for label in labels))
        if labels and 2 * repeats <= rows and (key in _COUNT or listed):
            return at, {at: count_remark}
        if key in _COUNT or raw.name == "n" or (dense and 2 * repeats <= rows):
            remarks[at] = (
                f'"{raw.name}" is read as a variable, not as the number of cases in each row, '
                "because the other columns do not list each combination once."
            )
    return None, remarks


def without_margins(table: RawTable, at: int) -> RawTable:
    """Rows that are called totals go, if they do add up to the rest."""
    raw, labels = table.columns[at], _labels(table, at)
    if not labels:
        return table
    counts = parse_numbers(raw)
    called = [np.array([bool(MARGIN_LABEL.search(t)) for t in c.texts])[c.codes] for c in labels]
    blank = np.all([np.array([not t for t in c.texts])[c.codes] for c in labels], axis=0)
    for margins in (np.any(called, axis=0) | blank, np.any(called, axis=0)):
        theirs, rest = counts[margins].sum(), counts[~margins].sum()
        if theirs >= rest > 0 and theirs % rest == 0:
            told = f"Left out as totals of the others: {counted(int(margins.sum()), 'row')}."
            return table.without(margins, told)
    return table


def filled_down(table: RawTable, at: int) -> RawTable:
    """A blank label means "as above", if that gives each combination one row."""
    labels, filled = _labels(table, at), {}
    for raw in labels[:-1]:
        if (blank := raw.holds("")).any() and not blank[0]:
            above = np.maximum.accumulate(np.where(blank, 0, np.arange(len(blank))))
            filled[raw] = replace(raw, codes=raw.codes[above])
    if not filled or _repeats([filled.get(raw, raw) for raw in labels]):
        return table
    return table._replace(
        columns=[filled.get(raw, raw) for raw in table.columns],
        notes=[*table.notes, "An empty label is read as the one above it."],
    )
