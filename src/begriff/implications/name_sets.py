"""A plain list of sets of names."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from begriff.core.arrays import Words
from begriff.core.collection import Collection
from begriff.core.sets import Sets
from begriff.implications.coding import Coding

if TYPE_CHECKING:
    import polars as pl


class NameSets(Collection[tuple[str, ...]]):
    """Transversals or generators, each a tuple of names."""

    def __init__(self, coding: Coding, rows: Words, noun: str) -> None:
        self._coding, self._rows, self.noun = coding, rows, noun

    @property
    def names(self) -> tuple[str, ...]:
        """All that a set could hold."""
        return self._coding.names.all

    def parts(self) -> Iterator[Sets]:
        """The sets as positions in `names`, a few megabytes at a time."""
        return self._coding.in_parts(self._rows)

    def to_frame(self) -> "pl.DataFrame":
        """One column, of lists of names."""
        return self._coding.names.lists(self._coding.unpack(self._rows)).to_frame(self.noun)

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        return self._coding.spell_each(self._rows)

    def _item(self, index: int) -> tuple[str, ...]:
        return self._coding.spell(self._rows[index])
