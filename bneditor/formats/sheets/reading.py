"""Opening a table of data, whose kind is told from its first bytes."""

import io
import os
from collections import deque
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

from bneditor.errors import FileError, ModelError
from bneditor.formats.decoding import open_text
from bneditor.formats.files import naming
from bneditor.formats.sheets.cells import Collector, RawTable, as_text, tidy
from bneditor.formats.sheets.delimited import read_delimited
from bneditor.formats.sheets.workbook import read_workbook
from bneditor.model import limits
from bneditor.model.dataset import as_codes, check_data_size
from bneditor.model.source_table import SourceTable, record_rows

SUFFIXES = (".csv", ".tsv", ".tab", ".cas", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def open_table(
    path: str | os.PathLike[str],
    sheet: str | None = None,
    expected: Collection[str] = (),
    encoding: str | None = None,
) -> RawTable:
    """`expected` holds names that the header is likely to have.

    `encoding` replaces the detected one. Raises `FileError` for an `encoding` with a workbook, or a
    `sheet` with a text file.
    """
    name = Path(path).name
    with naming(path), Path(path).open("rb") as opened:
        file = opened if opened.seekable() else io.BytesIO(opened.read(limits.FILE_BYTES))
        size = file.seek(0, os.SEEK_END)
        if size > limits.DATA_BYTES or (size == limits.FILE_BYTES and file is not opened):
            raise FileError("It is over the limit of 4 GB, or of 512 MB through a pipe.")
        file.seek(0)
        if file.read(4) in (_ZIP, _OLD_EXCEL):
            if encoding is not None:
                raise FileError(
                    f'encoding="{encoding}" is for a text file, and this is a workbook.'
                )
            return read_workbook(name, file, sheet, expected)
        if sheet is not None:
            raise FileError(f'sheet="{sheet}" is for a workbook, and this is a text file.')
        with open_text(file, encoding) as (text, notes):
            table = read_delimited(name, text, lambda: file.tell() / max(size, 1), expected)
        return table._replace(notes=[*notes, *table.notes], encoding=text.encoding)


def pasted_table(text: str, expected: Collection[str] = ()) -> RawTable:
    file = io.StringIO(text, newline=None)
    return read_delimited("", file, lambda: file.tell() / max(len(text), 1), expected)


def table_of(columns: Mapping[Any, Iterable[object]]) -> RawTable:
    """From lists by name, or a data frame."""
    cells: dict[str, list[str]] = {}
    for key, values in columns.items():
        if (name := tidy(str(key))) in cells:
            raise ModelError(f'Two columns cannot share the name "{name}".')
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise ModelError(f'The column "{name}" must be a list of values.')
        cells[name] = [*map(as_text, values.values() if isinstance(values, Mapping) else values)]
    rows = {len(values) for values in cells.values()}
    if len(rows) != 1 or rows == {0}:
        raise ModelError("The columns must all have the same number of values, and at least one.")
    check_data_size(count := rows.pop(), len(cells))
    collectors = [Collector(name) for name in cells]
    for collector, values in zip(collectors, cells.values(), strict=True):
        collector.add(values)
    finished = [collector.finish(count, ".") for collector in collectors]
    chunks: list[bytes] = []
    deque(record_rows(zip(*cells.values(), strict=True), chunks), maxlen=0)
    text = SourceTable(chunks, list(cells), 0)
    return RawTable("", finished, as_codes(range(1, count + 1), count), source_table=text)
