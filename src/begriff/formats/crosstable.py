"""Cross tables in CSV and TSV: a row for each object, and yes or no in every cell."""

import re
from collections.abc import Iterable
from itertools import compress, count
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
from begriff.scaling.words import are_tidy, can_name_rows, is_naming, tidy

# So NumPy saves a matrix of 0 and 1.
_SCIENTIFIC = re.compile(r"[01](\.0*)?e[-+]?0+")


class NotCrossesError(InputError):
    """A cell says neither yes nor no."""


class _Marks(dict[str, bool]):
    def __missing__(self, cell: str) -> bool:
        if (says := _says(tidy(cell))) is None:
            raise KeyError(cell)
        self[cell] = says
        return says


def _says(cell: str) -> bool | None:
    word = cell.lower()
    if _SCIENTIFIC.fullmatch(word):
        return word[0] == "1"
    return True if word in YES else False if word in NO else None


def _are_marks(cells: Iterable[str]) -> bool:
    return None not in map(_says, cells)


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
    return all(_are_marks(c) and {*map(str.lower, c)} - {""} != {"x", "y"} for c in columns)


def _title(sheet: Sheet, index: int) -> str:
    return sheet.titles[index] if sheet.titles else "column"


def _has_names(sheet: Sheet) -> bool:
    if not sheet.used:
        return False
    title, cells = _title(sheet, sheet.used[0]), sheet.columns[sheet.used[0]]
    words = {cell.lower() for cell in cells}
    return not title or not _are_marks(words) or (is_naming(title) and len(words) == len(cells))


def read(sheet: Sheet) -> Context:
    named = _has_names(sheet)
    start = sheet.used[0] + named if sheet.used else sheet.width
    words = set().union(*sheet.columns[start:])
    # Where a blank means no, people leave out the blanks at the end of a row.
    blanks_only = not any(word and _says(word) is False for word in words)
    marks = _Marks({word: says for word in words if (says := _says(word)) is not None})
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
    names, starts = [], [0]
    items: list[int] = []
    for line, row in sheet.rows(short_ok, padded=False):
        try:
            items += compress(count(), map(marks.__getitem__, row[start:]))
        except KeyError as error:
            raise NotCrossesError(f"{error.args[0]!r} is neither yes nor no", line=line) from None
        names.append(tidy("".join(row[start - 1 : start])))
        starts.append(len(items))
    return names, Sets(np.array(starts, np.int64), np.array(items, np.int32), sheet.width - start)


def _in_bulk(sheet: Sheet, marks: _Marks, named: bool) -> tuple[list[str], Sets] | None:
    width, is_footer = sheet.width - named, sheet.leave_out_if_footer
    if not (found := sheet.grid.crosses(sheet.first_line, width, marks, named, is_footer)):
        return None
    names, rows = found
    names = names if are_tidy(names) else list(map(tidy, names))
    return (names, rows) if all(names) else None


def corner(context: Context) -> str:
    """With no attributes, an empty corner would leave the header blank."""
    return "" if context.shape[1] else "object"


def write(context: Context, file: BinaryIO, delimiter: str = ",") -> None:
    write_lines(file, [delimiter.join([corner(context), *all_quoted(context.attributes)])])
    # The `concepts` package reads a small x as no cross.
    rows = marked_rows(context, f"{delimiter}X", delimiter)
    write_lines(file, map(add, all_quoted(context.objects), rows))
