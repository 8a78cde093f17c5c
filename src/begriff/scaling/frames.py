"""Tables in memory: Polars and pandas frames, dicts, lists and arrays."""

import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import polars as pl

from begriff.core.arrays import Floats, Positions
from begriff.core.errors import InputError
from begriff.core.names import Names, told_apart
from begriff.scaling.caching import cached
from begriff.scaling.cells import Coded, Texts, texts

_SHORT = 2000


class Framed(Coded):
    """Cells in a Polars series. They become Python's strings only when they are asked for."""

    def __init__(self, cells: pl.Series) -> None:
        self._series, self.size, kind = cells, len(cells), cells.dtype
        if kind.is_numeric():
            self.holds = "numbers"
        elif kind == pl.Boolean:
            self.holds = "booleans"
        elif kind in (pl.Date, pl.Datetime):
            dates = cells if kind == pl.Date else cells.dt.date()
            self.holds, self.days = "dates", dates.to_physical().cast(pl.Float64).to_numpy()

    @cached
    def values(self) -> Texts:
        return _spelled(self._series)

    @cached
    def plain(self) -> Floats:
        if self.holds == "numbers" or self._series.dtype == pl.String:
            return self._series.cast(pl.Float64, strict=False).to_numpy()
        return np.full(self.size, np.nan)

    def at(self, places: Positions) -> Texts:
        return _spelled(self._series[places])

    def take(self, places: Positions) -> Coded:
        some = Framed(self._series[places])
        some.holds, some.counts = self.holds, None if self.counts is None else self.counts[places]
        return some

    def distinct(self) -> Coded:
        if self.codes is not None:
            return self
        cells = self._series
        if cells.dtype == pl.String:
            cells = cells.cast(pl.Categorical(pl.Categories.random()))
        held = cells.to_physical()
        if held.dtype in (pl.Float64, pl.UInt64):
            held = held.reinterpret(dtype=pl.Int64)
        elif held.dtype == pl.Boolean:
            held = held.cast(pl.Int8)
        elif not held.dtype.is_integer() or held.dtype in (pl.Int128, pl.UInt128):
            held = held.rank("dense")
        if held.has_nulls():
            # One below the least is no value's key.
            keys = held.cast(pl.Int64).fill_null(strategy="min").fill_null(0).to_numpy()
            return self.by_key(np.where(held.is_null().to_numpy(), keys - 1, keys))
        return self.by_key(held.to_numpy())


def _spelled(cells: pl.Series) -> Texts:
    strings = cells.cast(pl.String).to_list()
    if cells.dtype.is_float():
        return texts("" if s in (None, "NaN") else s.removesuffix(".0") for s in strings)
    return texts((s or "" for s in strings) if cells.has_nulls() else strings)


def coded(cells: pl.Series) -> Coded:
    kind, count = cells.dtype, len(cells)
    if kind.is_nested() or kind in (pl.Object, pl.Binary, pl.Duration):
        return Coded.of([_text(cell) or "" for cell in cells.to_list()])
    if kind == pl.Float32:
        # Widening by value would turn 0.7 into 0.699999988, which is below a cut at 0.7.
        cells = cells.cast(pl.String).cast(pl.Float64)
    if isinstance(kind, pl.String | pl.Categorical | pl.Enum):
        if count <= _SHORT:
            return Coded.of(_spelled(cells).tolist())
        if kind != pl.String or 2 * cells.approx_n_unique() < count:  # type: ignore[operator]
            column = Framed(cells).distinct()
            return Coded(column.values, column.codes, column.counts)
        column = Framed(cells)
        if 2 * cells[:_SHORT].cast(pl.Float64, strict=False).count() > _SHORT:
            column.holds = "decimals"
        return column
    repeats = count > _SHORT and 2 * cells.gather_every(count // _SHORT).n_unique() < _SHORT
    return Framed(cells).distinct() if repeats else Framed(cells)


def as_frame(data: Any) -> tuple[pl.DataFrame, Names | None]:
    """The table, and its rows' names if it has any."""
    pandas = sys.modules.get("pandas")
    if isinstance(data, pl.DataFrame | pl.LazyFrame):
        return data.clone() if isinstance(data, pl.DataFrame) else data.collect(), None
    if pandas and isinstance(data, pandas.DataFrame):
        numbered = data.index.name is None and data.index.equals(pandas.RangeIndex(len(data)))
        columns = [(name, _from_pandas(cells)) for name, cells in data.items()]
        return _frame(columns), None if numbered else Names(data.index, "object")
    if isinstance(data, list) and data and all(isinstance(row, Mapping) for row in data):
        data = {name: [row.get(name) for row in data] for name in {k: 0 for r in data for k in r}}
    if not isinstance(data, Mapping):
        matrix = data if isinstance(data, np.ndarray) else np.array(data, object)
        if matrix.ndim != 2:
            raise InputError(
                "a table is a path, a frame, a dict of columns or rows of equal length, "
                f"and this {type(data).__name__} is none of them"
            )
        data = dict(enumerate(matrix.T))
    return _frame([(name, _series(cells)) for name, cells in data.items()]), None


def _frame(columns: list[tuple[Any, pl.Series]]) -> pl.DataFrame:
    if len({len(cells) for _, cells in columns}) > 1:
        raise InputError("the table's columns differ in length")
    names = told_apart(tuple(str(name) for name, _ in columns), "column")
    return pl.DataFrame({name: cells for name, (_, cells) in zip(names, columns, strict=True)})


def _from_pandas(cells: Any) -> pl.Series:
    """Polars' own conversion needs PyArrow, and refuses a column of mixed types."""
    if isinstance(cells.dtype, np.dtype) and cells.dtype.kind in "biuf":
        return pl.Series(cells.to_numpy())
    if cells.dtype.kind == "M":
        return pl.Series(cells.dt.tz_localize(None).to_numpy("datetime64[us]"))
    try:
        codes, values = cells.factorize()
    except TypeError:  # lists and dicts cannot be hashed
        return _series(cells.tolist())
    distinct = _series([*values.tolist(), None])
    if getattr(cells.dtype, "ordered", False):
        order = _series(cells.cat.categories.tolist()).cast(pl.String)
        distinct = distinct.cast(pl.String).cast(pl.Enum(order))
    elif distinct.dtype == pl.String and _SHORT < len(codes) > 2 * len(values):
        distinct = distinct.cast(pl.Categorical(pl.Categories.random()))
    return distinct[np.where(codes < 0, len(values), codes)]


def _series(cells: Any) -> pl.Series:
    if isinstance(cells, pl.Series) or (isinstance(cells, np.ndarray) and cells.dtype != object):
        return pl.Series(cells)
    if isinstance(cells, str) or not isinstance(cells, Iterable):
        raise InputError(f"a column is a list of cells, and {cells!r:.40} is not")
    values = list(cells)
    kinds = set(map(type, values)) - {type(None)}
    if len(kinds) > 1:
        values = [None if isinstance(cell, float) and cell != cell else cell for cell in values]
        kinds = set(map(type, values)) - {type(None)}
    if kinds == {int, float}:
        return pl.Series(values, dtype=pl.Float64)
    if len(kinds) == 1 and not kinds & {list, tuple, set, dict, np.ndarray}:
        with suppress(OverflowError):
            if (series := pl.Series(values)).dtype != pl.Object:
                return series
    return pl.Series(list(map(_text, values)), dtype=pl.String)


def _text(cell: object) -> str | None:
    """Every kind of collection is spelled as a list, which can be taken apart again."""
    if isinstance(cell, np.ndarray):
        cell = cell.tolist()
    elif isinstance(cell, set | frozenset):
        cell = sorted(cell, key=str)
    return None if cell is None else str(cell)
