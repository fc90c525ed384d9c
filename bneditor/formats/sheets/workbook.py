"""Excel and OpenDocument workbooks."""

import zipfile
from collections.abc import Collection, Iterator
from typing import IO

from bneditor import progress
from bneditor.errors import FileError, listing
from bneditor.formats.sheets.cells import RawTable, as_text
from bneditor.formats.sheets.frame import read_table
from bneditor.model import limits
from bneditor.model.names import matches

_ROWS_A_REPORT = 256


def read_workbook(
    name: str, file: IO[bytes], wanted: str | None, expected: Collection[str]
) -> RawTable:
    import python_calamine as calamine  # only a workbook needs it

    try:
        if zipfile.is_zipfile(file):
            with zipfile.ZipFile(file) as packed:
                if sum(part.file_size for part in packed.infolist()) > limits.WORKBOOK_BYTES:
                    raise FileError("The workbook is over 2 GB unpacked. Save the sheet as CSV.")
        file.seek(0)
        book = calamine.CalamineWorkbook.from_filelike(file)
        kind, shown = calamine.SheetTypeEnum.WorkSheet, calamine.SheetVisibleEnum.Visible
        names = [s.name for s in book.sheets_metadata if s.typ == kind and s.visible == shown]
        if wanted is not None and not matches([wanted], names):
            raise FileError(f'There is no sheet "{wanted}". There are {listing(names)}.')
        tried = names if wanted is None else matches([wanted], names).values()
        sheets = (book.get_sheet_by_name(each, load_merged_cells=False) for each in tried)
        sheet = max(sheets, key=lambda each: each.height * each.width, default=None)
    except (calamine.CalamineError, zipfile.BadZipFile) as error:
        raise FileError(f"The workbook cannot be read: {error}.") from None
    if sheet is None or not sheet.height:
        raise FileError("It is empty.")

    def rows() -> Iterator[list[str]]:
        for count, row in enumerate(sheet.iter_rows()):
            if not count % _ROWS_A_REPORT:
                progress.advance(count / (sheet.total_height + 1))
            yield [*map(as_text, row)]

    table = read_table(name, rows(), expected)
    notes = [f'Of its sheets, "{sheet.name}" is read, as the largest.'] * (len(tried) > 1)
    return table._replace(notes=[*notes, *table.notes], sheets=names, sheet=sheet.name)
