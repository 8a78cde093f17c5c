"""Tables of values, from a file or a frame, ready to be scaled."""

import re
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

import numpy as np

from begriff.core.names import told_apart
from begriff.formats.inputs import Options
from begriff.formats.sheets import Sheet
from begriff.scaling.cells import Coded, plain_numbers, texts
from begriff.scaling.column import CellError, Conventions
from begriff.scaling.table import Table

_CELLS_AT_ONCE = 1 << 18


def conventions(options: Options, trust_points: bool = True) -> Conventions:
    return Conventions(options.get("decimal"), options.get("date_order"), trust_points)


def table_of(sheet: Sheet, options: Options, short_ok: bool = False) -> Table:
    """The sheet as a table of text. With `short_ok`, the cells that a row lacks are missing."""
    titles = sheet.titles or [""] * sheet.width
    # A blank corner stays blank: it says that the column below names the rows.
    corner = sheet.used[0] if sheet.titles and sheet.used else None
    numbered = (t if t or i == corner else f"column {i + 1}" for i, t in enumerate(titles))
    names = told_apart(tuple(numbered), "column")
    cells = sheet.grid.columns(sheet.first_line, sheet.columns, sheet.leave_out_if_footer)
    if not cells or (sheet.titles and _may_repeat(sheet.titles, cells)):
        cells = _row_by_row(sheet, short_ok)
    untitled = {name for name, title in zip(names, titles, strict=True) if not title}
    given = conventions(options, sheet.grid.trust_points)
    return Table(dict(zip(names, cells, strict=True)), given, untitled=untitled)


def _may_repeat(titles: list[str], columns: list[Coded]) -> bool:
    """If every column holds its title, the header may come again among the rows."""
    shortest_first = sorted(zip(titles, columns, strict=True), key=lambda pair: pair[1].size)
    return all(_may_hold(title, column) for title, column in shortest_first)


def _may_hold(title: str, column: Coded) -> bool:
    if column.holds == "text":
        values = column.values
    else:
        numbers = column.plain
        values = column.at(np.flatnonzero(np.isnan(numbers) | (numbers == plain_numbers([title]))))
    return any(map(re.compile(rf"\W*{re.escape(title)}\W*").fullmatch, values))


class _Places(dict[str, int]):
    """Numbers the cells as first seen."""

    def __missing__(self, cell: str) -> int:
        self[cell] = len(self)
        return len(self) - 1


def _row_by_row(sheet: Sheet, short_ok: bool) -> list[Coded]:
    rows = (record.cells for record in sheet.rows(short_ok))
    columns = [(_Places(), array("i")) for _ in range(sheet.width)]
    while batch := list(islice(rows, max(_CELLS_AT_ONCE // sheet.width, 100))):
        for (places, codes), cells in zip(columns, zip(*batch, strict=True), strict=True):
            codes.extend(map(places.__getitem__, cells))
    return [Coded(texts(places)).spread(np.array(codes, np.int32)) for places, codes in columns]


@contextmanager
def pointing_to_lines(sheet: Sheet | None) -> Iterator[None]:
    """Give an error about a cell the line on which the cell stands."""
    try:
        yield
    except CellError as error:
        if sheet:
            error.line = next(islice(sheet.rows(short_ok=True), error.row, None)).line
        raise
