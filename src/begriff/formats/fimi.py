"""The FIMI format, `.dat`: a line of item numbers for each object."""

import re
from itertools import chain
from typing import BinaryIO

import numpy as np

from begriff.core.arrays import Longs
from begriff.core.context import Context
from begriff.core.errors import InputError, notice
from begriff.core.sets import Sets
from begriff.formats.inputs import Input
from begriff.formats.rows import blocks, write_lines

# Up to this size, plain Python takes less time than loading a kernel.
_SHORT = 1 << 14


class NotItemsError(InputError):
    """The file is a matrix of numbers, and not lists of items."""


def read(file: Input, *, may_be_matrix: bool = False) -> Context:
    text, parsed = file.utf8, None
    # An empty line is an object with no attributes, except at the end of the file.
    if text.endswith(b"\n\n") or text == b"\n":
        text = text.rstrip(b"\n")
    if not text:
        notice("the file is empty, so there are no objects")
    if len(text) > _SHORT:
        from begriff.formats.numerals import parse

        parsed = parse(text)
    rows, labels, sizes = parsed or _parse_any(text.decode())
    if sizes.sum() > len(rows.items):
        repeating = np.flatnonzero(sizes > rows.sizes())
        lengths = sizes[sizes > 0]
        alike = lengths.min() == lengths.max()
        if may_be_matrix and alike and (labels[-1] <= 1 or 2 * len(repeating) > len(rows)):
            raise NotItemsError("numbers repeat within lines of one length")
        notice(f"an item that a line repeats counts once (first in line {repeating[0] + 1})")
    return Context(rows, None, labels)


def _parse_any(text: str) -> tuple[Sets, list[int], Longs]:
    """As `numerals.parse`, for any length of number, and with an error for what is none."""
    lines = text.removesuffix("\n").split("\n") if text else []
    if stray := re.search(r"[^\d\s]|\d{100}", text):
        index = text.count("\n", 0, stray.start())
        word = next(w for w in lines[index].split() if not (w.isdecimal() and len(w) < 100))
        problem = f"{word[:40]!r} is not an item number; for items with names, use --format baskets"
        raise InputError(problem, line=index + 1)
    rows = [list(map(int, line.split())) for line in lines]
    labels = sorted(set().union(*rows))
    return Context.from_sets(rows, labels).rows, labels, np.array(list(map(len, rows)), np.int64)


def write(
    context: Context,
    file: BinaryIO,
    newline: str = "\n",
    final_newline: bool = True,
    first_item: int | None = None,
    trailing_space: bool = False,
    empty_line: str | None = None,
) -> None:
    from begriff.formats.lines import Spelling, item_numbers, lines

    rows, spelling = context.rows, item_numbers(context.attributes)
    if first_item is not None:
        spelling = Spelling(map(str, range(first_item, first_item + rows.width)), after="\n")
    # A space keeps a last object with no attributes from looking like a stray blank line.
    guard = [" "] * (empty_line is None and len(rows) > 0 and not len(rows[len(rows) - 1]))
    parts = blocks(rows.slice(0, len(rows) - len(guard)), context.crosses // (len(rows) or 1))
    texts = (lines([(part, spelling)]) for part in parts)
    if newline == "\n" and final_newline and not trailing_space and not empty_line:
        file.writelines(texts)
        write_lines(file, guard)
    else:
        plain = (line for text in texts for line in str(text, "ascii").splitlines())
        padded = (line + " " * trailing_space if line else empty_line or "" for line in plain)
        write_lines(file, chain(padded, guard), newline, final_newline)
