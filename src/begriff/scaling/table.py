"""A table to be scaled: wide, with a row for each object, or long, of triples."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from begriff.core.arrays import Positions
from begriff.core.errors import InputError
from begriff.core.names import Names, counted, unknown
from begriff.core.support import thread_count
from begriff.scaling.cells import Coded, Texts
from begriff.scaling.column import Column, Conventions
from begriff.scaling.numbers import decimal_mark
from begriff.scaling.words import tidy

if TYPE_CHECKING:
    import polars as pl

_SAMPLE = 200
_LONG = 100_000

Item = TypeVar("Item")
Result = TypeVar("Result")


class Table:
    """Columns with a cell for each object, from a Polars frame or already coded.

    `objects` are its rows' names, if it has any, and `untitled` the columns whose names we made up.
    """

    def __init__(
        self,
        cells: "pl.DataFrame | Mapping[str, Coded]",
        conventions: Conventions | None = None,
        objects: Names | None = None,
        untitled: Set[str] = frozenset(),
    ) -> None:
        self.objects, self.untitled, self._given = objects, untitled, conventions or Conventions()
        self._columns: dict[str, Column] = {}
        self._cells: Mapping[str, Any]
        if isinstance(cells, Mapping):
            self._cells, self.height = cells, max((c.height for c in cells.values()), default=0)
        else:
            self._cells, self.height, self.frame = cells.to_dict(), cells.height, cells
        self.names = list(self._cells)

    @cached_property
    def frame(self) -> "pl.DataFrame":
        import polars as pl

        return pl.DataFrame({name: coded.series() for name, coded in self._cells.items()})

    @cached_property
    def conventions(self) -> Conventions:
        """Those given, and the decimal mark that the table's first rows show."""
        heads = chain.from_iterable(map(_first_texts, self._cells.values()))
        return self._given._replace(decimal=self._given.decimal or decimal_mark(heads))

    def find(self, source: str | int) -> str:
        return (
            source
            if isinstance(source, str) and source in self._cells
            else find(source, self.names)
        )

    def column(self, source: str | int) -> Column:
        name = self.find(source)
        if name not in self._columns:
            self._columns[name] = self._column(name)
        return self._columns[name]

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        """Do some work for each column, on all cores if the table is long."""
        if self.height < _LONG:
            return list(map(work, items))
        with ThreadPoolExecutor(thread_count(None)) as pool:
            return list(pool.map(work, items))

    def order_of(self, name: str) -> list[str] | None:
        """The categories of a column whose type puts them in order."""
        if isinstance(cells := self._cells[name], Coded):
            return None
        import polars as pl

        return cells.dtype.categories.to_list() if isinstance(cells.dtype, pl.Enum) else None

    def _column(self, name: str) -> Column:
        if not isinstance(cells := self._cells[name], Coded):
            from begriff.scaling.frames import coded

            cells = coded(cells)
        return Column(name, cells, self.conventions)


def _first_texts(cells: "Coded | pl.Series") -> Iterable[str]:
    if isinstance(cells, Coded):
        return cells.cells(_SAMPLE).tolist() if cells.holds in ("text", "decimals") else []
    import polars as pl

    is_text = isinstance(cells.dtype, pl.String | pl.Categorical)
    return filter(None, cells[:_SAMPLE].to_list()) if is_text else []


class Triples(Table):
    """Rows of subject, predicate and value. Each predicate is a column, with gaps and repeats."""

    def __init__(self, table: Table, roles: Sequence[str | int]) -> None:
        subjects, predicates, values = map(table.column, roles)
        self.subjects, self.owners = group(subjects)
        names, kinds = group(predicates)
        super().__init__(dict.fromkeys(names.all, values.cells), objects=self.subjects)
        self.conventions, self._values = table.conventions, values.cells
        order = np.argsort(kinds.astype(np.min_scalar_type(len(names))), kind="stable")
        rows = np.split(order, np.bincount(kinds).cumsum()[:-1])
        self._rows = dict(zip(self.names, rows, strict=False))

    def column(self, source: str | int) -> Column:
        """A predicate that never occurs is no error: nothing was observed of it."""
        if isinstance(source, str) and source not in self._rows and not _match(source, self.names):
            return self._column(source)
        return super().column(source)

    def _column(self, name: str) -> Column:
        rows = self._rows.get(name, np.empty(0, np.int64))
        cells = self._values.of_rows(rows)
        # One predicate's values may be numbers where most of the table's are not, and the reverse.
        if cells.holds in ("text", "decimals"):
            cells = Coded(cells.values, cells.codes, cells.counts).distinct()
        return Column(name, cells, self.conventions, rows)


def keys(column: Column) -> Texts:
    """A column's values as names, none of which may be blank."""
    for blank in np.flatnonzero(column.text == "")[:1].tolist():
        raise column.error(blank, "is blank, but a name is needed here")
    return column.text


def group(column: Column) -> tuple[Names, Positions]:
    """A column's distinct names as first seen, and which of them each row has."""
    names, places = column.numbered()
    if "" in names:
        keys(column)
    return Names(names, "object"), places.astype(np.int32)


def find(source: str | int, names: list[str]) -> str:
    """The name of the column at this position, or of this name in any letter case."""
    if isinstance(source, int):
        if not -len(names) <= source < len(names):
            have = counted(len(names), "column")
            raise InputError(f"there is no column of index {source}: the table has {have}")
        return names[source]
    if (name := _match(source, names)) is None:
        raise InputError(unknown(source, names, "column"))
    return name


def _match(wanted: str, names: list[str]) -> str | None:
    if wanted in names:
        return wanted
    gist = tidy(wanted).casefold()
    alike = [name for name in names if tidy(name).casefold() == gist]
    return alike[0] if len(alike) == 1 else None


def as_table(data: Any, conventions: Conventions | None = None) -> Table:
    """From a Polars or pandas frame, a dict of columns, a list of dicts or a 2-D array."""
    from begriff.scaling.frames import as_frame

    frame, objects = as_frame(data)
    return Table(frame, conventions, objects)
