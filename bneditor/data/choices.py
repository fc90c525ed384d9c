"""What a column is taken for, and the data that follow from those choices."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from bneditor.data.bins import binned
from bneditor.errors import FileError, ModelError
from bneditor.formats.sheets import numerals
from bneditor.formats.sheets.cells import RawColumn, RawTable
from bneditor.formats.sheets.writing import all_columns
from bneditor.model import limits
from bneditor.model.dataset import MISSING, Column, Dataset, as_codes, wrong_counts
from bneditor.model.table import Array
from bneditor.options import Option

_LADDER = [
    "yes",
    "true",
    "no",
    "false",
    "none",
    "zero",
    "low",
    "mild",
    "medium",
    "moderate",
    "normal",
    "high",
    "severe",
]
_RUNGS = {word: rung for rung, word in enumerate(_LADDER)}


class Use(Option):
    STATES = "states"
    NUMBERS = "numbers"
    BINS = "bins"
    COUNT = "count of cases"
    OUT = "left out"


@dataclass(frozen=True)
class Choice:
    name: str
    use: Use
    read_as: Mapping[str, str | None] = field(default_factory=dict)  # None for a missing value
    cuts: Sequence[float] = ()
    order: Sequence[str] = ()  # states that come first, whether or not any case has them
    reason: str = ""  # why it is left out
    otherwise: Use = Use.STATES  # if it is wanted after all


def interpret(table: RawTable, choices: Sequence[Choice]) -> Dataset:
    pairs = list(zip(table.columns, choices, strict=True))
    counts = [counts_of(table, *pair) for pair in pairs if pair[1].use is Use.COUNT]
    if counts[1:]:
        raise ModelError("Only one column can hold the count of cases.")
    used = (pair for pair in pairs if pair[1].use not in (Use.COUNT, Use.OUT))
    columns = tuple(column_of(table, *pair) for pair in used)
    text = table.source_table and replace(table.source_table, case_numbers=table.row_numbers)
    return Dataset(columns, counts[0] if counts else None, table.source, source_table=text)


def as_raw(data: Dataset) -> tuple[RawTable, list[Choice]]:
    """Data whose file is not at hand, so that their columns can be chosen again."""
    columns, choices = [], []
    for column in all_columns(data):
        codes = np.where(column.absent, len(column.states), column.values if column.states else -1)
        texts, numbers = (*column.states, ""), None if column.states else column.values
        columns.append(RawColumn(column.name, texts, as_codes(codes, len(texts)), numbers))
        use = Use.STATES if column.states else Use.NUMBERS
        choices.append(Choice(column.name, use, {"": None}, order=column.states, otherwise=use))
    if data.counts is not None:
        choices[-1] = replace(choices[-1], use=Use.COUNT)
    return RawTable(data.source, columns, np.arange(1, data.rows + 1)), choices


def following(choices: Sequence[Choice], was: Dataset, now: Dataset) -> list[Choice]:
    """The choices that gave some data, once their columns or states have been renamed."""
    columns, found = zip(was.columns, now.columns, strict=True), []
    for choice in choices:
        if choice.use not in (Use.COUNT, Use.OUT):
            old, new = next(columns)
            names = {a: b for a, b in zip(old.states, new.states, strict=True) if a != b}
            choice = replace(renaming(choice, names), name=new.name)
        found.append(choice)
    return found


def renaming(choice: Choice, names: Mapping[str, str | None]) -> Choice:
    """With other names, or None for missing, for some of the states that it gives."""
    earlier = {text: meant and names.get(meant, meant) for text, meant in choice.read_as.items()}
    return replace(choice, read_as={**names, **earlier})


def column_of(table: RawTable, raw: RawColumn, choice: Choice) -> Column:
    if raw.too_varied:
        raise ModelError(f'"{raw.name}" has over {limits.STATES:,} different values.')
    if choice.use is Use.STATES:
        column = _as_states(raw, choice)
    else:
        column = Column(choice.name, (), numbers_of(table, raw, choice))
    return binned(column, choice.cuts) if choice.use is Use.BINS else column


def _as_states(raw: RawColumn, choice: Choice) -> Column:
    names, codes = [choice.read_as.get(text, text) for text in raw.texts], raw.codes
    if raw.numbers is not None:
        values, places = np.unique(raw.numbers, return_inverse=True)
        if len(values) > limits.STATES:
            raise ModelError(f'"{raw.name}" has too many values for states. Put it in bins.')
        codes = np.where(codes < 0, places + len(names), codes)
        names += [None if math.isnan(value) else f"{value:.15g}" for value in values.tolist()]
    kept = (state for state in choice.order if choice.read_as.get(state, state) == state)
    states = tuple(dict.fromkeys([*kept, *in_natural_order(filter(None, names))]))
    if not states:
        raise ModelError(f'"{raw.name}" has no values.')
    index = {state: at for at, state in enumerate(states)}
    lookup = as_codes([index[name] if name else MISSING for name in names], len(states))
    return Column(choice.name, states, lookup[codes])


def in_natural_order(names: Iterable[str]) -> list[str]:
    """Yes before no, low before high, and 2 before 10; never by the order of the rows."""

    def key(name: str) -> tuple[object, ...]:
        value = numerals.number(name, ".")
        padded = re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold())
        return _RUNGS.get(name.casefold(), len(_RUNGS)), value is None, value or 0, padded, name

    return sorted(set(names), key=key)


def numbers_of(table: RawTable, raw: RawColumn, choice: Choice) -> Array:
    values = []
    for code, text in enumerate(raw.texts):
        meant = choice.read_as.get(text, text)
        value = numerals.number(meant, raw.mark if meant == text else ".") if meant else math.nan
        if value is None:
            row = table.row_numbers[(raw.codes == code).argmax()]
            cause = (
                "could have decimals or grouped thousands. Save the column without grouping, or "
                "with another number of decimals"
                if numerals.readings(meant or "")
                else "is not a number. Correct it, or have it read as missing"
            )
            raise FileError(f'Row {row:,}, column "{raw.name}": "{(meant or "")[:40]}" {cause}.')
        values.append(value)
    found = raw.numbers
    if found is None or not all(map(math.isnan, values)):
        looked_up: Array = np.array(values)[raw.codes]
        found = looked_up if found is None else np.where(raw.codes < 0, found, looked_up)
    codes = (numerals.number(text, raw.mark) for text, meant in choice.read_as.items() if not meant)
    if marks := [code for code in codes if code is not None]:
        found = np.where(np.isin(found, marks), math.nan, found)
    return found


def counts_of(table: RawTable, raw: RawColumn, choice: Choice) -> Array:
    counts = numbers_of(table, raw, choice)
    if (wrong := wrong_counts(counts)).any():
        raise FileError(
            f'Row {table.row_numbers[wrong.argmax()]:,}, column "{raw.name}": a count must be a '
            f"whole number from 0 to {limits.COUNT:,}."
        )
    if not counts.any():
        raise FileError(f'Every count in the column "{raw.name}" is 0.')
    return counts
