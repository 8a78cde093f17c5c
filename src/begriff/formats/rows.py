"""What the writers of contexts share. They have a Python step for a row at most, never a cell."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import BinaryIO

import numpy as np

from begriff.core.context import Context
from begriff.core.errors import notice
from begriff.core.memory import amount
from begriff.core.names import listed
from begriff.core.sets import Sets

_CELLS_AT_ONCE = 1 << 18
_LINES_AT_ONCE = 256
_SURPRISING = 10**9
_CONTROL = re.compile("[\x00-\x08\x0a-\x1f\x85\u2028\u2029\ufffe\uffff]+")


def write_lines(
    file: BinaryIO, lines: Iterable[str], newline: str = "\n", final_newline: bool = True
) -> None:
    lines, before = iter(lines), ""
    while batch := list(islice(lines, _LINES_AT_ONCE)):
        file.write((before + newline.join(batch)).encode())
        before = newline
    file.write(before.encode() * final_newline)


def marked_rows(context: Context, yes: str, no: str) -> Iterator[str]:
    """Each row with this text for each cell. Only a block of rows is ever dense."""

    def spelled(rows: Sets) -> list[str]:
        cells = np.full((len(rows), rows.width + 1), no, f"S{len(yes)}")
        cells[rows.owners(), rows.items], cells[:, -1] = yes, "\n"
        # NumPy pads the shorter texts with NULs.
        text = cells.tobytes().translate(None, b"\0") if len(yes) > 1 else cells.tobytes()
        return text.decode().split("\n")[:-1]

    if (size := len(context) * context.shape[1] * len(no)) > _SURPRISING + 100 * context.crosses:
        notice(f"this format holds every blank too: {amount(size)}; .pairs and .dat do not")
    return chain.from_iterable(map(spelled, blocks(context.rows, context.shape[1])))


def listed_rows(context: Context, words: Iterable[str]) -> Iterator[list[str]]:
    """Each row as a list, with these words for the attributes."""
    word_of = np.fromiter(words, object)

    def spelled(rows: Sets) -> Iterator[list[str]]:
        flat, starts = word_of[rows.items].tolist(), rows.starts.tolist()
        return map(flat.__getitem__, map(slice, starts, starts[1:]))

    mean_size = context.crosses // (len(context) or 1)
    return chain.from_iterable(map(spelled, blocks(context.rows, mean_size)))


def blocks(rows: Sets, cells_in_a_row: int) -> Iterator[Sets]:
    step = _CELLS_AT_ONCE // (cells_in_a_row + 1) + 1
    return (rows.slice(start, start + step) for start in range(0, len(rows), step))


def mended(names: Sequence[str], mend: Callable[[str], str], signs: Iterable[str]) -> Sequence[str]:
    """`mend` for each name, where that changes only names that hold one of the signs."""
    return list(map(mend, names)) if any(map("".join(names).__contains__, signs)) else names


def single_lines(names: Sequence[str]) -> Sequence[str]:
    """The names, for a format that cannot hold a line break or a control character in one."""
    if not _CONTROL.search("".join(names)):
        return names
    plain = [_CONTROL.sub(" ", name) for name in names]
    changed = [repr(old) for old, new in zip(names, plain, strict=True) if old != new]
    notice(f"line breaks and control characters are written as spaces in {listed(changed, 3)}")
    return plain
