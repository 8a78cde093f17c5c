"""The crosses of a long delimited cross table, found with no step for each cell.

Once each mark is one byte, a cross's column is the number of delimiters before it on its line.
"""

import re
from collections.abc import Iterable, Mapping

import numpy as np

from begriff.core.sets import Sets

# Neither byte occurs in UTF-8.
_YES, _NO = b"\xff", b"\xfe"


def parse(
    blocks: Iterable[bytes], delimiter: str, width: int, marks: Mapping[str, bool], named: bool
) -> tuple[list[str], Sets] | None:
    """Each row's first cell as it is written, if rows are `named`, and its crosses.

    Blocks are whole lines. None if a cell is none of `marks`, or a row has not `width` of them.
    """
    cut = re.escape(delimiter).encode()
    first_cell = re.compile(rb'\n( *"[^"\n]*(?:""[^"\n]*)*" *|[^\n%b]*)' % cut)
    blank = re.compile(rb"\n[ %b]*+(?=\n)" % cut)
    names: list[str] = []
    parts = [Sets.of([], width)]
    for block in blocks:
        text = blank.sub(b"", b"\n" + block + b"\n")[:-1]
        if not text:
            continue
        if named:
            pieces = first_cell.split(text)
            names += map(bytes.decode, pieces[1::2])
            text = b"\n".join(pieces[::2])
        else:
            text = text.replace(b"\n", b"\n" + delimiter.encode())
        if (rows := _crosses(_one_byte_each(text[1:] + b"\n", marks), delimiter, width)) is None:
            return None
        parts.append(rows)
    return names, Sets.concatenate(parts)


def _one_byte_each(text: bytes, marks: Mapping[str, bool]) -> bytes:
    spelled = {word.encode(): _YES if yes else _NO for word, yes in marks.items() if word}
    if b'"' in text:
        spelled |= {b'"%b"' % word: byte for word, byte in spelled.items()}
    for word in sorted(spelled, key=len, reverse=True):
        text = text.replace(word, spelled[word]) if len(word) > 1 else text
    short = [word for word in spelled if len(word) == 1]
    table = bytes.maketrans(b"".join(short), b"".join(spelled[word] for word in short))
    return text.translate(table, b" ")


def _crosses(text: bytes, delimiter: str, width: int) -> Sets | None:
    codes = np.frombuffer(text, np.uint8)
    is_mark, is_end = codes >= _NO[0], codes == ord("\n")
    is_known = is_mark | is_end | (codes == ord(delimiter))
    if not is_known.all() or (is_mark[1:] & is_mark[:-1]).any():
        return None
    # Without the noes, a byte's place less the crosses before it counts delimiters and line ends.
    codes = np.frombuffer(text.translate(None, _NO), np.uint8) if _NO in text else codes
    crosses, ends = np.flatnonzero(codes == _YES[0]), np.flatnonzero(codes == ord("\n"))
    before_ends = np.searchsorted(crosses, ends)
    if (ends - before_ends != np.arange(len(ends)) * (width + 1) + width).any():
        return None
    items = (crosses - np.arange(len(crosses))) % (width + 1) - 1
    starts = np.append(0, before_ends)
    return None if (items < 0).any() else Sets(starts, items.astype(np.int32), width)
