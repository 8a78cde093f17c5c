"""Cross tables in CSV and TSV: a row for each object, and yes or no in every cell."""

from operator import add
from typing import BinaryIO

import numpy as np

from begriff.core.context import Context
from begriff.core.errors import InputError
from begriff.core.matrices import NO, YES, ticks_against_crosses
from begriff.core.names import counted
from begriff.core.sets import Sets
from begriff.formats.delimited import all_quoted
from begriff.formats.rows import marked_rows, write_lines
from begriff.formats.sheets import Sheet
from begriff.scaling.words import can_name_rows, is_naming, tidy


class NotCrossesError(InputError):
    """A cell says neither yes nor no."""


class _Marks(dict[str, bool]):
    def __missing__(self, cell: str) -> bool:
        word = tidy(cell).lower()
        if word not in YES and word not in NO:
            raise KeyError(cell)
        self[cell] = word in YES
        return word in YES


def resembles(sheet: Sheet) -> bool:
    """Do the first rows hold nothing but marks, beside a first column of names?"""
    used = sheet.used
    if _has_names(sheet):
        title, names = _title(sheet, sheet.used[0]), sheet.columns[sheet.used[0]]
        measures = title and not is_naming(title) and not any(c[:1].isalpha() for c in names)
        if (names and measures) or not can_name_rows(title, len(set(names)), len(names)):
            return False
        used = used[1:]
        if not used and title != "object":
            return False
    columns = {frozenset(sheet.columns[index]) for index in used}
    spellings = ({cell.lower() for cell in cells} for cells in columns)
    return all(words <= YES | NO and words - {""} != {"x", "y"} for words in spellings)


def _title(sheet: Sheet, index: int) -> str:
    return sheet.titles[index] if sheet.titles else "column"


def _has_names(sheet: Sheet) -> bool:
    if not sheet.used:
        return False
    title, cells = _title(sheet, sheet.used[0]), sheet.columns[sheet.used[0]]
    words = {cell.lower() for cell in cells}
    return not title or not words <= YES | NO or (is_naming(title) and len(words) == len(cells))


def read(sheet: Sheet) -> Context:
    named = _has_names(sheet)
    start = sheet.used[0] + named if sheet.used else sheet.width
    words = set().union(*sheet.columns[start:])
    # Where a blank means no, people leave out the blanks at the end of a row.
    blanks_only = not any(word and word.lower() in NO for word in words)
    marks = _Marks({word: word.lower() in YES for word in words if word.lower() in YES | NO})
    found = _in_bulk(sheet, marks, named) if start == named < sheet.width else None
    names, rows = found or _row_by_row(sheet, start, marks, blanks_only)
    if ticks_against_crosses({tidy(cell).lower() for cell in marks}):
        raise NotCrossesError("has both ticks and crosses; --format table reads the crosses as no")
    if blanks_only and not named and (empty := sheet.empty_rows()):
        sheet.decisions.append(
            f"{counted(empty, 'empty row')}: left out; an object with no cross needs a name or a 0"
        )
    titles = sheet.titles[start:] if sheet.titles else [""] * rows.width
    kept = list(range(rows.width))
    if not all(titles):
        used = {*(index - start for index in sheet.used), *rows.frequencies().nonzero()[0]}
        kept = [index for index in kept if titles[index] or index in used]
    attributes = [titles[i] or f"column {start + i + 1}" for i in kept] if sheet.titles else None
    rows = rows if len(kept) == rows.width else rows.restrict(np.array(kept, np.int64))
    return Context(rows, names if named else None, attributes)


def _row_by_row(sheet: Sheet, start: int, marks: _Marks, short_ok: bool) -> tuple[list[str], Sets]:
    names, cells = [], bytearray()
    for line, row in sheet.rows(short_ok):
        try:
            cells.extend(map(marks.__getitem__, row[start:]))
        except KeyError as error:
            raise NotCrossesError(f"{error.args[0]!r} is neither yes nor no", line=line) from None
        names.append(tidy(row[start - 1]))
    matrix = np.frombuffer(cells, bool).reshape(len(names), sheet.width - start)
    return names, Sets.from_dense(matrix)


def _in_bulk(sheet: Sheet, marks: _Marks, named: bool) -> tuple[list[str], Sets] | None:
    width, is_footer = sheet.width - named, sheet.leave_out_if_footer
    if not (found := sheet.grid.crosses(sheet.first_line, width, marks, named, is_footer)):
        return None
    names, rows = found
    # If the names are tidy when they are joined, then each of them is.
    if tidy(joined := " ".join(names)) != joined:
        names = list(map(tidy, names))
    return (names, rows) if all(names) else None


def corner(context: Context) -> str:
    """With no attributes, an empty corner would leave the header blank."""
    return "" if context.shape[1] else "object"


def write(context: Context, file: BinaryIO, delimiter: str = ",") -> None:
    write_lines(file, [delimiter.join([corner(context), *all_quoted(context.attributes)])])
    # The `concepts` package reads a small x as no cross.
    rows = marked_rows(context, f"{delimiter}X", delimiter)
    write_lines(file, map(add, all_quoted(context.objects), rows))
