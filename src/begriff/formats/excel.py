"""Workbooks: `.xlsx`, `.xls`, `.xlsb` and `.ods` are read, and `.xlsx` is written."""

import io
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any, BinaryIO

from begriff.core import memory
from begriff.core.context import Context
from begriff.core.errors import InputError, notice
from begriff.core.names import listed, unknown
from begriff.formats.crosstable import corner
from begriff.formats.grids import Grid, Record
from begriff.formats.inputs import Input
from begriff.formats.workbooks import MOST_CHARACTERS, MOST_COLUMNS, MOST_ROWS, workbook


class Worksheet(Grid):
    def __init__(self, file: Input) -> None:
        import zipfile

        from python_calamine import CalamineError, CalamineWorkbook

        # The older formats are no zip files, and what is wrong with a zip file Calamine says.
        unreadable = suppress(zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError)
        with unreadable, zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
            memory.require(4 * size, "the unpacked workbook", "save the sheet as CSV")
        try:
            book = CalamineWorkbook.from_filelike(io.BytesIO(file.data))
            sheet = _chosen(book, file.options.get("sheet"))
        except CalamineError as error:
            raise InputError(f"cannot be read as a workbook: {error}") from None
        memory.require(100 * sheet.height * sheet.width, "the sheet", "save it as CSV")
        self._first_line = sheet.start[0] + 1 if sheet.start else 1
        self._rows = [[c if type(c) is str else _text(c) for c in row] for row in sheet.to_python()]

    def records(self) -> Iterator[Record]:
        return map(Record._make, enumerate(self._rows, self._first_line))


def _chosen(book: Any, wanted: str | None) -> Any:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    load = partial(book.get_sheet_by_name, load_merged_cells=False)
    if wanted is not None:
        if wanted not in book.sheet_names:
            raise InputError(unknown(wanted, book.sheet_names, "sheet"))
        return load(wanted)
    names = [
        each.name
        for each in book.sheets_metadata
        if (each.typ, each.visible) == (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
    ]
    chosen = None
    for sheet in filter(lambda sheet: sheet.height, map(load, names)):
        # One column of text is more likely a cover page than the table.
        if sheet.width > 1:
            chosen = sheet
            break
        chosen = chosen or sheet
    if chosen is None:
        raise InputError("is empty")
    if len(names) > 1:
        notice(f"of the sheets {listed(names)}, {chosen.name} is read; --sheet picks another")
    return chosen


def _text(cell: object) -> str:
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def write(context: Context, file: BinaryIO) -> None:
    height, width = context.shape
    longest = max(map(len, context.objects), default=0)
    if height >= MOST_ROWS or width >= MOST_COLUMNS:
        raise InputError(
            f"a sheet holds {MOST_ROWS - 1:,} objects and {MOST_COLUMNS - 1:,} attributes at "
            f"most, and this is {context.summary()}"
        )
    if max([longest, *map(len, context.attributes)]) > MOST_CHARACTERS:
        raise InputError(f"a cell holds {MOST_CHARACTERS:,} characters at most")
    with workbook(file) as book:
        sheet = book.add_worksheet("context")
        upright = book.add_format({"bold": True, "rotation": 90, "align": "center"})
        sheet.freeze_panes(1, 1)
        sheet.set_column(0, 0, min(longest, 60) + 2)
        sheet.set_column(1, width, 3, book.add_format({"align": "center"}))
        # `write_string` makes a cell of text, which no spreadsheet runs as a formula.
        for column, name in enumerate([corner(context), *context.attributes]):
            sheet.write_string(0, column, name, upright)
        for line, (name, row) in enumerate(zip(context.objects, context.rows, strict=True), 1):
            sheet.write_string(line, 0, name)
            for column in row.tolist():
                sheet.write_string(line, column + 1, "x")
