"""The outcome of predicting a node in every row, and the rows with their predictions added."""

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from bneditor.data.loading import Wishes, load_data
from bneditor.data.validation import Relearned
from bneditor.editing.nodes import Namer
from bneditor.errors import ModelError, counted
from bneditor.formats.sheets.cells import tidy
from bneditor.model.dataset import MISSING, Column, Dataset, Values, as_codes
from bneditor.model.network import Network
from bneditor.model.table import Array


@dataclass(frozen=True, eq=False)
class Prediction:
    """Of a continuous target there are means and `error`, and no accuracy or confusion."""

    target: str
    states: tuple[str, ...]
    folds: int  # 0 if the model's own tables were used
    relearned: Relearned
    posteriors: Array = field(repr=False)  # a row for each of the data's; NaN if it is impossible
    cases: int  # in which the target is known
    impossible: int  # cases with probability 0; those with a known target count as wrong
    impossible_rows: list[int] = field(repr=False)  # by their numbers in the source, from 1
    confusion: Array = field(repr=False)  # cases by true state, then by predicted state
    error: float  # the root of the mean squared error
    baseline: float  # the accuracy of the commonest state, or the error of the mean
    notes: list[str] = field(repr=False)  # what was scored, and what qualifies the score
    data: Dataset = field(repr=False)

    @property
    def accuracy(self) -> float:
        return (
            float(self.confusion.trace()) / self.cases if self.cases and self.states else math.nan
        )

    @property
    def predicted(self) -> list[str | float | None]:
        return self._create_columns(())[0].cells()

    def beside(self, data: Any) -> Any:
        """Return `data` with columns for the prediction and each state's probability.

        A data frame gives a copy of itself, lists by name give a dict, and a `Dataset` or a path
        gives a `Dataset`, which is saved with every row and column of its source. Raises
        `ModelError` if `data` have another number of rows than was predicted.
        """
        if isinstance(data, str | os.PathLike):
            is_source = Path(data).resolve() == self.data.source_path
            data = self.data if is_source else load_data(data, Network(), Wishes(for_nodes=True))[0]
        if isinstance(data, Dataset):
            return self._append_to_dataset(data)
        if not hasattr(data, "items"):
            raise ModelError("data must be a Dataset, a path, lists by name or a data frame.")
        row_count = max((len(values) for _, values in data.items()), default=0)
        source, indexes = self.data.source_table, np.arange(row_count)
        if source and not source.header_number and source.count_rows() == row_count:
            indexes = source.case_numbers - 1  # reading left out rows such as subtotals
        self._check_row_count(len(indexes))
        added = {}
        for column in self._create_columns(str(name) for name, _ in data.items()):
            cells = np.full(row_count, None, object)
            cells[indexes] = column.cells()
            added[column.name] = cells.tolist()
        return {**data, **added} if isinstance(data, Mapping) else data.assign(**added)

    def _append_to_dataset(self, data: Dataset) -> Dataset:
        self._check_row_count(data.rows)
        source = data.source_table
        columns = self._create_columns([*data.names, *map(tidy, source.header if source else ())])
        if source:
            source = replace(source, appended_count=source.appended_count + len(columns))
        return replace(data, columns=(*data.columns, *columns), source_table=source)

    def _check_row_count(self, row_count: int) -> None:
        if row_count != len(self.posteriors):
            raise ModelError(
                f"data has {counted(row_count, 'row')}, but the prediction is for "
                f"{len(self.posteriors):,}."
            )

    def _create_columns(self, taken_names: Iterable[str]) -> Sequence[Column]:
        namer = Namer(list(taken_names))
        name = namer.fresh(f"Predicted {self.target}"[:990])
        if self.states:
            codes = as_codes(find_likeliest_states(self.posteriors), len(self.states))
            columns = [Column(name, self.states, codes)]
        else:
            columns = [Column(name, (), self.posteriors[:, 0].copy())]
        for state, values in zip(self.states, self.posteriors.T, strict=False):
            columns.append(Column(namer.fresh(f"P({state[:980]})"), (), values.copy()))
        if (is_impossible := np.isnan(self.posteriors[:, 0])).any():
            codes = as_codes(is_impossible, 2)
            columns.append(Column(namer.fresh("Status"), ("predicted", "impossible"), codes))
        return columns


def find_likeliest_states(posteriors: Array) -> Values:
    """Return the first of the states that tie, whatever rounding did to them, or MISSING."""
    best = (posteriors >= posteriors.max(axis=1, keepdims=True) - 1e-12).argmax(axis=1)
    return np.where(np.isnan(posteriors[:, 0]), MISSING, best)
