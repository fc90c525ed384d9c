"""CSV and TSV, streamed a line at a time."""

import csv
import itertools
import re
from collections.abc import Callable, Collection, Iterator
from typing import IO

from bneditor import progress
from bneditor.errors import FileError
from bneditor.formats.sheets.cells import RawTable
from bneditor.formats.sheets.frame import read_table

_SAMPLE_LINES, _SAMPLE_LETTERS = 40, 8000
_LONGEST_LINE = 2**22
_ROWS_A_REPORT = 256
_CASE_FILE_MARKER = "~->[CASE-1]->~"  # Netica
_CASE_FILE_COMMENT = re.compile(r"(?:^|\s)//.*|/\*.*?\*/")


def _separators(name: str, lines: list[str]) -> list[str]:
    """Those that are worth considering: spaces and decimal commas are in values too."""
    bare = [re.sub('"[^"]*"', "", line) for line in lines if line.strip()]
    everywhere = [mark for mark in "\t;" if all(mark in line for line in bare)]
    is_plain_text = name.lower().endswith((".txt", ".dat", ".cas"))
    return everywhere[:1] or [*",;\t", *("| " if is_plain_text else "")]


def read_delimited(
    name: str, file: IO[str], share: Callable[[], float], expected: Collection[str]
) -> RawTable:
    """`share` tells how much of the file has been read."""
    import clevercsv  # slow to import

    def lines() -> Iterator[str]:
        is_case_file = name.lower().endswith(".cas")
        for count in itertools.count():
            if not (line := file.readline(_LONGEST_LINE)):
                return
            if len(line) == _LONGEST_LINE:
                raise FileError(f"Line {count + 1:,} is over {_LONGEST_LINE:,} characters long.")
            if not count % _ROWS_A_REPORT:
                progress.advance(share())
            if not count:
                line = line.removeprefix("\ufeff")
            is_case_file = is_case_file or (count < 3 and _CASE_FILE_MARKER in line)
            yield (_CASE_FILE_COMMENT.sub("", line) if is_case_file else line).replace("\0", "")

    done = 0  # lines in whole rows: the reader's own count runs on after an open quote
    try:
        head = list(itertools.islice(rest := lines(), _SAMPLE_LINES))
        sample = "".join(head)[:_SAMPLE_LETTERS]
        found = (
            clevercsv.Sniffer().detect(sample, delimiters=_separators(name, head)) if head else None
        )
        separator = (found and found.delimiter) or ","
        reader = csv.reader(
            itertools.chain(head, rest), delimiter=separator, skipinitialspace=True, strict=True
        )

        def rows() -> Iterator[list[str]]:
            nonlocal done
            for row in reader:
                done = reader.line_num
                yield row

        return read_table(name, rows(), expected, separator)
    except (csv.Error, clevercsv.Error) as error:
        if "field limit" in str(error):
            is_multiline = reader.line_num > done + 1
            hint = " A quotation mark may not be closed." if is_multiline else ""
            raise FileError(
                f"Line {done + 1:,}: a field is longer than the limit of "
                f"{csv.field_size_limit():,} characters.{hint}"
            ) from None
        raise FileError(
            f"Line {done + 1:,}: a quotation mark is not closed, or has text right after it."
        ) from None
