"""Putting together what each column gives, into the rows of one context."""

from typing import NamedTuple

import numpy as np

from begriff.core import memory
from begriff.core.arrays import Bools, Positions, offsets
from begriff.core.sets import Sets
from begriff.scaling.column import Column
from begriff.scaling.objects import Objects

# From about this many crosses on, the kernel is worth loading.
_LONG = 1 << 19


class Part(NamedTuple):
    """What one column adds to the context."""

    names: list[str]
    column: Column
    bin_of_value: Positions
    crosses: Sets
    """For each bin, its attributes among `names`."""


def assemble(parts: list[Part], objects: Objects) -> Sets:
    if parts and objects.have_one_row and all(part.column.rows is None for part in parts):
        return _side_by_side(parts, None if objects.of_row is None else objects.of_row >= 0)
    _require(32 * sum(int(p.crosses.sizes()[p.bin_of_value] @ p.column.counts) for p in parts))
    count, width = len(objects.names), 0
    owners: list[Positions] = [np.empty(0, np.int32)]
    items = owners.copy()
    of_row = np.arange(count, dtype=np.int32) if objects.of_row is None else objects.of_row
    for part in parts:
        of_cell = of_row if part.column.rows is None else of_row[part.column.rows]
        kept = of_cell >= 0
        cells = part.crosses.take(part.column.per_cell(part.bin_of_value)[kept])
        owners.append(of_cell[kept].repeat(cells.sizes()))
        items.append(cells.items + width)
        width += cells.width
    return Sets.from_pairs(np.concatenate(owners), np.concatenate(items), count, width)


def _side_by_side(parts: list[Part], kept: Bools | None) -> Sets:
    """A row is the sets that its cells choose, laid end to end, so nothing needs sorting."""
    scales, choices = zip(*map(_choices, parts), strict=True)
    columns = [chosen if kept is None else chosen[kept] for chosen in choices]
    widths = offsets(np.array([scale.width for scale in scales])).tolist()
    firsts = offsets(np.array(list(map(len, scales))))[:-1]
    shifted = [
        Sets(s.starts, s.items + w, widths[-1]) for s, w in zip(scales, widths, strict=False)
    ]
    sets = Sets.concatenate(shifted)
    if len(columns[0]) * len(columns) * max(len(sets.items) / len(sets), 1) >= _LONG:
        from begriff.scaling.packing import packed

        return packed(sets, firsts, columns, _require)
    chosen = (np.column_stack(columns) + firsts).ravel()
    _require(32 * sets.sizes()[chosen].sum())
    cells = sets.take(chosen)
    return Sets(cells.starts[:: len(parts)].copy(), cells.items, sets.width)


def _choices(part: Part) -> tuple[Sets, Positions]:
    """Sets of attributes, and which of them each row has."""
    codes = part.column.codes
    if codes is not None and len(codes) >= _LONG >> 4 and len(part.bin_of_value) <= 256:
        return part.crosses.take(part.bin_of_value), codes
    return part.crosses, part.column.per_cell(part.bin_of_value)


def _require(size: int) -> None:
    memory.require(size, "the scaled context", "use fewer bins")
