"""The objects that an exploration knows of, some of them only in part."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from begriff.core.arrays import Ints
from begriff.core.context import Context


class Row(NamedTuple):
    """Masks of the attributes that an object is known to have, and known to lack."""

    has: int
    lacks: int


class Evidence:
    """A table and the objects added to it. Python's integers are the bit sets.

    The table may be large, so its rows and columns become masks only when they are needed.
    """

    def __init__(self, table: Context) -> None:
        self._table, self._everything = table, (1 << table.shape[1]) - 1
        self.added: dict[str, Row] = {}
        self.partial: dict[str, None] = {}
        """The names of the objects that have an unknown cell."""
        self._names: list[str] = []
        self._having: dict[int, int] = {}
        self._unknown: dict[int, int] = defaultdict(int)

    def row(self, name: str) -> Row:
        """What is known of an object, which may be nothing."""
        if name in self._table.object_names:
            return self._row_at(int(self._table.object_positions(name)[0]))
        return self.added.get(name, Row(0, 0))

    def learn(self, name: str, row: Row) -> None:
        """Add an object, or add to what is known of an added one."""
        is_new, old = name not in self.added, self.row(name)
        if is_new:
            self._names.append(name)
        number = len(self._names) - 1 if is_new else self._names.index(name)
        place, was_unknown = 1 << len(self._table) + number, 0 if is_new else self.unknown(name)
        for attribute in members(row.has & ~old.has):
            self._having[attribute] = self._column(attribute) | place
        self.added[name] = Row(old.has | row.has, old.lacks | row.lacks)
        for attribute in members(self.unknown(name) ^ was_unknown):
            self._unknown[attribute] ^= place
        if self.unknown(name):
            self.partial[name] = None
        else:
            self.partial.pop(name, None)

    def unknown(self, name: str) -> int:
        return self._everything & ~(self.added[name].has | self.added[name].lacks)

    def unrefuted(self, premise: int) -> tuple[int, int]:
        """What no object with the premise is known to lack, besides it; and these objects."""
        extent = (1 << len(self._table) + len(self.added)) - 1
        for attribute in members(premise):
            extent &= self._column(attribute)
        left = self._everything & ~premise
        if not extent:
            return left, extent
        # An object that lacks one attribute usually lacks many of the others too.
        doubtful = left = left & ~self._row_at(extent.bit_length() - 1).lacks
        while doubtful:
            attribute = doubtful.bit_length() - 1
            if lacking := extent ^ extent & (self._column(attribute) | self._unknown[attribute]):
                left &= ~self._row_at(lacking.bit_length() - 1).lacks
            doubtful &= left & ~(1 << attribute)
        return left, extent

    def _column(self, attribute: int) -> int:
        if attribute not in self._having:
            self._having[attribute] = _mask(self._table.columns[attribute], len(self._table))
        return self._having[attribute]

    def _row_at(self, place: int) -> Row:
        if place >= len(self._table):
            return self.added[self._names[place - len(self._table)]]
        has = _mask(self._table.rows[place], self._table.shape[1])
        return Row(has, self._everything ^ has)


def _mask(positions: Ints, width: int) -> int:
    marks = np.zeros(width, bool)
    marks[positions] = True
    return int.from_bytes(np.packbits(marks, bitorder="little").tobytes(), "little")


def members(mask: int) -> Iterator[int]:
    """The places of the set bits, rising."""
    digits = bin(mask)[:1:-1]
    place = digits.find("1")
    while place >= 0:
        yield place
        place = digits.find("1", place + 1)
