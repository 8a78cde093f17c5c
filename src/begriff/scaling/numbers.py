"""Numbers as people write them: 1234.5, 1,234.5, 1.234,5, 1 234,5, $12 and 12 kg.

How a cell is to be read depends only on its form, in which most digits are alike. Even a long
column has few forms, and only those are parsed.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from begriff.core.arrays import Bools, Floats, Longs, Positions
from begriff.scaling.cells import Coded

_CURRENCY = "[$€£¥₹]"
_LETTER = r"[^\W\d_]"
_CELL = re.compile(
    rf"(?P<sign>[+-]?)(?P<before>{_CURRENCY}?) ?(?P<body>[+-]?[.,]?[0-9](?:[0-9.,' ]*[0-9.])?"
    rf"(?:[eE][+-]?[0-9]+)?) ?"
    rf"(?P<after>(?:{_LETTER}|[%°]|{_CURRENCY})(?:{_LETTER}|[/.]){{0,7}}[23]?)?"
)
_TELLING = re.compile(rf"(?i){_CURRENCY}?({_LETTER}|%|mn|mm|bn|mio|mrd|tsd)\.?")
_GROUPINGS = {".": ", '", ",": ". '"}
_WRITTEN_WITH = {
    mark: re.compile(
        rf"[+-]?([0-9]*|[1-9][0-9]{{0,2}}([{groupings}][0-9]{{3}})+)([{mark}][0-9]*)?"
        r"([eE][+-]?[0-9]+)?"
    )
    for mark, groupings in _GROUPINGS.items()
}
_AS_PLAIN = {mark: str.maketrans(mark, ".", groupings) for mark, groupings in _GROUPINGS.items()}
# One mark and then three digits: a decimal mark to some, and a thousands mark to others.
_EITHER = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_ALIKE = bytes.maketrans(b"23456789", b"11111111")


class Numbers(NamedTuple):
    values: Floats
    """NaN for a cell that is no number."""
    doubt: int = -1
    """The first cell that could be two numbers, or -1."""
    unit: str = ""
    """The unit or currency sign that was dropped from the cells."""


class _Form(NamedTuple):
    sign: str = ""
    body: str = ""
    """Empty if the cell is no number."""
    span: slice = slice(0)
    """Where the body is."""
    unit: str = ""
    marks: str = ""
    """The decimal marks with which it is a number."""

    @property
    def is_bare(self) -> bool:
        """Does it lack a unit? Zero needs none."""
        return not self.unit and bool(re.search("[1-9]", self.body))

    def reading(self, mark: str | None) -> tuple[str, slice, dict[int, int | None]] | None:
        """The sign, the span, and how to make that plain; with this decimal mark if it fits."""
        fitting = mark if mark and mark in self.marks else self.marks[:1]
        return (self.sign, self.span, _AS_PLAIN[fitting]) if fitting else None


@lru_cache(1 << 12)
def _form(cell: str) -> _Form:
    if not (found := _CELL.fullmatch(cell)):
        return _Form()
    sign, before, body, after = found.groups("")
    marks = "".join(mark for mark in ".," if _WRITTEN_WITH[mark].fullmatch(sign + body))
    return _Form(sign, body, slice(*found.span("body")), before + after, marks)


def _forms(cells: list[str]) -> tuple[list[str], list[_Form], Positions]:
    """The tidy cells in their usual characters, their forms, and which of those each has."""
    joined = unicodedata.normalize("NFKC", "\n".join([*cells, ""]))
    joined = joined.replace("−", "-").replace("’", "'")
    data = joined.encode(errors="replace")
    alike = np.frombuffer(bytearray(data.translate(_ALIKE)), np.uint8)
    # A last digit may belong to the unit, as in m2.
    lasts = np.flatnonzero(alike == ord("\n")) - 1
    alike[lasts] = np.frombuffer(data, np.uint8)[lasts]
    forms = Coded.of(alike.tobytes().decode().split("\n")[:-1])
    assert forms.codes is not None
    return joined.split("\n")[:-1], list(map(_form, forms.values)), forms.codes


def _proved(forms: Iterable[_Form]) -> str | None:
    marks = {form.marks for form in forms} & {".", ","}
    return marks.pop() if len(marks) == 1 else None


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark that the bare numbers among these prove, if they prove just one."""
    marked = "\n".join(cell.strip() for cell in cells if "." in cell or "," in cell)
    forms = set(marked.encode(errors="replace").translate(_ALIKE).decode().split("\n"))
    return _proved(form for form in map(_form, forms) if not form.unit)


def has_numbers(cells: list[str]) -> bool:
    return any(form.body for form in _forms(cells)[1])


def not_in_unit(cells: list[str], unit: str) -> Bools:
    """Which cells are numbers with another unit, or with none where that changes what they say."""
    _, forms, codes = _forms(cells)
    telling = bool(_TELLING.fullmatch(unit))
    return np.array([f.unit not in ("", unit) or (telling and f.is_bare) for f in forms], bool)[
        codes
    ]


def read_numbers(
    cells: list[str], counts: Longs, mark: str | None, trust_points: bool, unit: str = ""
) -> Numbers:
    """The cells as numbers. `unit` is the one that they are known to have, if any.

    What could be two numbers is settled by the other cells, or by `mark`, or by `trust_points`.
    """
    cells, forms, codes = _forms(cells)
    unit = unit or _shared_unit(forms, np.bincount(codes, counts, len(forms)))
    forms = [form if form.unit in ("", unit) else _Form() for form in forms]
    mark = _proved(forms) or mark
    readings = [form.reading(mark) for form in forms]
    numbers = [
        float(how[0] + cell[how[1]].translate(how[2])) if how else np.nan
        for cell, how in zip(cells, map(readings.__getitem__, codes.tolist()), strict=True)
    ]
    doubtful = [
        not mark and _EITHER.fullmatch(form.body) and ("," in form.body or not trust_points)
        for form in forms
    ]
    doubts = np.flatnonzero(np.array(list(map(bool, doubtful)), bool)[codes])
    return Numbers(np.array(numbers, float), int(doubts[0]) if len(doubts) else -1, unit)


def _shared_unit(forms: list[_Form], counts: Positions) -> str:
    """A unit is dropped only if all that have one share it, and they are most: 5 kg is not 5 g."""
    units = {form.unit for form in forms} - {""}
    if len(units) != 1:
        return ""
    unit = units.pop()
    # Nor is it dropped if it changes what the number says, and some lack it: 5k is not 5.
    telling = _TELLING.fullmatch(unit) and any(form.is_bare for form in forms)
    votes = [1 if form.unit else -1 if form.body else 0 for form in forms]
    return unit if not telling and counts @ votes > 0 else ""


def spell_number(number: float) -> str:
    """The shortest text that gives this number back.

    >>> spell_number(90.0), spell_number(-0.0), spell_number(0.25)
    ('90', '0', '0.25')
    """
    return repr(float(number) + 0.0).removesuffix(".0")
