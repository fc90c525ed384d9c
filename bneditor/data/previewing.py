"""What a column would be under a choice, in words, before the data are taken."""

from typing import NamedTuple

import numpy as np

from bneditor.data.choices import Choice, Use, column_of, counts_of, in_natural_order
from bneditor.data.counting import tabulate
from bneditor.data.matching import Misfit, misfit
from bneditor.errors import Error, counted
from bneditor.formats.sheets import numerals
from bneditor.formats.sheets.cells import RawColumn, RawTable
from bneditor.model.network import Node

MOST_VALUES = 300
_MOST_NAMED = 12


class Summary(NamedTuple):
    values: str = ""
    missing: int = 0
    problem: str = ""  # the column cannot be taken so
    misfit: Misfit | None = None  # it can, but not by its node


def summary(table: RawTable, at: int, choice: Choice, node: Node | None) -> Summary:
    raw = table.columns[at]
    if choice.use is Use.OUT:
        return Summary(choice.reason.capitalize())
    try:
        if choice.use is Use.COUNT:
            return Summary(f"{counted(round(counts_of(table, raw, choice).sum()), 'case')} in all")
        column = column_of(table, raw, choice)
    except Error as error:
        return Summary(problem=str(error))
    missing = int(column.absent.sum())
    values = ", ".join(column.states[:_MOST_NAMED]) + ", …" * bool(column.states[_MOST_NAMED:])
    if choice.use is Use.BINS:
        sizes = zip(column.states, tabulate([column], None).tolist(), strict=True)
        values = ", ".join(f"{state} ({size:,.0f})" for state, size in sizes)
    if column.continuous and missing < len(column.values):
        values = f"{np.nanmin(column.values):.6g} to {np.nanmax(column.values):.6g}"
    return Summary(values, missing, misfit=misfit(column, node) if node else None)


def listed_values(raw: RawColumn, use: Use) -> list[tuple[str, int]]:
    """The texts that can be renamed or marked as missing, up to a limit, with their rows."""
    tally = raw.tally().tolist()
    found = sorted(zip(raw.texts, tally, strict=True), key=lambda each: -each[1])
    if use is not Use.STATES:
        found = [each for each in found if numerals.number(each[0], raw.mark) is None]
    kept = dict([each for each in found if each[0] or each[1]][:MOST_VALUES])
    return [(text, kept[text]) for text in in_natural_order(kept)]
