"""Matching the numbers in a column to a node whose states are intervals."""

import itertools
from collections.abc import Collection, Sequence

import numpy as np

from bneditor.data.strays import Stray, StrayError
from bneditor.data.tabulated import parse_numbers
from bneditor.errors import ModelError, counted, listing, located
from bneditor.formats.sheets import numerals
from bneditor.formats.sheets.cells import RawColumn
from bneditor.model.dataset import MISSING, Column, as_codes
from bneditor.model.intervals import find_state, locate_values
from bneditor.model.network import Node
from bneditor.model.table import Array

# More than this share of a column out of range suggests another unit, and is refused.
_MAX_OUTLIER_SHARE = 0.05


def assign_intervals(column: Column, node: Node) -> Column:
    """Return the continuous `column` in the node's states.

    Raise `ModelError` for a value that is in no state's interval, or in several.
    """
    intervals = node.get_intervals()
    indexes = locate_values([*intervals.values()], column.values)
    if (is_unmatched := (indexes < 0) & ~column.absent).any():
        with located(f'The column "{column.name}"'):
            find_state(node.name, intervals, float(column.values[is_unmatched.argmax()]))
    state_indexes = [index for index, state in enumerate(node.states) if state in intervals]
    lookup = as_codes([*state_indexes, MISSING], len(node.states))
    return Column(column.name, node.states, lookup[np.maximum(indexes, -1)])


def match_numerals(column: Column, node: Node, texts: Sequence[str]) -> dict[str, int]:
    """Return the state's index for each of `texts` that is a number.

    Raise `StrayError` for numbers that are in no state's interval, or in several.
    """
    values = {text: value for text in texts if (value := numerals.number(text, ".")) is not None}
    numbers: Array = np.array([*values.values()], float)
    try:
        codes = assign_intervals(Column(column.name, (), numbers), node).values
    except ModelError as error:
        is_unmatched = locate_values([*node.get_intervals().values()], numbers) < 0
        strays = [Stray(text) for text in itertools.compress(values, is_unmatched)]
        raise StrayError(str(error), strays) from None
    return dict(zip(values, codes.tolist(), strict=True))


def find_outliers(
    raw: RawColumn, node: Node, missing_texts: Collection[str]
) -> tuple[list[str], str]:
    """Return the few numbers beyond the node's outermost bounds, and a note that names them.

    There are none if a state has no interval, because the numbers may belong to that state.
    """
    intervals, values = node.get_intervals().values(), parse_numbers(raw)
    if len(intervals) < len(node.states):
        return [], ""
    low, high = min(ends.low for ends in intervals), max(ends.high for ends in intervals)
    missing_codes = np.array([numerals.number(text, raw.mark) for text in missing_texts], float)
    values = values[~np.isnan(values) & ~np.isin(values, missing_codes)]
    outliers = values[(values < low) | (values > high)]
    if len(outliers) > _MAX_OUTLIER_SHARE * len(values):
        return [], ""
    texts = [f"{value:.15g}" for value in np.unique(outliers).tolist()]
    return texts, (
        f"numbers outside the node's range of {low:.15g} to {high:.15g} are read as missing, in "
        f"{counted(len(outliers), 'row')}: {listing(texts, 6)}."
    )
