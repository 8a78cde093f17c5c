"""Sets of attributes as rows of 64-bit words, and the way back to names."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from begriff.core import memory
from begriff.core.arrays import Bools, Longs, Words, words_for
from begriff.core.context import Context
from begriff.core.names import Names, Selection
from begriff.core.sets import Sets
from begriff.implications.kernel.words import as_sets, flags


@dataclass(frozen=True, eq=False)
class Coding:
    """Bit k stands for the attribute at positions[k]. Attributes without a bit are left out."""

    names: Names
    positions: Longs

    @classmethod
    def plain(cls, names: Names) -> "Coding":
        return cls(names, np.arange(len(names)))

    @classmethod
    def rarest_first(cls, context: Context, min_support: int) -> "Coding":
        """The frequent attributes, in the order in which the searches are fastest."""
        supports = context.rows.frequencies()
        order = np.argsort(supports, kind="stable")
        return cls(context.attribute_names, order[supports[order] >= min_support])

    @property
    def bits(self) -> int:
        return len(self.positions)

    @property
    def words(self) -> int:
        return max(words_for(self.bits), 1)

    @cached_property
    def everything(self) -> Words:
        return self._where(np.ones(len(self.names), bool))

    def pack(self, sets: Sets) -> Words:
        what = f"{len(sets):,} sets of {self.bits:,} attributes"
        memory.require(8 * self.words * len(sets), what, "use fewer attributes")
        return sets.restrict(self.positions).to_words(self.words)

    def pack_one(self, attributes: Selection) -> Words:
        chosen = np.zeros(len(self.names), bool)
        chosen[self.names.positions(attributes, "attribute")] = True
        return self._where(chosen)

    def shared_by(self, sets: Sets) -> Words:
        return self._where(sets.frequencies() == len(sets))

    def _where(self, chosen: Bools) -> Words:
        bits = np.zeros(64 * self.words, bool)
        bits[: self.bits] = chosen[self.positions]
        return np.packbits(bits, bitorder="little").view(np.int64)

    def unpack(self, rows: Words) -> Sets:
        return as_sets(rows, *self._in_context_order, len(self.names))

    @cached_property
    def _in_context_order(self) -> tuple[Longs, Longs]:
        ordered = np.sort(self.positions)
        return np.searchsorted(ordered, self.positions), ordered

    def spell(self, row: Words) -> tuple[str, ...]:
        """The names in one set, in context order."""
        return self.names.at(np.sort(self.positions[flags(row)[: self.bits]]))

    def in_parts(self, rows: Words) -> Iterator[Sets]:
        """`unpack`, a few megabytes at a time."""
        step = 1 + (1 << 15) // self.words
        return (self.unpack(rows[first : first + step]) for first in range(0, len(rows), step))

    def spell_each(self, rows: Words) -> Iterator[tuple[str, ...]]:
        return chain.from_iterable(spelled(self.names, part) for part in self.in_parts(rows))

    def including(self, attributes: tuple[str, ...]) -> "Coding":
        """This coding, with further bits for those of the attributes that have none."""
        strangers = tuple(name for name in attributes if name not in self.names)
        names = Names(self.names.all + strangers, "attribute") if strangers else self.names
        absent = np.zeros(len(names), bool)
        absent[names.positions(attributes, "attribute")] = True
        absent[self.positions] = False
        if not absent.any():
            return self
        return Coding(names, np.append(self.positions, np.flatnonzero(absent)))

    def pad(self, rows: Words) -> Words:
        """Sets from the coding that this one was made from, by `including`."""
        more = self.words - rows.shape[1]
        return np.pad(rows, [(0, 0), (0, more)]) if more else rows

    def recode(self, rows: Words, source: "Coding") -> Words:
        """Sets from any other coding, matched by name."""
        if source is self:
            return rows
        used = source.spell(np.bitwise_or.reduce(rows))
        moved = np.zeros(len(source.names), np.int64)
        moved[source.names.positions(used, "attribute")] = self.names.positions(used, "attribute")
        return self.pack(Coding(self.names, moved[source.positions]).unpack(rows))


def spelled(names: Names, sets: Sets) -> Iterator[tuple[str, ...]]:
    """The names in each set. They are looked up for many sets at a time."""

    def part(first: int) -> Iterator[tuple[str, ...]]:
        some = sets.slice(first, first + 512)
        words, starts = names.at(some.items), some.starts.tolist()
        return map(words.__getitem__, map(slice, starts, starts[1:]))

    return chain.from_iterable(map(part, range(0, len(sets), 512)))


def within(rows: Words, others: Words) -> Bools:
    """Which of the sets are subsets of the others."""
    return np.asarray(~(rows & ~others).any(axis=-1))
