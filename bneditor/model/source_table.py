"""The text of a table as it was read, so that an export can add columns and lose nothing."""

import marshal
from collections.abc import Iterable, Iterator, Sequence
from compression import zstd
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

_CHUNK_CELLS = 20_000


@dataclass(frozen=True, eq=False, repr=False)
class SourceTable:
    """Every row, with the columns, titles and totals that the data leave out. It is never saved."""

    chunks: Sequence[bytes]
    header: Sequence[str]  # with a cell above each column
    header_number: int  # rows are numbered as a spreadsheet does; 0 if no row holds the header
    separator: str = ""  # none for a workbook or a data frame
    decimal_mark: str = "."
    case_numbers: NDArray[np.int_] = field(default_factory=lambda: np.empty(0, int))
    appended_count: int = 0  # the last columns of the data, which an export adds to these rows

    def iterate_rows(self) -> Iterator[Sequence[str]]:
        for chunk in self.chunks:
            yield from marshal.loads(zstd.decompress(chunk))

    def count_rows(self) -> int:
        return sum(1 for _ in self.iterate_rows())


def record_rows(rows: Iterable[Sequence[str]], chunks: list[bytes]) -> Iterator[Sequence[str]]:
    """Yield `rows`, and append them to `chunks` in the compressed form of `SourceTable`."""
    batch, cell_count = [], 0
    for row in rows:
        batch.append(row)
        if (cell_count := cell_count + len(row) + 1) > _CHUNK_CELLS:
            chunks.append(zstd.compress(marshal.dumps(batch), 1))
            batch, cell_count = [], 0
        yield row
    chunks.append(zstd.compress(marshal.dumps(batch), 1))
