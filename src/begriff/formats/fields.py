"""A long delimited text, split into columns on all cores.

Scaling needs to know only which cells of a column are equal. Numbering them while the text is in
the cache takes a fraction of the time of making strings first and comparing those. Likewise,
where cells hardly repeat, those that are decimals are read as numbers on the spot.
"""

import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, pairwise, repeat
from typing import NamedTuple

import numpy as np

from begriff.core.arrays import Bytes, Floats, Ints, Longs, Positions, offsets
from begriff.core.support import thread_count
from begriff.formats.cells import unguarded
from begriff.formats.decimals import spelled
from begriff.formats.inputs import Text
from begriff.formats.scanning import PADDING
from begriff.formats.splitting import TEXT, Read, find_cells, read_cells, scratch_for
from begriff.scaling.caching import cached
from begriff.scaling.cells import Coded, Texts, texts

_CHUNK = 1 << 20
# Wider tables get longer chunks, since each column of a chunk takes some Python.
_WIDE = 256
# From so many long decimals on, Polars saves more time than importing it takes.
_MANY = 50_000
_DECIMAL = {mark: re.compile(rf"-?[0-9]+([{mark}][0-9]+)?([eE][+-]?[0-9]+)?") for mark in ".,"}
_SWAP_MARKS = bytes.maketrans(b".,", b",.")
_QUOTED = re.compile(r' *"([^"]*(?:""[^"]*)*)" *')


class IrregularError(Exception):
    """The text has something that only reading it row by row can judge."""


def kind_of(sample: list[str]) -> int:
    """How a column that starts so is read fastest. Each way gives the same cells."""
    if 2 * len(set(sample)) > len(sample):
        for mark, pattern in _DECIMAL.items():
            if 2 * len([*filter(pattern.fullmatch, some := sample[:20])]) > len(some):
                return ord(mark)
    return TEXT


class _Piece(NamedTuple):
    """One chunk of a column."""

    run: bytes
    """Its distinct cells, or those that are no short decimals, each with a NUL after it."""
    size: int
    codes: Positions
    times: Ints


def split(text: Text, start: int, end: int, delimiter: int, kinds: Longs) -> list[Coded]:
    """The rows between two offsets, by column. `kinds` has `kind_of` each column."""
    threads, width, data = thread_count(None), len(kinds), np.frombuffer(text, np.uint8)
    chunks = [data[a:b] for a, b in _spans(text, start, end, _CHUNK * (width // _WIDE + 1))]
    # A share is short enough for Ctrl-C to be answered, and all threads get equally many.
    shares = np.array_split(
        np.arange(len(chunks)), ((end - start) // (threads << 26) + 1) * threads
    )
    with ThreadPoolExecutor(threads) as pool:
        room = pool.map(lambda share: [_most_rows(chunks[i], width) for i in share], shares)
        tops = offsets(np.fromiter(chain.from_iterable(room), np.int64))
        shape = int(np.count_nonzero(kinds)), int(tops[-1])
        numbers, places = np.empty(shape), np.empty(shape, np.uint8)

        def read(share: Positions) -> list[tuple[int, list[_Piece]]]:
            reader = _Reader(delimiter, kinds, max((len(chunks[i]) for i in share), default=0))
            return [reader.read(chunks[i], numbers, places, tops[i]) for i in share]

        done = list(chain.from_iterable(pool.map(read, shares)))
        filled = _filled(tops, np.array([rows for rows, _ in done], np.int64))
        lines = np.cumsum(kinds != TEXT) - 1

        def joined(column: int) -> Coded:
            pieces, cells = [pieces[column] for _, pieces in done], (lines[column], filled)
            if kinds[column] == TEXT:
                return _coded(pieces)
            return _Decimals(numbers[cells], places[cells], chr(kinds[column]), pieces)

        return list(pool.map(joined, range(width)) if len(done) > 4 else map(joined, range(width)))


def _most_rows(chunk: Bytes, width: int) -> int:
    return 1 + min(int(np.count_nonzero(chunk[:-1] == ord("\n"))), len(chunk) // width)


def _filled(tops: Longs, rows: Longs) -> slice | Longs:
    """Where the rows are. Blank lines and cells of several lines leave room unused."""
    if not (height := rows.sum()):
        raise IrregularError
    if height == tops[-1]:
        return slice(None)
    return np.repeat(tops[:-1] - offsets(rows)[:-1], rows) + np.arange(height)


def _spans(text: Text, start: int, end: int, size: int) -> Iterator[tuple[int, int]]:
    """Chunks of whole rows. A line ends a row if the quotation marks before it are even."""
    has_quotes, data = text.find(b'"', start, end) >= 0, np.frombuffer(text, np.uint8)
    while start < end:
        stop = text.find(b"\n", start + size, end) + 1 or end
        quotes = has_quotes and int(np.count_nonzero(data[start:stop] == ord('"')))
        while quotes % 2 and stop < end:
            later = text.find(b"\n", stop, end) + 1 or end
            quotes, stop = quotes + text[stop:later].count(b'"'), later
            if stop - start > 4 * size:
                raise IrregularError
        yield start, stop
        start = stop


class _Reader:
    """One thread's room for chunks of up to `size` bytes."""

    def __init__(self, delimiter: int, kinds: Longs, size: int) -> None:
        self._delimiter, self._kinds, width = delimiter, kinds, len(kinds)
        most_rows = (size + 1) // width + 1
        self._chunk, self._pool = np.empty((2, size + 1 + PADDING), np.uint8)
        self._bounds = np.empty(size + most_rows + width + 3, np.int32)
        self._codes, self._times = np.empty((2, size + 1 + width), np.int32)
        self._scratch = scratch_for(most_rows)

    def read(
        self, text: Bytes, numbers: Floats, places: Bytes, top: int
    ) -> tuple[int, list[_Piece]]:
        """The number of rows, and each column's piece. Decimals go to the arrays from `top` on."""
        chunk, size, kinds, width = self._chunk, len(text), self._kinds, len(self._kinds)
        chunk[:size], chunk[size], chunk[size + 1 : size + PADDING] = text, ord("\n"), ord(" ")
        rows = find_cells(chunk, size + 1, self._delimiter, width, self._bounds)
        if rows < 0:
            raise IrregularError
        ends = np.zeros((width + 1, 2), np.int64)
        decimals = numbers.ravel()[top:], places.ravel()[top:], numbers.shape[1]
        read = Read(self._codes, self._times, self._pool, ends, *decimals)
        read_cells(chunk, self._bounds, rows, width, kinds, self._scratch, read)
        pool, times = self._pool[: ends[-1, 0]].data, self._times[: ends[-1, 1]].copy()
        pieces, codes = [], self._codes
        for kind, ((first, below), (last, upto)) in zip(
            kinds.tolist(), pairwise(ends.tolist()), strict=True
        ):
            taken = rows * (kind == TEXT)
            # Most columns need one byte a cell, and memory that is not touched costs no time.
            own, codes = codes[:taken].astype(np.min_scalar_type(upto - below)), codes[taken:]
            pieces.append(_Piece(bytes(pool[first:last]), upto - below, own, times[below:upto]))
        return rows, pieces


def _strings(run: bytes, count: int) -> list[str]:
    """The `count` cells in this run, as they were meant."""
    joined = run.decode()
    if joined.count("\0") != count:
        raise IrregularError
    if '"' not in joined:
        cells = joined.split("\0")[:-1]
    elif joined.count('"') == 2 * count == 2 * f'"\0{joined}"'.count('"\0"') - 2:
        cells = joined[1:-2].split('"\0"')
    else:
        cells = [_unquoted(cell) if '"' in cell else cell for cell in joined.split("\0")[:-1]]
    if "'" in joined:
        return [unguarded(cell.lstrip(" ")) if "'" in cell else cell for cell in cells]
    return cells


def _unquoted(cell: str) -> str:
    if cell[0] == cell[-1] == '"' and cell.count('"') == 2:
        return cell[1:-1]
    if not (found := _QUOTED.fullmatch(cell)):
        raise IrregularError
    return found[1].replace('""', '"')


def _coded(pieces: list[_Piece]) -> Coded:
    """The chunks' distinct cells are numbered once more, as the one column of a text."""
    if len(pieces) == 1:
        [(run, count, codes, times)] = pieces
        return Coded(texts(_strings(run, count)), codes, times.astype(np.int64))
    firsts = offsets(np.array([piece.size for piece in pieces])).tolist()
    rows = offsets(np.array([len(piece.codes) for piece in pieces])).tolist()
    count, run = firsts[-1], b"".join(piece.run for piece in pieces)
    text = np.frombuffer(run + bytes(PADDING), np.uint8)
    stops = np.flatnonzero(text[: len(run)] == 0)
    if len(stops) != count or len(text) >= 1 << 31:
        raise IrregularError
    bounds = np.append(-1, stops).astype(np.int32).repeat(2)[1:]
    place, times = np.empty((2, count), np.int32)
    pool, ends = np.empty_like(text), np.zeros(4, np.int64)
    read = Read(place, times, pool, ends, np.empty(0), pool, 0)
    read_cells(text, bounds, count, 1, np.array([TEXT]), scratch_for(count), read)
    values = texts(_strings(pool[: ends[2]].tobytes(), ends[3]))
    counts = np.bincount(place, np.concatenate([piece.times for piece in pieces]), len(values))
    small = place.astype(np.min_scalar_type(len(values)))
    codes = np.empty(rows[-1], small.dtype)
    for piece, first, start, end in zip(pieces, firsts, rows, rows[1:], strict=False):
        small[first:].take(piece.codes, out=codes[start:end], mode="clip")
    return Coded(values, codes, counts.astype(np.int64))


class _Decimals(Coded):
    """A column of numbers, whose cells become strings only when they are asked for."""

    holds = "decimals"

    def __init__(self, numbers: Floats, places: Bytes, mark: str, pieces: list[_Piece]) -> None:
        self.plain, self.size, self._places, self._mark = numbers, len(numbers), places, mark
        run, count = b"".join(piece.run for piece in pieces), sum(piece.size for piece in pieces)
        self._others = np.flatnonzero(np.isnan(numbers)) if count else np.empty(0, np.int64)
        # Only the other cells can be irregular, so that too is found out now.
        self._texts = _others(run, count)
        swapped = self._texts if mark == "." else _others(run.translate(_SWAP_MARKS), count)
        numbers[self._others] = swapped.plain
        # Three places may be a group of thousands. Any other number of them proves the mark.
        most = places.max()
        is_whole = not most and mark.encode() not in run
        is_proved = most not in (0, 3) or ((places != 0) & (places != 3)).any()
        self.mark = None if is_whole or is_proved else mark

    @cached
    def values(self) -> Texts:
        return self.at(np.arange(self.size))

    def at(self, places: Positions) -> Texts:
        found, among = np.empty(len(places), object), np.searchsorted(self._others, places)
        is_other = np.searchsorted(self._others, places, "right") > among
        short = places[~is_other]
        found[is_other] = self._texts.at(among[is_other])
        pairs = self.plain[short].tolist(), self._places[short].tolist()
        found[~is_other] = texts(map(spelled, *pairs, repeat(self._mark)))
        return found

    def distinct(self) -> Coded:
        are_alike = not len(self._others) and self._places.min() == self._places.max()
        return self.by_key(self.plain.view(np.int64)) if are_alike else super().distinct()


def _others(run: bytes, count: int) -> Coded:
    """The cells of a column of numbers that the kernel did not read."""
    if count < _MANY or b"'" in run or run.count(b"\0") != count:
        return Coded(texts(_strings(run, count)))
    import polars as pl

    from begriff.scaling.frames import Framed

    if b'"' in run:
        return Framed(pl.Series(_strings(run, count)))
    return Framed(pl.Series([run[:-1]]).cast(pl.String).str.split("\0").explode())
