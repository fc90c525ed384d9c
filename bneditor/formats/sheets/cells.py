"""A column as it was read: each distinct text once, and a small code for each cell."""

import itertools
import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from bneditor.formats.sheets import numerals
from bneditor.model import limits
from bneditor.model.dataset import Values, as_codes
from bneditor.model.source_table import SourceTable
from bneditor.model.table import Array, Mask

_MOST_NUMERALS = 1000  # past this, a column's numbers are kept as numbers
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff\ud800-\udfff]")
FORMULA = re.compile(r"'*[=+\-@＝＋－＠]")  # or what would be taken for a guarded one


def tidy(cell: str) -> str:
    """Without stray spaces, nor the apostrophe that keeps a spreadsheet from seeing a formula."""
    text = " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).split())
    return text[1:] if text.startswith("'") and FORMULA.match(text) else text


@dataclass(frozen=True, eq=False)
class RawColumn:
    name: str
    texts: tuple[str, ...]
    codes: Values  # into `texts`, or -1 where `numbers` has the cell
    numbers: Array | None = None
    mark: str = "."  # decimal
    too_varied: bool = False  # it had more texts than can be states, and none was kept

    def tally(self) -> Values:
        """How many cells have each text."""
        return np.bincount(self.codes[self.codes >= 0], minlength=len(self.texts))

    def holds(self, text: str) -> Mask:
        """Which cells have this text."""
        if text not in self.texts:
            return np.zeros(len(self.codes), bool)
        return np.asarray(self.codes == self.texts.index(text))

    def taking(self, rows: Mask) -> RawColumn:
        codes = self.codes[rows]
        used = np.bincount(codes[codes >= 0], minlength=len(self.texts)) > 0
        texts = tuple(itertools.compress(self.texts, used))
        lookup = as_codes(np.append(used.cumsum() - 1, -1), len(texts))
        numbers = None if self.numbers is None else self.numbers[rows]
        return replace(self, texts=texts, codes=lookup[codes], numbers=numbers)


class RawTable(NamedTuple):
    source: str
    columns: Sequence[RawColumn]
    row_numbers: Values  # as a spreadsheet shows them
    notes: Sequence[str] = ()
    sheets: Sequence[str] = ()
    sheet: str = ""
    encoding: str = ""  # the codec of a text file
    source_table: SourceTable | None = None

    def without(self, rows: Mask, note: str) -> RawTable:
        columns = [column.taking(~rows) for column in self.columns]
        numbers, notes = self.row_numbers[~rows], [*self.notes, note]
        return self._replace(columns=columns, row_numbers=numbers, notes=notes)


class _Codes(dict[str, int]):
    def __missing__(self, text: str) -> int:
        self[text] = code = len(self)
        return code


class Collector:
    """Takes a column a few thousand cells at a time."""

    def __init__(self, name: str, doubtful: str = ",") -> None:
        """A mark that is `doubtful` may group thousands, if nothing shows it to be decimal."""
        self._name, self._doubtful = name, doubtful
        self.texts = _Codes()
        self._codes: list[Values] = []
        self._numbers: list[Array] = []
        self._mark = ""  # once numbers are kept as numbers
        self._too_varied = False

    def add(self, cells: Sequence[str]) -> None:
        if self._mark:
            self._add_numbers(cells)
        elif not self._too_varied:
            before = len(self.texts)
            codes = np.fromiter(map(self.texts.__getitem__, cells), np.int32, len(cells))
            self._codes.append(as_codes(codes, len(self.texts)))
            if before <= _MOST_NUMERALS < len(self.texts):
                self._try_numbers()
        if len(self.texts) > limits.STATES:
            self.texts, self._codes, self._numbers = _Codes(), [], []
            self._mark, self._too_varied = "", True

    def _try_numbers(self) -> None:
        texts = [*self.texts]
        sample = [*map(tidy, texts[:: len(texts) // 100])]
        mark = numerals.decimal_mark(sample) or self._usual_mark(sample)
        if mark and sum(numerals.number(t, mark) is None for t in sample) < len(sample) / 10:
            cells = np.array(texts, dtype=object)[np.concatenate(self._codes)].tolist()
            self.texts, self._codes, self._mark = _Codes(), [], mark
            self._add_numbers(cells)

    def _usual_mark(self, texts: Iterable[str]) -> str:
        return "" if any(mark in text for text in texts for mark in self._doubtful) else "."

    def _add_numbers(self, cells: Sequence[str]) -> None:
        numbers = _floats(cells, self._mark)
        codes = np.full(len(cells), -1)
        for row in np.flatnonzero(~(np.abs(numbers) <= limits.VALUE)).tolist():
            cell = cells[row]
            value = None if cell in self.texts else numerals.number(tidy(cell), self._mark)
            numbers[row] = math.nan if value is None else value
            if value is None:
                codes[row] = self.texts[cell]
        self._numbers.append(numbers)
        self._codes.append(as_codes(codes, len(self.texts)))

    @property
    def mark(self) -> str:
        return self._mark or numerals.decimal_mark(map(tidy, self.texts))

    def finish(self, rows: int, mark: str) -> RawColumn:
        """`mark` is for numbers that fit either, if the column does not show its own."""
        if self._too_varied:
            return RawColumn(self._name, ("",), np.zeros(rows, np.int8), too_varied=True)
        texts = _Codes()
        merged = as_codes([*(texts[tidy(text)] for text in self.texts), -1], len(texts))
        codes = merged[np.concatenate(self._codes)]
        numbers = np.concatenate(self._numbers) if self._numbers else None
        self._codes, self._numbers = [], []
        mark = self.mark or mark or self._usual_mark(texts)
        return RawColumn(self._name, tuple(texts), codes, numbers, mark)


def _floats(cells: Sequence[str], mark: str) -> Array:
    """NaN for whatever is not plainly a number."""
    if mark == ",":
        cells = ["" if "." in cell else cell.replace(",", ".") for cell in cells]
    with suppress(ValueError):
        return np.fromiter(map(float, cells), float, len(cells))
    return np.fromiter(map(_float, cells), float, len(cells))


def _float(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return math.nan


def as_text(cell: object) -> str:
    """A workbook's or a data frame's cell, as it would be in a CSV file."""
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        # A fourth decimal keeps 1.234 from being taken for a thousand beside decimal commas.
        text = "" if cell != cell else repr(float(cell)).removesuffix(".0")
        return text + "0" * (text[-4:-3] == "." and "e" not in text)
    text = str(cell)
    return "" if text in ("None", "<NA>", "NaT") and not isinstance(cell, str) else text
