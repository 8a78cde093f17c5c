"""The cells of one column, as their source gives them.

Where values repeat, each is held and parsed once, and a code for each cell says which it has.
"""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

from begriff.core.arrays import Floats, Longs, Positions
from begriff.scaling.caching import cached

if TYPE_CHECKING:
    import polars as pl

Texts = NDArray[np.object_]
_PLAIN = re.compile(r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?")


class Coded:
    """With `codes`, `values` are distinct and in the order first seen. A gap is "".

    A subclass may put off making `values`, so ask `size`, `at` or `plain` if they suffice.
    """

    holds: Literal["text", "decimals", "numbers", "dates", "booleans"] = "text"
    """Decimals are text of which most is in `plain` already. The last three never were text."""
    mark: str | None = "."
    """The decimal mark with which `plain` is read. None if no other reading is possible."""
    codes: Positions | None = None
    """For each cell, its place in `values`. None if `values` are the cells themselves."""
    counts: Longs | None = None
    days: Floats
    """Of dates, their numbers."""

    def __init__(
        self, values: Texts, codes: Positions | None = None, counts: Longs | None = None
    ) -> None:
        self.values, self.codes, self.counts, self.size = values, codes, counts, len(values)

    @staticmethod
    def of(cells: Sequence[str]) -> "Coded":
        places = {value: place for place, value in enumerate(dict.fromkeys(cells))}
        codes = np.fromiter(map(places.__getitem__, cells), np.int32, len(cells))
        return Coded(texts(places)).spread(codes)

    @property
    def height(self) -> int:
        return self.size if self.codes is None else len(self.codes)

    @cached
    def plain(self) -> Floats:
        """The values that are numbers as a program writes them, and NaN for the rest."""
        return plain_numbers(self.values.tolist())

    def at(self, places: Positions) -> Texts:
        return self.values[places]

    def take(self, places: Positions) -> "Coded":
        """Some of the values, with their counts."""
        some = Coded(self.at(places), None, None if self.counts is None else self.counts[places])
        some.holds, some.mark = self.holds, self.mark
        if self.holds != "text":
            some.plain = self.plain[places]
        if self.holds == "dates":
            some.days = self.days[places]
        return some

    def of_rows(self, rows: Positions) -> "Coded":
        """The cells of these rows."""
        if self.codes is None:
            return self.take(rows)
        firsts, codes = first_seen(places := self.codes[rows])
        return self.take(places[firsts]).spread(codes)

    def distinct(self) -> "Coded":
        """The same cells, with codes."""
        return Coded.of(self.values.tolist()) if self.codes is None else self

    def by_key(self, keys: Positions) -> "Coded":
        """`distinct`, given numbers that are equal where the cells are."""
        firsts, codes = first_seen(keys)
        return self.take(firsts).spread(codes)

    def spread(self, codes: Positions) -> "Coded":
        """Make these values those of a column whose cells have these codes."""
        self.codes, self.counts = codes, np.bincount(codes, minlength=self.size)
        return self

    def cells(self, most: int | None = None) -> Texts:
        """The cells themselves, or the first `most` of them."""
        if self.codes is not None:
            return self.at(self.codes[:most])
        return self.values if most is None else self.at(np.arange(min(most, self.size)))

    def series(self) -> "pl.Series":
        import polars as pl

        values = pl.Series(self.values.tolist(), dtype=pl.String)
        return values if self.codes is None else values.gather(self.codes)


def texts(strings: Iterable[str]) -> Texts:
    return np.fromiter(strings, object)


def plain_numbers(strings: Sequence[str]) -> Floats:
    with suppress(ValueError):
        numbers = np.fromiter(map(float, strings), float, len(strings))
        # Python also reads 1_000, and the digits of other scripts.
        if (joined := "".join(strings)).isascii() and "_" not in joined:
            return numbers
    return np.array([float(s) if _PLAIN.fullmatch(s) else np.nan for s in strings], float)


def first_seen(keys: Positions) -> tuple[Positions, Positions]:
    """Where each distinct key first comes, rising, and for each key, which of those it is."""
    count = len(keys)
    if not count or int(keys.max()) - int(keys.min()) > 4 * count:
        keys = np.unique(keys, return_inverse=True)[1]
    elif keys.min() != 0:
        keys = keys.astype(np.int64) - keys.min().astype(np.int64)
    where = np.full(int(keys.max(initial=0)) + 1, count)
    np.minimum.at(where, keys, np.arange(count))
    firsts = np.sort(where[where < count])
    places = np.empty(len(where), np.min_scalar_type(len(firsts)))
    places[keys[firsts]] = np.arange(len(firsts))
    return firsts, places.take(keys)
