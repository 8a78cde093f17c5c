"""Degrees of truth as people write them, and as we do."""

import re
import unicodedata
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real

import numpy as np

from begriff.core.matrices import NO, YES
from begriff.core.support import exact_share

Grade = Fraction | int | str
"""An exact number, or a name."""

_NUMBER = re.compile(r"([+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,3})?) ?(%|/ ?0*[1-9]\d*)?")
_LONGEST = 60
_LARGEST = Fraction(10**300)


def number_of(value: object) -> Fraction | None:
    """The number that a cell stands for, if any. A float is the simple fraction that was meant.

    >>> [str(number_of(cell)) for cell in (1 / 3, "0,25", "75%", "2/3", "½", "x", "tall")]
    ['1/3', '1/4', '3/4', '2/3', '1/2', '1', 'None']
    """
    if isinstance(value, Rational):
        return _capped(Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, Real | Decimal) and not np.isfinite(float(value)):
        return None
    text = unicodedata.normalize("NFKC", str(value)).strip().lower()
    if text in YES or text in NO:
        return Fraction(text in YES)
    match = _NUMBER.fullmatch(text.replace(",", ".").replace("⁄", "/").replace("−", "-"))
    if not match or len(text) > _LONGEST:
        return None
    divisor = 100 if match[2] == "%" else int((match[2] or "/1")[1:])
    return exact_share(_capped(Fraction(match[1]) / divisor))


def _capped(number: Fraction) -> Fraction:
    """It fits a float, and is no more a grade than any larger number."""
    return max(-_LARGEST, min(number, _LARGEST))


def spell(grade: Grade) -> str:
    """A decimal where one is exact, and a fraction otherwise.

    >>> spell(Fraction(3, 4)), spell(Fraction(1, 3)), spell(Fraction(2))
    ('0.75', '1/3', '2')
    """
    if isinstance(grade, str) or grade.denominator == 1 or 10**9 % grade.denominator:
        return str(grade)
    return f"{Decimal(grade.numerator) / grade.denominator:f}"
