"""One column of a table, read as text, as numbers or as dates."""

import re
from collections.abc import Container, Iterable
from typing import Any, NamedTuple, SupportsInt

import numpy as np
from numpy.typing import NDArray

from begriff.core.arrays import Bools, Floats, Positions, offsets
from begriff.core.errors import InputError
from begriff.core.sets import Sets
from begriff.scaling.caching import cached
from begriff.scaling.cells import Coded, Texts, texts
from begriff.scaling.dates import DateOrder, Dates, read_dates
from begriff.scaling.lists import items
from begriff.scaling.numbers import Numbers, has_numbers, not_in_unit, read_numbers
from begriff.scaling.words import are_tidy, tidy

_NO_UNIT = "has a unit, but the spec is for numbers without one"
# Spaces, colours and marks of no width make a missing cell at most so much longer than its token.
_UNSEEN = 32
_MANY = 10_000
_NUMERAL = re.compile(r"-?[0-9]+(\.[0-9]+)?")


class Conventions(NamedTuple):
    """What is known of how a table writes its numbers and dates."""

    decimal: str | None = None
    date_order: DateOrder | None = None
    trust_points: bool = True
    """With nothing else to go by, 1.234 is a little over one."""
    unit: str = ""
    """The unit that a column's numbers are known to have."""
    first_year: int | None = None
    """The earliest year that two digits stand for."""


class CellError(InputError):
    """A cell is wrong. Whoever has the file turns `row`, counted from 0, into a line."""

    row = 0

    @classmethod
    def at(cls, row: SupportsInt, cause: str) -> "CellError":
        error = cls(cause)
        error.row = int(row)
        return error

    def __str__(self) -> str:
        return super().__str__() if self.line else f"row {self.row + 1}: {super().__str__()}"


class Column:
    """Its arrays have an entry for each of the cells' values, which `per_cell` spreads out."""

    def __init__(
        self, name: str, cells: Coded, conventions: Conventions, rows: Positions | None = None
    ) -> None:
        self.name, self.cells, self.conventions = name, cells, conventions
        self.codes, counts = cells.codes, cells.counts
        self.counts = np.broadcast_to(np.int64(1), cells.size) if counts is None else counts
        """For each value, the number of cells that have it."""
        self.rows = rows
        """For each cell, its row. None if the column has one cell in every row."""
        self._splits: dict[str, Column] = {}

    def like(self, values: Iterable[str]) -> "Column":
        """Other values, to be read in this column's manner."""
        return Column(self.name, Coded(texts(values)), self.conventions)

    def read_with(self, **conventions: Any) -> "Column":
        changed = self.conventions._replace(**conventions)
        return (
            self
            if changed == self.conventions
            else Column(self.name, self.cells, changed, self.rows)
        )

    def dated(self, order: DateOrder | None, first_year: int | None) -> "Column":
        """The column as a spec reads its dates. An order that the user gave now comes first."""
        order = self.conventions.date_order or order
        known: Dates | None = vars(self).get("as_dates")
        if known and not known.doubt and (known.order, known.first_year) == (order, first_year):
            return self
        return self.read_with(date_order=order, first_year=first_year)

    def split(self, separator: str) -> "Column":
        """A cell for each item that a cell lists."""
        if separator not in self._splits:
            self._splits[separator] = self._split(separator)
        return self._splits[separator]

    def _split(self, separator: str) -> "Column":
        lists = [dict.fromkeys(items(text, separator)) for text in self.text.tolist()]
        listed = Coded.of([item for each in lists for item in each])
        assert listed.codes is not None
        starts = offsets(np.array(list(map(len, lists)), np.int64))
        found = Sets(starts, listed.codes.astype(np.int32), listed.size)
        found = found if self.codes is None else found.take(self.codes)
        rows = found.owners() if self.rows is None else self.rows[found.owners()]
        return Column(self.name, listed.spread(found.items), self.conventions, rows)

    def per_cell(self, per_value: NDArray[Any]) -> NDArray[Any]:
        return per_value if self.codes is None else per_value.take(self.codes)

    @cached
    def text(self) -> Texts:
        """Each value as `words.tidy` gives it."""
        return _tidied(self.cells.values)

    def text_at(self, values: Positions) -> Texts:
        return self.text[values] if "text" in vars(self) else _tidied(self.cells.at(values))

    def numbered(self) -> tuple[list[str], Positions]:
        """The distinct texts as first seen, and which of them each cell has."""
        cells = self.cells.distinct()
        assert cells.codes is not None
        # Values that differ may be one once they are tidy.
        merged = Coded.of(_tidied(cells.values).tolist())
        assert merged.codes is not None
        codes = cells.codes if merged.size == cells.size else merged.codes[cells.codes]
        return merged.values.tolist(), codes

    def is_in(self, words: Container[str]) -> Bools:
        return among(words, self.text.tolist())

    def missing(self, tokens: Iterable[str]) -> Bools:
        """Which values are empty or one of these tokens, in any letter case."""
        words = {"", *map(str.lower, tokens)}
        cells, missing = self.cells, np.zeros(self.cells.size, bool)
        if cells.holds == "text":
            places, text = self._brief(max(map(len, words)))
        else:
            places, text = self._unread
        missing[places] = among(words, map(str.lower, text))
        if numerals := list(map(float, filter(_NUMERAL.fullmatch, words))):
            numbers, _, unit = self.as_numbers
            missing |= np.isin(cells.plain if unit else numbers, numerals)
            # The token 9.999 is missing even where that is read as 9999.
            alike = np.flatnonzero(np.isin(cells.plain, numerals) & ~missing)
            missing[alike] = among(words, self.text_at(alike))
        return missing

    def _brief(self, most: int) -> tuple[Positions | slice, list[str]]:
        """At least the values whose text has up to `most` characters, and that text."""
        values = self.cells.values
        if len(values) < _MANY:
            return slice(None), self.text.tolist()
        strings: Iterable[str]
        # Long prose is usually left out, and so is not worth tidying.
        if max(map(len, values[:: len(values) // 10])) > most + _UNSEEN:
            strings, most = map(str.strip, values), most + _UNSEEN
        else:
            strings = self.text.tolist()
        places = np.flatnonzero(np.fromiter(map(len, strings), np.int64, len(values)) <= most)
        return places, self.text_at(places).tolist()

    @cached
    def _unread(self) -> tuple[Positions, list[str]]:
        """The values that are not plain, and their text. In a column of numbers they are few."""
        cells = self.cells
        places = np.flatnonzero(np.isnan(cells.days if cells.holds == "dates" else cells.plain))
        return places, self.text_at(places).tolist() if len(places) else []

    @cached
    def as_numbers(self) -> Numbers:
        cells, (mark, _, trust_points, unit, _) = self.cells, self.conventions
        if cells.holds not in ("text", "decimals"):
            return Numbers(cells.plain, unit=unit)
        if cells.mark in (None, mark or ("." if trust_points else None)):
            rest = self._unread[1]
            if not rest or (2 * len(rest) <= cells.size and not has_numbers(rest)):
                return Numbers(cells.plain, unit=unit)
        return read_numbers(self.text.tolist(), self.counts, mark, trust_points, unit)

    @property
    def unit(self) -> str | None:
        """The unit or currency sign of the numbers: "" if they are bare, None if there are none."""
        return None if np.isnan(self.as_numbers.values).all() else self.as_numbers.unit

    def in_unit(self, unit: str, missing: Bools) -> "Column":
        """The column as numbers of this unit. A number of another is an error."""
        if unit == self.unit:
            return self
        for value in np.flatnonzero(not_in_unit(self.text.tolist(), unit) & ~missing)[:1]:
            wanted = f"is not in {unit!r}, the spec's unit" if unit else _NO_UNIT
            raise self.error(int(value), f"{wanted}; convert the cells, or change the spec")
        return self.read_with(unit=unit)

    @cached
    def as_dates(self) -> Dates:
        if self.cells.holds == "dates":
            return Dates(self.cells.days)
        given = self.conventions
        return read_dates(self.text.tolist(), given.date_order, given.first_year)

    @cached
    def numbers(self) -> Floats:
        """Each value as a finite number, or NaN."""
        numbers, doubt, _ = self.as_numbers
        if doubt >= 0:
            raise self.error(
                doubt,
                "may have a decimal mark or a thousands mark; "
                "give the decimal mark with --decimal (decimal= in Python)",
            )
        return np.where(np.isinf(numbers), np.nan, numbers) if np.isinf(numbers).any() else numbers

    @property
    def days(self) -> Floats:
        """Each value as a date's number, or NaN."""
        if self.as_dates.doubt:
            raise self.error(*self.as_dates.doubt)
        return self.as_dates.days

    def error(self, value: int, problem: str) -> CellError:
        """An error that points to the first cell with this value."""
        cell = value if self.codes is None else int(np.argmax(self.codes == value))
        row = cell if self.rows is None else self.rows[cell]
        return CellError.at(
            row, f"{self.text_at(np.array([value]))[0]!r} in column {self.name!r} {problem}"
        )


def among(words: Container[str], strings: Iterable[str]) -> Bools:
    return np.fromiter(map(words.__contains__, strings), bool)


def _tidied(values: Texts) -> Texts:
    strings = values.tolist()
    return values if are_tidy(strings) else texts(map(tidy, strings))
