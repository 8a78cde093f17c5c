"""The share of a table that factors are to cover."""

from fractions import Fraction
from numbers import Real

from begriff.core.errors import InputError
from begriff.core.support import exact_share


def checked_coverage(coverage: float | Fraction) -> Fraction:
    if isinstance(coverage, bool) or not isinstance(coverage, Real) or not 0 < float(coverage) <= 1:
        raise InputError(
            f"coverage is {coverage!r}, but must be a share, above 0 and at most 1, such as 0.9"
        )
    return exact_share(coverage)
