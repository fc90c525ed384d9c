"""Finding the table among the title, units, totals and footnotes that people put round it."""

import itertools
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

import numpy as np

from bneditor.errors import FileError, counted
from bneditor.formats.sheets import numerals
from bneditor.formats.sheets.cells import Collector, RawTable, tidy
from bneditor.formats.sheets.missing_marks import is_missing_mark
from bneditor.model.dataset import check_data_size
from bneditor.model.names import folded
from bneditor.model.source_table import SourceTable, record_rows

type Row = tuple[int, Sequence[str]]  # its number, and its cells

COUNT_HEADING = "NumCases"  # Netica's, which always means counts
MARGIN_LABEL = re.compile(r"\b((sub)?totals?|sum|summe|gesamt)\b|^\(?all\)?$", re.IGNORECASE)
_HEAD = 60  # rows in which the header is looked for
_FOOT = 8
_CHUNK_CELLS = 40_000  # few enough to stay in the processor's cache
_REMARK = re.compile(r"#(?!$)|```|sep=|.*:$")
_TOTAL = re.compile(r"(grand|sub)?(totals?|sum|summe|gesamt|mean|average):?")


def read_table(
    source: str, cells: Iterator[Sequence[str]], expected: Collection[str], separator: str = ""
) -> RawTable:
    """`expected` holds names that the header is likely to have."""
    chunks: list[bytes] = []
    cells = record_rows(cells, chunks)
    rows: Iterator[Row] = (row for row in enumerate(cells, 1) if "".join(row[1]).strip())
    head = list(itertools.islice(rows, _HEAD))
    if not head:
        raise FileError("It is empty.")
    check_data_size(0, max(len(row) for _, row in head))
    tidied = [[*map(tidy, row)] for _, row in head]
    at = _header_index(tidied, {folded(name) for name in expected})
    names, body = _names(tidied[at], tidied[at + 1 :]), head[at + 1 :]
    notes = [f"The header is row {head[at][0]}; what is above it is left out."] * bool(at)
    if _is_units(tidied[at + 1 :]):
        notes.append(f"Row {body.pop(0)[0]} is left out: it has words where the rest have numbers.")

    rows, width = itertools.chain(body, rows), len(names)
    # Where semicolons separate, 1.200 is as likely to be over a thousand as not.
    columns = [Collector(name, ",." if separator == ";" else ",") for name in names]
    numbers, total = [], 0

    def take(chunk: Sequence[Row]) -> None:
        nonlocal total
        check_data_size(total := total + len(chunk), width)
        numbers.append(np.array([number for number, _ in chunk], np.int32))
        even = (row if len(row) == width else _evened(n, row, names) for n, row in chunk)
        for column, part in zip(columns, zip(*even, strict=True), strict=False):
            column.add(part)

    pending: list[Row] = []
    while more := list(itertools.islice(rows, max(100, _CHUNK_CELLS // width))):
        take(pending[:-_FOOT])
        pending = pending[-_FOOT:] + more
    while pending[1:] and _is_footer(pending, columns):
        number, row = pending.pop()
        first = next(filter(None, map(tidy, row)), "")
        notes.append(f'Row {number} is left out as a total or a footnote: "{first[:40]}".')
    if not pending:
        raise FileError(f"There are no rows below the header, which is row {head[at][0]}.")
    take(pending)
    mark = "." if separator == "," else next(filter(None, (each.mark for each in columns)), "")
    finished = [column.finish(total, mark) for column in columns]
    kept = [c for c in finished if c.name or any(c.texts) or c.numbers is not None]
    header_number, header = head[at]
    header = [*[""] * (width - len(header)), *header]
    has_commas = any(column.mark == "," for column in kept)
    text = SourceTable(chunks, header, header_number, separator, "," if has_commas else ".")
    return RawTable(source, kept, np.concatenate(numbers), notes, source_table=text)


def _is_number(text: str) -> bool:
    return bool(numerals.readings(text))


def _header_index(rows: Sequence[Sequence[str]], expected: set[str]) -> int:
    """The fullest of the rows before the first that looks like a case."""
    filled = [[(at, cell) for at, cell in enumerate(row) if cell] for row in rows]
    widest = max(map(len, filled))
    seen = Counter(itertools.chain.from_iterable(filled))
    best = None
    for index, cells in enumerate(filled):
        if not cells or (_REMARK.match(cells[0][1]) and len(cells) < widest):
            continue
        texts = [text for _, text in cells]
        if 2 * len(expected & {*map(folded, texts)}) > widest:
            return index
        # Where files were joined the header comes again, but its words are in no other row.
        copies = rows.count(rows[index]) if 3 * rows.count(rows[index]) <= len(rows) else 1
        like_values = sum(seen[cell] > copies or _is_number(cell[1]) for cell in cells)
        numbered = len(cells) > 2 and texts == [str(n) for n in range(len(cells))]
        has_rival = best is not None and 2 * len(filled[best]) >= widest
        if not numbered and (1 + has_rival) * like_values >= len(cells):
            break
        if best is None or len(cells) > len(filled[best]):
            best = index
    if best is None or 2 * len(filled[best]) < widest - 1:
        raise FileError("The columns have no names. Put a row of names above the cases.")
    return best


def _names(header: Sequence[str], below: Sequence[Sequence[str]]) -> list[str]:
    names = list(header)
    numbered = [row[0] for row in below] == [str(n + 1) for n in range(len(below))]
    if below[2:] and numbered and all(len(row) == len(names) + 1 and row[-1] for row in below):
        names.insert(0, "")  # R writes no heading over its row numbers
    first: dict[str, int] = {}
    for at, name in enumerate(names, 1):
        if name and first.setdefault(name, at) != at:
            raise FileError(
                f'Columns {first[name]} and {at} are both called "{name[:40]}". The first row '
                "must give each column a name of its own."
            )
    return names


def _is_units(rows: Sequence[Sequence[str]]) -> bool:
    """Whether the first row has no number, and a word above some column of numbers."""
    if len(rows) < 3 or any(map(_is_number, rows[0])):
        return False
    above_numbers = False
    for first, *rest in itertools.zip_longest(*rows, fillvalue=""):
        if first in ("-", "–") or (first and not is_missing_mark(first)):  # a dash is "no unit"
            numbers = {text for text in rest if _is_number(text)}
            is_numeric = len(numbers) > max(1, len(set(rest)) / 2)
            if first in rest or not (is_numeric or first[0] in "-–(["):
                return False
            above_numbers |= is_numeric
    return above_numbers


def _is_footer(rows: Sequence[Row], columns: Sequence[Collector]) -> bool:
    filled = [(at, text) for at, cell in enumerate(rows[-1][1]) if (text := tidy(cell))]
    if not filled:
        return True
    at, text = filled[0]
    earlier = {row[at] for _, row in rows[:-1] if row[at:]}
    if at >= len(columns) or rows[-1][1][at] in earlier.union(columns[at].texts):
        return False
    alone = len(filled) == 1 and at == 0 and not _is_number(text)
    apart = rows[-1][0] > rows[-2][0] + 1 or ": " in text or text.count(" ") > 2
    remark = alone and len(columns) > 1 and (apart or _REMARK.match(text))
    sums = filled[1:] and all(_is_number(each) for _, each in filled[1:])
    return bool(remark or (_TOTAL.fullmatch(folded(text)) and (sums or alone)))


def _evened(number: int, row: Sequence[str], names: Sequence[str]) -> Sequence[str]:
    """Only empty cells at the end may differ: any other gap could have moved the rest along."""
    width = len(names)
    if "".join(row[width:]).strip() or any(names[len(row) :]):
        named = counted(max(at for at, name in enumerate(names, 1) if name), "column")
        advice = " A value that holds the separator must be in quotes." * (len(row) > width)
        raise FileError(
            f"Row {number:,} has {counted(len(row), 'cell')}, but the header has {named}.{advice}"
        )
    return [*row, *[""] * width][:width]
