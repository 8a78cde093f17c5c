"""Writing a table of grades."""

from functools import partial
from typing import BinaryIO

import numpy as np

from begriff.core.sets import Sets
from begriff.formats.delimited import all_quoted, quoted
from begriff.formats.frames import write_frame
from begriff.formats.fuzzy_sets import grade_texts
from begriff.formats.lines import Spelling, lines
from begriff.formats.writing import Writers
from begriff.fuzzy.context import FuzzyContext
from begriff.fuzzy.grades import Grades

_CELLS_AT_ONCE = 1 << 20


def _delimited(context: FuzzyContext, file: BinaryIO, delimiter: str = ",") -> None:
    corner = "" if context.shape[1] else "object"
    file.write((delimiter.join([corner, *all_quoted(context.attributes)]) + "\n").encode())
    height, width = context.shape
    step = 1 + _CELLS_AT_ONCE // (width + 1)
    names = Spelling(all_quoted(context.objects), between="", after=delimiter * bool(width))
    for start in range(0, height, step):
        cells = context.cells[start : start + step]
        if isinstance(context.logic, Grades):
            texts = list(map(quoted, grade_texts(context.logic)))
        else:
            values, cells = np.unique(cells.astype(float), return_inverse=True)
            texts = list(map(repr, values.tolist()))
        counts = np.arange(len(cells) + 1)
        objects = Sets(counts, (start + counts[:-1]).astype(np.int32), height)
        grades = Sets(counts * width, cells.astype(np.int32).ravel(), len(texts))
        file.write(lines([(objects, names), (grades, Spelling(texts, "", delimiter, "\n"))]))


def _parquet(context: FuzzyContext, file: BinaryIO) -> None:
    write_frame(context.to_frame(), file)


WRITERS: Writers = {
    "csv": _delimited,
    "tsv": partial(_delimited, delimiter="\t"),
    "parquet": _parquet,
}
