"""A context as baskets, with the names of an object's attributes on each row."""

from collections import Counter, defaultdict
from itertools import count, islice
from typing import BinaryIO

import numpy as np

from begriff.core.arrays import Longs, Positions
from begriff.core.context import Context
from begriff.core.errors import notice
from begriff.core.sets import Sets
from begriff.formats.delimited import all_quoted
from begriff.formats.grids import ROW_END, Grid
from begriff.formats.rows import listed_rows, write_lines
from begriff.scaling.words import MISSING, are_marks, tidy

# The distinct cells, which of them each cell is, and how many cells each row has.
_Cells = tuple[list[str], Positions, Longs]


def resembles(grid: Grid) -> bool:
    """Rows of many lengths with no gaps and no header, whose items keep to no column."""
    rows = [record.cells[: record.reach] for record in grid.sample]
    lengths = Counter(map(len, rows))
    if len(lengths) < 2 or max(lengths.values()) >= 0.8 * len(rows) or not all(map(all, rows)):
        return False
    times = Counter(item for row in rows for item in row)
    columns = Counter(item for item, _ in {(item, i) for row in rows for i, item in enumerate(row)})
    recurring = [item for item in times if times[item] > 1 and item.lower() not in MISSING]
    wandering = sum(columns[item] > 1 for item in recurring)
    repeating = sum(len(set(row)) < len(row) for row in rows)
    if are_marks({item.lower() for item in recurring}) or 4 * repeating > len(rows):
        return False
    # A header is as long as any row, and its titles do not come again.
    headless = any(times[item] > 1 for item in rows[0]) or 1 < len(rows[0]) < max(lengths)
    return headless and 4 * wandering >= len(recurring)


def _starts_with_a_title(grid: Grid) -> bool:
    """One cell of several words that does not come again, set apart or marked as a comment."""
    if len(rows := grid.sample) < 2 or rows[0].line > 1 or rows[0].reach > 1:
        return False
    text = rows[0].cells[0]
    is_apart = text.startswith("#") or rows[1].line > 2
    return is_apart and " " in text and not any(text in row.cells for row in rows[1:])


def read(grid: Grid, header: bool | None) -> Context:
    """As in a `.dat` file, an empty line is an empty basket, except at the end.

    So is a row of bare delimiters. A single empty cell is one anywhere.
    """
    if header is None and _starts_with_a_title(grid):
        notice("line 1 looks like a title, but is read as a basket; --header leaves it out")
    cells, codes, sizes = _in_bulk(grid, bool(header)) or _row_by_row(grid, bool(header))
    # Cells that differ as typed may be one name, or none.
    place_of: dict[str, int] = defaultdict(count().__next__, {"": -1})
    items = np.fromiter(map(place_of.__getitem__, map(tidy, cells)), np.int32)[codes]
    owners, named = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes), items >= 0
    rows = Sets.from_pairs(owners[named], items[named], len(sizes), len(place_of) - 1)
    return Context(rows, None, list(place_of)[1:])


def _in_bulk(grid: Grid, skipped: int) -> _Cells | None:
    if not (flat := grid.flattened(skipped)) or flat.codes is None:
        return None
    cells = flat.values.tolist()
    ends = np.flatnonzero(flat.codes == cells.index(ROW_END))
    return cells, flat.codes, np.diff(ends, prepend=-1)


def _row_by_row(grid: Grid, skipped: int) -> _Cells:
    code_of: dict[str, int] = defaultdict(count().__next__)
    codes: list[int] = []
    sizes = []
    height = 0
    for _, cells in islice(grid.records(), skipped, None):
        if len(cells) == 1 and cells[0].startswith("```"):
            continue
        codes += map(code_of.__getitem__, cells)
        sizes.append(len(cells))
        if any(cells) or len(cells) == 1:
            height = len(sizes)
    kept = np.array(sizes[:height], np.int64)
    return list(code_of), np.fromiter(codes, np.int32, kept.sum()), kept


def write(context: Context, file: BinaryIO) -> None:
    rows = listed_rows(context, all_quoted(context.attributes))
    write_lines(file, (",".join(row) or '""' for row in rows))
