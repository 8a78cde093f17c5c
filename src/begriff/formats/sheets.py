"""Finding the table in a grid: its header, and the titles, units and totals around it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import dropwhile, zip_longest

from begriff.core.errors import InputError
from begriff.core.names import counted
from begriff.formats import totals
from begriff.formats.grids import Grid, Record
from begriff.formats.headers import (
    by_column,
    has_header,
    is_numeric,
    rows_above,
    starts_with_units,
)
from begriff.scaling.words import are_marks, is_naming, tidy

_NOTE = re.compile(r"(?i)```|(source|notes?|quelle|legend|key):|[x×✓✔1] = [a-z]{3}")
_RULE = re.compile(r"|:?--+:?")


class Sheet:
    """The table in a grid. `header` says if it has a row of titles; None leaves that to be seen."""

    def __init__(self, grid: Grid, header: bool | None) -> None:
        self.grid = grid
        self.decisions: list[str] = []
        if not (rows := grid.sample):
            raise InputError("is empty")
        if above := 0 if header is False else rows_above(rows):
            self.decisions.append(f"{_lines(rows[:above])} above the table: left out")
            rows = rows[above:]
        if header is None:
            header = has_header(rows)
            if not header:
                self.decisions.append("the first row is data, not a header; --header overrides")
        self.titles: list[str] | None = None
        self.first_line = rows[0].line
        if header:
            rows = self._take_header(rows)
        widths = Counter(len(row.cells) for row in rows)
        self.width = len(self.titles) if self.titles else max(widths, key=widths.__getitem__)
        self._sample = [row for row in rows if not self._is_note(row.cells)]
        self.columns = by_column(self._sample, self.width)
        """The first rows, by column."""
        titles = self.titles or [""] * self.width
        self.used = [i for i, cells in enumerate(self.columns) if titles[i] or any(cells)]
        """The columns that have a title or a value."""

    def _take_header(self, rows: list[Record]) -> list[Record]:
        header, *rows = rows
        self.titles, self.first_line = header.cells, header.line + 1
        rows = [row for row in rows if not self._is_header_again(row.cells)]
        if rows and all(map(_RULE.fullmatch, rows[0].cells)):
            self.first_line, rows = rows[0].line + 1, rows[1:]  # the rule of a Markdown table
        # A word below a blank corner is an object's name.
        unnamed = rows and (self.titles[0] or not rows[0].cells[0])
        if unnamed and starts_with_units(rows):
            self.decisions.append(f"{_lines(rows[:1])}, a row of units: left out")
            self.first_line, rows = rows[0].line + 1, rows[1:]
        self.first_line = rows[0].line if rows else self.first_line
        # R leaves the corner out, above the rows' names.
        longer = {len(row.cells) for row in rows} == {len(self.titles) + 1}
        named = len({row.cells[0] for row in rows}) == len(rows) > 1
        # Numbers under "name" would be rows that an unquoted decimal comma has made longer.
        shifted = longer and is_naming(self.titles[0]) and is_numeric([r.cells[1] for r in rows])
        if longer and named and not shifted and any(row.cells[-1] for row in rows):
            self.titles = ["", *self.titles]
        # A delimiter at the end of the header alone adds no column.
        shortest = min((len(row.cells) for row in rows), default=0)
        while len(self.titles) > max(shortest, 1) and not self.titles[-1]:
            self.titles = self.titles[:-1]
        return rows

    def rows(self, short_ok: bool = False, padded: bool = True) -> Iterator[Record]:
        """The rows of data, each of `width` cells unless it may be short and is not `padded`."""
        held: list[Record] = []
        for record in self.grid.records():
            if record.line < self.first_line or record.is_blank:
                continue
            if self._is_header_again(record.cells):
                self._say("the header comes again further down: left out there")
                continue
            if self._is_footer(record.cells):
                held.append(record)
                continue
            for each in [*held, record] if held else (record,):
                fits = len(each.cells) == self.width
                yield each if fits else self._fitted(each, short_ok, padded)
            held.clear()
        for record in reversed(held):
            self.leave_out_if_footer(record.cells)

    def require_split(self) -> None:
        """Refuse a delimited file that a spreadsheet has opened into one column and saved."""
        if not self.titles or len(self.used) != 1:
            return
        title, cells = self.titles[self.used[0]], self.columns[self.used[0]]
        for mark in ",;|":
            alike = all(cell.count(mark) >= title.count(mark) > 0 for cell in cells)
            if alike and cells and not is_numeric(cells):
                raise InputError(
                    f"each row is one cell with {mark!r} inside it; split the cells into columns, "
                    "or keep them with --format table",
                    line=self.first_line,
                )

    def empty_rows(self) -> int:
        """How many rows of data have all their cells, and all of them blank."""
        rows = [
            r.is_blank for r in self.grid.records() if r.line >= self.first_line and r.cells[1:]
        ]
        return sum(dropwhile(bool, reversed(rows)))

    def _is_header_again(self, cells: list[str]) -> bool:
        """Files that are joined end to end bring their headers along."""
        titles = self.titles
        if not titles or len(cells) < 2 or len(titles) < 2 or tidy(cells[1]) != titles[1]:
            return False
        same = all(tidy(cell) == title for cell, title in zip_longest(cells, titles, fillvalue=""))
        return same and not are_marks({title.lower() for title in titles[1:]})

    def _say(self, decision: str) -> None:
        self.decisions += [decision] * (decision not in self.decisions)

    def _fitted(self, record: Record, short_ok: bool, padded: bool) -> Record:
        line, cells = record
        short_ok = short_ok and self.grid.keeps_blanks
        too_short = not short_ok and self.used and len(cells) <= self.used[-1]
        if record.reach > self.width or too_short:
            raise InputError(
                f"this row has {counted(len(cells), 'cell')}, but the table has "
                f"{counted(self.width, 'column')}; for lists of items, use --format baskets",
                line=line,
            )
        return Record(line, (cells + [""] * (self.width * padded))[: self.width])

    def _is_footer(self, cells: Sequence[str]) -> bool:
        """Is this a row of totals or a note, if nothing but such rows come after it?"""
        if not (label := self._label(cells)):
            # Where an object is named "Key: C", so may be one that has no cross.
            return self._is_note(cells) and not any(_NOTE.match(r.cells[0]) for r in self._sample)
        first = self.used[0]
        figures = {i: tidy(cell) for i, cell in enumerate(cells) if i > first and tidy(cell)}
        if not all(map(totals.is_figure, figures.values())) or are_marks({*figures.values()}):
            return False
        if self.columns[first].count(label) > 1:
            return False
        if self._rules_out_a_total_as_object or self._sums.explain(label, figures):
            return True
        self._say(f"the row {label!r} is no total of the others: kept as an object")
        return False

    def _label(self, cells: Sequence[str]) -> str | None:
        """The row's first cell, if that is a word like Total."""
        word = cells[self.used[0]].strip() if self.used and len(cells) > self.used[0] else ""
        return word if totals.LABEL.fullmatch(word) else None

    @cached_property
    def _rules_out_a_total_as_object(self) -> bool:
        """An object has no word for a name among numbers, and no count among marks."""
        rows = [row for row in self._sample if not self._label(row.cells)]
        names, *others = by_column(rows, self.width)[self.used[0] :]
        marks = {cell.lower() for column in others for cell in column}
        return is_numeric(names) or (are_marks(marks) and any(marks))

    @cached_property
    def _sums(self) -> totals.Sums:
        rows = (cells for line, cells in self.grid.records() if line >= self.first_line)
        skipped = self._label, self._is_header_again
        return totals.Sums(cells for cells in rows if not any(test(cells) for test in skipped))

    def _is_note(self, cells: Sequence[str]) -> bool:
        return bool(_NOTE.match(cells[0])) and not any(map(tidy, cells[1:]))

    def leave_out_if_footer(self, cells: Sequence[str]) -> bool:
        """For a last row: is it a footer? If so, that is among the decisions."""
        if not self._is_footer(cells):
            return False
        start = next(filter(None, map(tidy, cells)))[:30]
        self._say(f"the row {start!r} below the table: left out")
        return True


def _lines(rows: list[Record]) -> str:
    first, last = rows[0].line, rows[-1].line
    return f"line {first}" if first == last else f"lines {first} to {last}"
