"""Writing `.xlsx`. A result's sheet holds the rows of its CSV, with numbers as numbers."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any, BinaryIO

from begriff.core import memory
from begriff.core.errors import InputError

MOST_ROWS, MOST_COLUMNS, MOST_CHARACTERS = 1_048_576, 16_384, 32_767
_CELL = re.compile(r'(?:"((?:[^"]++|"")*+)"|(-?[0-9][0-9.e+-]*)|([^,\n]*))([,\n])')


@contextmanager
def workbook(file: BinaryIO) -> Iterator[Any]:
    """An XlsxWriter workbook, whose rows must be written in order."""
    from xlsxwriter import Workbook

    # A workbook is written out of order, which a pipe or gzip cannot take.
    with Workbook(whole := io.BytesIO(), {"constant_memory": True}) as book:
        # With a fixed date inside, the same content gives the same bytes.
        book.set_properties({"created": datetime(2000, 1, 1)})
        yield book
    file.write(whole.getvalue())


def write_rows(write_csv: Callable[[BinaryIO], None], file: BinaryIO) -> None:
    write_csv(text := _Rows())
    with workbook(file) as book:
        sheet, bold = book.add_worksheet("result"), book.add_format({"bold": True})
        row, column, widths = 0, 0, dict[int, int]()
        for cell in _CELL.finditer(text.getvalue().decode()):
            quoted, number, bare, end = cell.groups()
            value = quoted.replace('""', '"') if quoted else bare or ""
            if number:
                sheet.write_number(row, column, float(number))
            elif len(value) > MOST_CHARACTERS:
                advice = "write CSV, or leave out any extents (--no-extents, extents=False)"
                raise InputError(f"a cell holds {MOST_CHARACTERS:,} characters at most; {advice}")
            elif value:  # a cell of text, which no spreadsheet runs as a formula
                sheet.write_string(row, column, value, None if row else bold)
                widths[column] = max(widths.get(column, 0), len(value))
            row, column = (row, column + 1) if end == "," else (row + 1, 0)
        for column, width in widths.items():
            sheet.set_column(column, column, min(width, 60) + 4)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, row - 1, len(widths) - 1)


class _Rows(io.BytesIO):
    """Stops a result as soon as it outgrows a sheet."""

    count = 0

    def write(self, data: Any) -> int:
        self.count += bytes(data).count(b"\n")
        if self.count > MOST_ROWS:
            raise InputError(f"a sheet holds {MOST_ROWS:,} rows at most; write CSV or Parquet")
        memory.require(4 * self.tell(), "the workbook", "write CSV or Parquet")
        return super().write(data)

    def writelines(self, parts: Any) -> None:
        for part in parts:
            self.write(part)
