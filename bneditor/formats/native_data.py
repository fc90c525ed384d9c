"""A model's data in the native format, one row a line."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from bneditor.errors import FileError, counted
from bneditor.formats import native_schema
from bneditor.model import limits
from bneditor.model.dataset import MISSING, Column, Dataset, as_codes, wrong_counts


def read_data(saved: native_schema.Data) -> Dataset:
    width = len(saved.columns) + saved.counted
    if not saved.rows:
        raise FileError("There are no rows.")
    if len(saved.rows) * len(saved.columns) > limits.SAVED_CELLS:
        raise FileError(f"A model holds at most {limits.SAVED_CELLS:,} cells of data.")
    for number, row in enumerate(saved.rows, 1):
        if len(row) != width:
            raise FileError(f"Row {number} has {counted(len(row), 'cell')} but needs {width:,}.")
    cells = list(zip(*saved.rows, strict=True))
    counts = None
    if saved.counted:
        counts = np.array([math.nan if isinstance(c, str) else c for c in cells[-1]], float)
        if (wrong := wrong_counts(counts)).any() or not counts.any():
            raise FileError(f"Row {wrong.argmax() + 1} must end in a whole number of cases.")
    columns = tuple(map(_column, saved.columns, cells, strict=False))
    return Dataset(columns, counts, saved.source, private=False)


def _column(saved: native_schema.Column, cells: Sequence[Any]) -> Column:
    codes = {None: MISSING} | {state: index for index, state in enumerate(saved.states)}
    for number, cell in enumerate(cells, 1):
        is_number = isinstance(cell, float) and abs(cell) <= limits.VALUE
        if cell not in codes and (saved.states or not is_number):
            wanted = "one of its states" if saved.states else "a number"
            raise FileError(f'Row {number}, column "{saved.name}": {cell!r:.40} is not {wanted}.')
    if saved.states:
        return Column(saved.name, saved.states, as_codes([codes[c] for c in cells], len(codes)))
    return Column(saved.name, (), np.array(cells, float))


def column_fields(data: Dataset) -> list[dict[str, object]]:
    return [{"name": c.name, **({"states": c.states} if c.states else {})} for c in data.columns]


def data_rows(data: Dataset) -> list[tuple[object, ...]]:
    counts = [] if data.counts is None else [data.counts.astype(int).tolist()]
    return list(zip(*(column.cells() for column in data.columns), *counts, strict=True))
