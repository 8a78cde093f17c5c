"""One Parquet part of a folder: columns of counts, and columns of lists of names."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import polars as pl

from begriff.core.arrays import offsets
from begriff.core.errors import InputError
from begriff.core.names import Names, list_column
from begriff.core.sets import Sets
from begriff.formats.frames import words, write_frames

Schema = dict[str, Names | None]
"""For each column, the names that its sets are made of; None for a column of counts."""
Table = dict[str, Any]
"""For each column, `Sets` or an array."""

# A part is closed at about this many names, so that it is easy to hold in memory.
_NAMES_A_PART = 16 << 20


@dataclass(frozen=True)
class PartWriter:
    schema: Schema
    tables: Callable[[Any], Iterator[Table]]
    """Turns a block of the search into tables of a bounded size."""

    def __call__(self, blocks: Iterable[Any], file: BinaryIO) -> int:
        """Write blocks until the part is full. Returns the number of rows."""
        named = {title: words(names) for title, names in self.schema.items() if names is not None}
        rows = 0

        def column(title: str, values: Any) -> pl.Series:
            if title in named:
                return list_column(values, named[title])
            return pl.Series(values, dtype=pl.Int64)

        def frames() -> Iterator[pl.DataFrame]:
            nonlocal rows
            size = 0
            for block in blocks:
                for table in self.tables(block):
                    frame = pl.DataFrame({title: column(title, table[title]) for title in table})
                    rows += frame.height
                    size += sum(len(table[title].items) + frame.height for title in named)
                    yield frame
                if size >= _NAMES_A_PART:
                    break

        schema = {t: pl.List(named[t].dtype) if t in named else pl.Int64() for t in self.schema}
        write_frames(frames(), schema, file, compression_level=1)
        return rows


def read_part(file: Path, schema: Schema) -> Table:
    try:
        frame = pl.read_parquet(file, columns=list(schema), glob=False, hive_partitioning=False)
        return {
            title: frame[title].to_numpy() if names is None else _sets(frame[title], names)
            for title, names in schema.items()
        }
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise InputError(f"is damaged: {str(error).splitlines()[0]}", file) from None


def _sets(lists: pl.Series, names: Names) -> Sets:
    members = lists.explode(empty_as_null=False).cast(pl.Enum(names.series)).to_physical()
    starts = offsets(lists.list.len().to_numpy())
    return Sets(starts, members.to_numpy().astype(np.int32), len(names))
