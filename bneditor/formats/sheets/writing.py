"""Writing cases as CSV that a spreadsheet opens without running anything."""

import codecs
import functools
import itertools
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from bneditor import progress
from bneditor.errors import FileError
from bneditor.formats.disk import write_whole
from bneditor.formats.sheets import numerals
from bneditor.formats.sheets.cells import FORMULA
from bneditor.formats.sheets.frame import COUNT_HEADING, MARGIN_LABEL
from bneditor.model.dataset import Column, Dataset
from bneditor.model.source_table import SourceTable
from bneditor.model.state_names import as_number

_NEEDS_QUOTES = re.compile(r'[,;"\t\r\n]|^ ')
_RUNNABLE = re.compile(r"\s*(?:[=@＝＠].|[+\-＋－].*[^\W\d])", re.DOTALL)
_CACHED_CELLS = 2**16
_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_ROWS_AT_ONCE = 8192


def get_separator(path: str | os.PathLike[str]) -> str:
    """Return the separator for `path`. Raises `FileError` unless it ends in .csv or .tsv."""
    if (separator := _SEPARATORS.get(Path(path).suffix.lower())) is None:
        raise FileError(f"{path}: The name must end in .csv or .tsv.")
    return separator


def write_cases(parts: Iterable[Dataset], path: str | os.PathLike[str]) -> None:
    """The parts have the same columns. The old file stays whole unless the new one is complete."""
    write_whole(path, _encoded(parts, get_separator(path)))


def all_columns(data: Dataset) -> list[Column]:
    """With the counts last, under a free name that reading takes for counts."""
    if data.counts is None:
        return list(data.columns)
    usual = ["Count", "Frequency"] if _is_contingency_table(data) else []
    names = itertools.chain(usual, [COUNT_HEADING], (f"Count {n}" for n in itertools.count(2)))
    name = next(name for name in names if name not in data.names)
    return [*data.columns, Column(name, (), data.counts)]


def _is_contingency_table(data: Dataset) -> bool:
    """Whether it lists combinations of words once each, so that Count cannot be a variable."""
    for column in data.columns:
        if column.continuous or not column.complete:
            return False
        if any(numerals.readings(state) or MARGIN_LABEL.search(state) for state in column.states):
            return False
    return bool(np.unique([column.values for column in data.columns], axis=1).shape[1] == data.rows)


def _cell(name: str) -> str:
    """A leading apostrophe marks a name as text. The reader takes it off again."""
    is_formula = FORMULA.match(name.lstrip()) and as_number(name) is None
    return _quote_cell(f"'{name}" if is_formula else name)


def _quote_cell(text: str) -> str:
    # Where a spreadsheet expects another separator, quotes keep the text in one piece.
    return '"{}"'.format(text.replace('"', '""')) if _NEEDS_QUOTES.search(text) else text


def _format_source_cell(text: str) -> str:
    """Return the cell unchanged, but for an apostrophe before what a spreadsheet would run."""
    if _RUNNABLE.match(text) and not numerals.readings(text.strip()):
        text = f"'{text}"
    return _quote_cell(text)


def _encode_with_source(data: Dataset, source: SourceTable, separator: str) -> Iterator[bytes]:
    """Encode every row of `source`, with the last columns of `data` added to its cases."""
    columns, decimal_mark = data.columns[-source.appended_count :], "."
    if separator == "," and source.separator == ";":  # its numbers may have decimal commas
        separator, decimal_mark = ";", source.decimal_mark
    format_cell = functools.lru_cache(_CACHED_CELLS)(_format_source_cell)
    header = [*map(format_cell, source.header), *(_cell(column.name) for column in columns)]
    case_numbers, width = set(source.case_numbers.tolist()), len(source.header)

    def iterate_added_cells() -> Iterator[tuple[str, ...]]:
        for start in range(0, data.rows, _ROWS_AT_ONCE):
            progress.advance(start / data.rows)
            yield from _format_rows(columns, slice(start, start + _ROWS_AT_ONCE), decimal_mark)

    def iterate_lines() -> Iterator[str]:
        added_cells = iterate_added_cells()
        if not source.header_number:
            yield separator.join(header)
        for number, row in enumerate(source.iterate_rows(), 1):
            cells = header if number == source.header_number else [*map(format_cell, row)]
            if number in case_numbers:
                cells = [*cells[:width], *[""] * (width - len(cells)), *next(added_cells)]
            yield separator.join(cells)

    texts = itertools.chain([header], (c.states for c in columns), source.iterate_rows())
    if not all("".join(row).isascii() for row in texts):
        yield codecs.BOM_UTF8
    for lines in itertools.batched(iterate_lines(), _ROWS_AT_ONCE, strict=False):
        yield "\n".join([*lines, ""]).encode(errors="replace")


def _encoded(parts: Iterable[Dataset], separator: str) -> Iterator[bytes]:
    for index, part in enumerate(parts):
        if part.source_table and part.source_table.appended_count:
            yield from _encode_with_source(part, part.source_table, separator)
            continue
        columns = all_columns(part)
        if not index:
            plain = all(text.isascii() for c in columns for text in (c.name, *c.states))
            header = separator.join(_cell(column.name) for column in columns)
            # Excel needs the byte order mark to read anything but ASCII.
            yield f"{header}\n".encode("utf-8" if plain else "utf-8-sig")
        for start in range(0, part.rows, _ROWS_AT_ONCE):
            rows = _format_rows(columns, slice(start, start + _ROWS_AT_ONCE))
            yield ("\n".join(map(separator.join, rows)) + "\n").encode()


def _format_rows(
    columns: Sequence[Column], rows: slice, decimal_mark: str = "."
) -> Iterator[tuple[str, ...]]:
    cells = []
    for column in columns:
        if column.states:
            lookup = np.array([*map(_cell, column.states), ""], dtype=object)
            cells.append(lookup[column.values[rows]].tolist())
        else:
            texts = ("" if c is None else repr(c).removesuffix(".0") for c in column.cells(rows))
            cells.append([text.replace(".", decimal_mark) for text in texts])
    return zip(*cells, strict=True)
