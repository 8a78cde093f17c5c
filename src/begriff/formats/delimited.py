"""Text with commas, semicolons, tabs, bars or spaces between its cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING

import numpy as np

from begriff.core.errors import InputError
from begriff.core.sets import Sets
from begriff.formats.cells import guarded, unguarded
from begriff.formats.grids import ROW_END, Footer, Grid, Record
from begriff.formats.inputs import Input
from begriff.formats.marks import parse
from begriff.formats.rows import mended

if TYPE_CHECKING:
    from begriff.scaling.cells import Coded

# The first wins a tie, since commas also stand in numbers and in prose.
_DELIMITERS = "\t;|,"
_NAMED = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
# From these sizes on, splitting in bulk saves more time than setting it up takes.
_LONG, _LONG_CROSSES = 1 << 16, 1 << 12
_BLOCK = 1 << 16
_NEEDS_QUOTES = re.compile(r'[",;|\t\r\n]')


class Delimited(Grid):
    def __init__(self, file: Input) -> None:
        self._text, given = file.plain, file.options.get("delimiter")
        hint = re.match(rb'"?sep=([^\n"])"?[,;\t]*(?=\n)', file.head)
        self._start = hint.end() if hint else 0
        given = given or (hint[1].decode(errors="replace") if hint else None)
        head = file.head[self._start :].decode(errors="ignore")
        self.delimiter = _NAMED.get(given, given) if given else _sniffed(head, file.extension)
        if len(self.delimiter) != 1 or self.delimiter in '"\r\n':
            raise InputError(f"a delimiter is one character or 'tab', and not {given!r}")
        self.trust_points = self.delimiter != ";"
        self.keeps_blanks = self.delimiter != " "

    def records(self) -> Iterator[Record]:
        blocks = map(bytes.decode, self._blocks(self._start, len(self._text), _BLOCK))
        records = self._parsed(chain.from_iterable(map(self._lines, blocks)))
        # What is left of a line that names the delimiter is no row.
        return islice(records, 1, None) if self._start else records

    def columns(
        self, first_line: int, sample: list[list[str]], is_footer: Footer
    ) -> "list[Coded] | None":
        if not (body := self._body(first_line, is_footer, _LONG)):
            return None
        from begriff.formats.fields import IrregularError, kind_of, split

        kinds = np.array(list(map(kind_of, sample)), np.int64)
        try:
            return split(self._text, *body, ord(self.delimiter), kinds)
        except IrregularError:
            return None

    def crosses(
        self, first_line: int, width: int, marks: Mapping[str, bool], named: bool, is_footer: Footer
    ) -> tuple[list[str], Sets] | None:
        # A delimiter that is part of a mark, as "." is, could not be told from it.
        if any(self.delimiter in mark for mark in marks):
            return None
        if not (body := self._body(first_line, is_footer, _LONG_CROSSES)):
            return None
        found = parse(self._blocks(*body, 4 * _BLOCK), self.delimiter, width, marks, named)
        if found and any(map("".join(found[0]).__contains__, "\"'")):
            try:
                lines = (name.strip(" ") or " " for name in found[0])
                names = [name for _, (name,) in self._parsed(lines)]
            except ValueError:
                return None
            return (names, found[1]) if len(names) == len(found[1]) else None
        return found

    def flattened(self, skipped: int) -> "Coded | None":
        cut, end = self.delimiter.encode(), ROW_END.encode()
        if len(self._text) < _LONG or cut == b" " or len(cut) > 1:
            return None
        text = self._text[self._start :] + b"\n"
        *above, body = text.split(b"\n", skipped + bool(self._start))
        body = body.rstrip(b"\n" + cut)
        parts, last = (body + b"\n").split(b'"'), body[body.rfind(b"\n") + 1 :]
        # Quotes within a name, code fences and a last row of blanks are for `records` to judge.
        has_quotes = len(parts) % 2 == 0 or b"" in parts[2::2] or b'"' in b"".join(above)
        ends_blank = last != b'""' and not last.strip(b' "' + cut)
        if has_quotes or ends_blank or b"`" in body or end in body:
            return None
        from begriff.formats.fields import IrregularError, split
        from begriff.formats.splitting import TEXT

        # With each cell on a line of its own, the text is a table of one column.
        bare = b'"'.join(parts[::2]).replace(b"\n", cut + end + cut).replace(cut, b"\n")
        parts[::2] = bare.split(b'"')
        body = b'"'.join(parts)
        try:
            return split(body, 0, len(body), 0, np.array([TEXT]))[0].distinct()
        except IrregularError:
            return None

    def _blocks(self, start: int, end: int, size: int) -> Iterator[bytes]:
        while start < end:
            stop = self._text.find(b"\n", start + size, end) + 1 or end
            yield self._text[start:stop]
            start = stop

    def _lines(self, block: str) -> Iterable[str]:
        if '" ' in block and self.delimiter != " ":
            block = re.sub(rf'" +(?=[\n{re.escape(self.delimiter)}]|$)', '"', block)
        return io.StringIO(block)

    def _parsed(self, lines: Iterable[str]) -> Iterator[Record]:
        reader = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True, strict=True)
        line = 1
        try:
            for cells in reader:
                yield Record(line, list(map(unguarded, cells)) if "'" in "".join(cells) else cells)
                line = reader.line_num + 1
        except csv.Error as error:
            raise InputError(
                f"a quotation mark is stray or not closed, or a cell is too long ({error})",
                line=line,
            ) from None

    def _body(self, first_line: int, is_footer: Footer, long: int) -> tuple[int, int] | None:
        """Where the rows from this line on start and end, if they are worth splitting in bulk."""
        text, start, end = self._text, self._start, len(self._text)
        if end < long or self.delimiter == " " or not self.delimiter.isascii():
            return None
        for _ in range(first_line - 1):
            start = text.find(b"\n", start) + 1 or end
        while start < end:
            last = text.rfind(b"\n", start, end - 1) + 1 or start
            line = text[last:end].decode()
            # An odd quotation mark ends a cell of several lines.
            if line.count('"') % 2:
                break
            try:
                record = next(self._parsed([line]))
            except InputError:
                return None
            if not (record.is_blank or is_footer(record.cells)):
                break
            end = last
        return start, end


def _sniffed(head: str, extension: str) -> str:
    """The delimiter that cuts the most lines into one number of cells."""
    bare = re.sub(r'(?<![^\n\t;|, ])"([^"]|"")*"', "q", head)
    lines = [line for line in bare.split("\n")[:200] if line.strip()]
    decimals = all(re.fullmatch(r"-?\d+(,\d+)?", line) for line in lines[1:])
    if (
        decimals
        and lines[1:]
        and re.match(r"[^\W\d][^,;|\t]*$", lines[0])
        and extension != "baskets"
    ):
        return ";"  # one column of numbers with decimal commas, under its title

    def agreement(delimiter: str) -> int:
        counts = Counter(line.count(delimiter) for line in lines if delimiter in line)
        return max(counts.values(), default=0) + counts.total()

    best = max(_DELIMITERS, key=agreement)
    if 3 * agreement(best) > len(lines):
        return best
    return {"csv": ",", "tsv": "\t", "baskets": ","}.get(extension, " ")


def quoted(text: str) -> str:
    """Text as one cell, whichever delimiter a reader assumes, and never as a formula."""
    text = guarded(text)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def all_quoted(texts: Sequence[str]) -> Sequence[str]:
    return mended(texts, quoted, '",;|\t\r\n=+@-')
