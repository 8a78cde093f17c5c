"""Parquet: any table is read, and a context is written as names and Boolean columns."""

import io
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING, BinaryIO

from begriff.core import memory
from begriff.core.context import Context
from begriff.core.errors import InputError
from begriff.formats.grids import Grid, Record
from begriff.formats.inputs import Input

if TYPE_CHECKING:
    import polars as pl


def read_frame(file: Input) -> "pl.DataFrame":
    import polars as pl

    try:
        lazy = pl.scan_parquet(io.BytesIO(file.data))
        # A few kilobytes can hold a billion equal rows.
        row = sum(2 if kind == pl.Boolean else 16 for kind in lazy.collect_schema().dtypes())
        memory.require((row + 24) * lazy.select(pl.len()).collect().item(), "the table", "split it")
        frame = lazy.collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise InputError(f"cannot be read as Parquet: {str(error).splitlines()[0]}") from None
    # pandas keeps its index in a last column.
    index = pl.selectors.matches("^__index_level_0__$")
    return frame.select(index.alias(""), ~index) if "" not in frame.columns else frame


class Rows(Grid):
    """A frame's cells as text, for the layouts that are read row by row."""

    def __init__(self, frame: "pl.DataFrame", titled: bool) -> None:
        self._frame = frame
        self._titles = [frame.columns] if titled else []

    def records(self) -> Iterator[Record]:
        for line, row in enumerate(chain(self._titles, self._frame.iter_rows()), 1):
            items = chain.from_iterable(c if isinstance(c, list) else [c] for c in row)
            yield Record(line, ["" if item is None else str(item) for item in items])


def as_crosses(frame: "pl.DataFrame") -> Context | None:
    """The context, if the frame is as `write` makes it."""
    import polars as pl

    if frame.dtypes != [pl.String] + [pl.Boolean] * (frame.width - 1):
        return None
    if frame.columns[0].rstrip("_") != "object" or frame[:, 0].has_nulls():
        return None
    cells = frame[:, 1:].fill_null(False).to_numpy().reshape(frame.height, frame.width - 1)
    return Context(cells, frame[:, 0].to_list(), frame.columns[1:])


def write(context: Context, file: BinaryIO) -> None:
    context.to_frame().write_parquet(whole := io.BytesIO())
    file.write(whole.getbuffer())
