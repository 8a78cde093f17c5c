"""A context as a list of pairs, with an object and one of its attributes on each row."""

import re
import shlex
from collections.abc import Sequence
from itertools import chain
from typing import TYPE_CHECKING, BinaryIO

import numpy as np

from begriff.core.arrays import Ints
from begriff.core.context import Context
from begriff.core.errors import InputError
from begriff.core.names import counted
from begriff.core.sets import Sets
from begriff.formats.delimited import all_quoted
from begriff.formats.grids import Grid
from begriff.formats.rows import listed_rows, write_lines
from begriff.formats.sheets import Sheet
from begriff.scaling.words import are_marks, can_name_rows, is_identifying, is_naming, tidy

if TYPE_CHECKING:
    from begriff.scaling.column import Column
    from begriff.scaling.table import Table

_OBJECT_TITLE = re.compile(
    r"(?i:(object|user|transaction|basket|order|document|subject)s?"
    r"|(receipt|invoice|customer|member|order|transaction)[ _.-]?(no\.?|nr\.?|number|#)?)"
)
_ATTRIBUTE_TITLE = re.compile(
    r"(?i)(attribute|property|item|tag|product|feature|permission|article|sku|stock ?code)s?"
)
_DESCRIBING = re.compile(r"(?i)(item|product)?[ _.-]?description|(item|product)[ _.-]?name")


def _names_objects(title: str) -> bool:
    return bool(_OBJECT_TITLE.fullmatch(title)) or is_identifying(title)


def _names_attributes(title: str) -> bool:
    return bool(
        _ATTRIBUTE_TITLE.fullmatch(title) or _DESCRIBING.fullmatch(title)
    ) or is_identifying(title)


def _are_titles(first: str, second: str) -> bool:
    return bool(first) and (_names_objects(first) or is_naming(first)) and _names_attributes(second)


def columns_of(sheet: Sheet) -> list[int] | None:
    """The column of objects and that of attributes, if the sheet looks like pairs."""
    orders = [sheet.used, sheet.used[::-1]] if sheet.titles else [sheet.used]
    return next((used for used in orders if len(used) == 2 and _are_pairs(sheet, used)), None)


def _are_pairs(sheet: Sheet, used: list[int]) -> bool:
    """Are the two columns titled as pairs are or not at all, and do objects come again?"""
    objects, attributes = (sheet.columns[index] for index in used)
    repeating = len(set(objects)) < len(objects)
    if not sheet.titles:
        marked = are_marks({cell.lower() for cell in attributes})
        measured = any(re.fullmatch(r"-?\d*[.,]\d+(e.\d+)?", cell) for cell in objects + attributes)
        return repeating and not measured and not marked
    first, second = (sheet.titles[index] for index in used)
    if (first.lower(), second.lower()) == ("object", "attribute"):
        return True
    # In `user_id,shop_id`, only the order says which are the objects.
    if not _are_titles(first, second) or (used != sheet.used and _are_titles(second, first)):
        return False
    # One name that comes twice does not make a catalogue of descriptions a list of pairs.
    if repeating and used == sheet.used and not _DESCRIBING.fullmatch(second):
        return True
    return _is_long(first, objects) or (_names_objects(first) and _repeats_later(sheet, used[0]))


def _repeats_later(sheet: Sheet, index: int) -> bool:
    """In a long list that is not sorted by object, none need come twice in the first rows."""
    from begriff.formats.tables import table_of

    table = table_of(sheet, {})
    cells = table.column(index).cells.distinct()
    return not can_name_rows(table.names[index], cells.size, cells.height)


def _is_long(title: str, cells: list[str]) -> bool:
    """Does this column name objects, each on several rows?"""
    return _names_objects(title) and not can_name_rows(title, len(set(cells)), len(cells))


def hints(sheet: Sheet) -> list[str]:
    """Advice for a table that may be pairs among other columns."""
    if sheet.titles and _is_long(title := sheet.titles[0], sheet.columns[0]):
        columns = shlex.quote(f"{title},COLUMN")
        return [f"{title} repeats; for one object per {title}, give --pairs {columns}"]
    return []


class Pairs(Sheet):
    """A grid that is said to hold pairs. Any row may be one, so only usual titles are left out."""

    def __init__(self, grid: Grid, header: bool | None) -> None:
        for record in grid.sample:
            if len(record.cells) < 2 or record.reach > 2:
                problem = f"this row has {counted(record.reach, 'cell')}, but a pair has two"
                advice = "; --pairs A,B picks two columns of a wider table" * (record.reach > 2)
                raise InputError(problem + advice, line=record.line)
        super().__init__(grid, False)
        self.width, self.used, self.columns = 2, [0, 1], self.columns[:2]
        if _are_titles(*grid.sample[0].cells[:2]) if header is None else header:
            self.first_line += 1

    def _is_footer(self, cells: Sequence[str]) -> bool:
        return False


def from_table(table: "Table", columns: Sequence[str | int]) -> Context:
    """A blank beside a name declares an object or an attribute that has no cross."""
    (objects, owners), (attributes, items) = (_numbered(table.column(each)) for each in columns)
    if not (whole := (owners | items) >= 0).all():
        owners, items = owners[whole], items[whole]
    rows = Sets.from_pairs(owners, items, len(objects), len(attributes))
    return Context(rows, objects, attributes)


def doubts(context: Context) -> list[str]:
    """`Bread` and `bread` may be a slip, but `r` and `R` two rights. So they stay apart."""
    said = []
    for noun, names in ("objects", context.objects), ("attributes", context.attributes):
        last = {name.casefold(): name for name in names}
        if len(last) < len(names):
            name = next(name for name in names if last[name.casefold()] != name)
            said.append(
                f"{noun} that differ only in letter case stay apart, "
                f"such as {name!r} and {last[name.casefold()]!r}"
            )
    return said


def _numbered(column: "Column") -> tuple[list[str], Ints]:
    """The names as first seen, and which of them each row has; -1 for a blank."""
    names, places = column.numbered()
    if "" not in names:
        return names, places.astype(np.int32)
    names.pop(blank := names.index(""))
    return names, np.where(places == blank, -1, places.astype(np.int32) - (places > blank))


def write(context: Context, file: BinaryIO) -> None:
    objects, attributes = all_quoted(context.objects), all_quoted(context.attributes)
    rows = zip(objects, listed_rows(context, attributes), strict=True)
    unused = (context.rows.frequencies() == 0).nonzero()[0]
    # A first pair that looks like titles needs real ones above it.
    first = context.attribute_names.at(context.rows[0][:1]) if objects else ()
    if first and _are_titles(tidy(context.objects[0]), tidy(first[0])):
        write_lines(file, ["object,attribute"])
    pairs = (f"{name}," + f"\n{name},".join(row) for name, row in rows)
    write_lines(file, chain(pairs, (f",{attributes[index]}" for index in unused)))
