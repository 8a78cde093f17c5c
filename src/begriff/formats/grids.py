"""Rows of text cells, from a delimited file or a spreadsheet, before anything is made of them."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from begriff.core.sets import Sets
from begriff.scaling.words import tidy

if TYPE_CHECKING:
    from begriff.scaling.cells import Coded

_SAMPLE_ROWS = 300
_SAMPLE_CELLS = 100_000

ROW_END = "\x7f"
Footer = Callable[[list[str]], bool]


class Record(NamedTuple):
    line: int
    cells: list[str]

    @property
    def is_blank(self) -> bool:
        return not any(map(tidy, self.cells))

    @property
    def reach(self) -> int:
        """The number of cells up to the last that is filled."""
        return next((i for i in range(len(self.cells), 0, -1) if self.cells[i - 1].strip()), 0)


class Grid:
    """A subclass gives `records`."""

    trust_points = True
    """Whether 1.234 has a decimal point, if nothing else in the table tells."""
    keeps_blanks = True
    """Whether a blank cell keeps its place, so that a short row can only lack its last cells."""

    def records(self) -> Iterator[Record]:
        raise NotImplementedError

    def columns(
        self, first_line: int, sample: list[list[str]], is_footer: Footer
    ) -> "list[Coded] | None":
        """The rows from this line on by column, if there is a way that is faster than `records`."""
        return None

    def crosses(
        self, first_line: int, width: int, marks: Mapping[str, bool], named: bool, is_footer: Footer
    ) -> tuple[list[str], Sets] | None:
        """Likewise the names and the crosses, if each row has just `width` of these marks."""
        return None

    def flattened(self, skipped: int) -> "Coded | None":
        """Likewise the filled cells, with `ROW_END` after each row, leaving the first rows out."""
        return None

    @cached_property
    def sample(self) -> list[Record]:
        """The first records that are not blank, tidied."""
        sample, cells, tidied = [], 0, cache(tidy)
        for line, row in islice((r for r in self.records() if not r.is_blank), _SAMPLE_ROWS):
            sample.append(Record(line, list(map(tidied, row))))
            cells += len(row)
            if cells > _SAMPLE_CELLS * (1 if len(sample) > 40 else 5) and len(sample) > 8:
                break
        return sample
