"""A file to be read, and what the user has said about it."""

import gc
import gzip
import io
import mmap
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, TypedDict

import numpy as np

from begriff.core import memory
from begriff.core.errors import InputError, notice
from begriff.core.files import PathLike

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_HEAD = 1 << 16
_UNPACKING_STEP = 1 << 24
# From this size on, a copy of the file would take as long as parsing it.
_MAPPED = 1 << 24

Text = bytes | mmap.mmap


class Options(TypedDict, total=False):
    """How to read a file. What is not given is found from the file."""

    encoding: str | None
    delimiter: str | None
    header: bool | None
    decimal: Literal[".", ","] | None
    date_order: Literal["dmy", "mdy"] | None
    sheet: str | None
    key: str | int | None


@dataclass(frozen=True)
class Input:
    content: Text
    extension: str
    options: Options

    @classmethod
    def load(cls, path: PathLike, options: Options | None = None) -> "Input":
        try:
            content = sys.stdin.buffer.read() if path == "-" else _content(Path(path))
        except OSError as error:
            raise InputError(f"cannot be read: {error.strerror}") from None
        extension = Path(Path(path).name.lower().removesuffix(".gz")).suffix[1:]
        content = _unpacked(content[:]) if content[:2] == b"\x1f\x8b" else content
        return cls(content, extension, options or {})

    @property
    def data(self) -> bytes:
        return self.content[:]

    @cached_property
    def plain(self) -> Text:
        """The text in UTF-8, with no byte-order mark and with \\n for every line end."""
        text, encoding = self.content, self.options.get("encoding")
        if encoding or np.frombuffer(text, np.uint8).max(initial=0) > 127:
            text = _decoded(text[:], encoding).removeprefix("\ufeff").encode(errors="replace")
        if 4 * text[:1024].count(0) > len(text[:1024]):
            raise InputError(
                "is not text; if it is UTF-16 with no byte-order mark, give --encoding utf-16-le"
            )
        if text.find(b"\r") < 0:
            return text
        return text[:].replace(b"\r\n", b"\n").replace(b"\r", b"\n")

    @property
    def utf8(self) -> bytes:
        return self.plain[:]

    @property
    def head(self) -> bytes:
        return self.plain[:_HEAD]

    @property
    def text(self) -> str:
        return str(self.plain, "utf-8")


def _content(path: Path) -> Text:
    with path.open("rb") as file:
        if path.stat().st_size < _MAPPED:
            return file.read()
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def _decoded(data: bytes, encoding: str | None) -> str:
    if encoding:
        try:
            return data.decode(encoding)
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise InputError(f"is not {encoding} text: {error.reason}", line=line) from None
        except (LookupError, ValueError):
            raise InputError(f"there is no text encoding named {encoding!r}") from None
    from charset_normalizer import from_bytes

    # Crosses and codes are not prose, so the library gets no sample to judge by its looks.
    best = from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=float("inf"),
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,
    ).best()
    if best is None:
        raise InputError("is not UTF-8, UTF-16 or Windows-1252 text; name its --encoding")
    if best.encoding == "cp1252":
        notice("the file is not UTF-8, and is read as Windows-1252; --encoding names another")
    return str(best)


def _unpacked(data: bytes) -> bytes:
    unpacked = io.BytesIO()
    try:
        with gzip.open(io.BytesIO(data)) as file:
            while unpacked.write(file.read(_UNPACKING_STEP)):
                memory.require(4 * unpacked.tell(), "the unpacked file", "read a part of it")
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"is a broken gzip file: {error}") from None
    return unpacked.getvalue()


@contextmanager
def uncollected() -> Iterator[None]:
    """Parsers make millions of containers and no cycles. Searching for those doubles the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def naming(path: PathLike) -> Iterator[None]:
    """Put the file's name into the errors of those who see only its content."""
    try:
        yield
    except InputError as error:
        error.file = error.file or ("standard input" if path == "-" else str(path))
        raise
