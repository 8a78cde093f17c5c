"""Matching a column's values to a list of them, as a person would."""

import unicodedata
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import repeat
from typing import Any

import numpy as np

from begriff.core.arrays import Bools, Floats, Ints
from begriff.core.errors import InputError
from begriff.scaling.column import Column
from begriff.scaling.cuts import Spread
from begriff.scaling.dates import to_date, to_days
from begriff.scaling.model import MOST_BINS
from begriff.scaling.numbers import spell_number
from begriff.scaling.spec import ValueType

UNKNOWN = -1


def spell(value: object) -> str:
    return spell_number(value) if isinstance(value, float) else str(value)


def measures(column: Column, value_type: ValueType) -> Floats:
    return column.days if value_type == "date" else column.numbers


def measured(given: Sequence[Any], column: Column, value_type: ValueType) -> Floats:
    """A spec's numbers or dates, which it may give as text, on the same axis as the column's."""
    kinds = set(map(type, given))
    if value_type == "number" and kinds <= {int, float}:
        return np.array(list(map(float, map(str, given))))
    if value_type == "date" and kinds <= {date}:
        return np.array(list(map(to_days, given)))
    own = column.like(map(spell, given)).read_with(decimal=".", unit="")
    if value_type == "date":
        own = own.read_with(
            date_order=column.as_dates.order or own.conventions.date_order,
            first_year=column.as_dates.first_year,
        )
    try:
        found = measures(own, value_type)
    except InputError as error:
        raise InputError(f"in the spec, {error.cause}") from None
    for value in np.flatnonzero(np.isnan(found)).tolist():
        raise InputError(f"{given[value]!r} is not a {value_type}")
    if value_type == "number" and own.unit and column.unit and own.unit != column.unit:
        raise InputError(
            f"the spec's numbers are in {own.unit!r}, and the cells in {column.unit!r}"
        )
    return found


def as_value(measure: float, value_type: ValueType) -> date | int | float:
    """A measure as a spec holds it."""
    if value_type == "date":
        return to_date(float(np.ceil(measure)))
    return int(measure) if measure.is_integer() and abs(measure) < 1e15 else float(measure)


def places(column: Column, domain: Sequence[Any], value_type: ValueType = "string") -> Ints:
    """For each of the column's values, its place in the domain, or UNKNOWN."""
    if value_type != "string":
        return _positions(
            measures(column, value_type), measured(domain, column, value_type), domain
        )
    listed = list(map(spell, domain))
    found = _look_up(column.text.tolist(), listed)
    if len(rest := np.flatnonzero(found == UNKNOWN)):
        found[rest] = _look_up(map(_gist, column.text[rest]), list(map(_gist, listed)))
    return found


def _positions(values: Floats, listed: Floats, domain: Sequence[Any]) -> Ints:
    order = np.argsort(listed, kind="stable")
    for twice in order[1:][np.diff(listed[order]) == 0]:
        raise InputError(f"{domain[twice]!r} is listed twice")
    rising = np.append(listed[order], np.nan)
    found = np.searchsorted(rising, values)
    return np.where(rising[found] == values, np.append(order, 0)[found], UNKNOWN).astype(np.int32)


def _look_up(cells: Iterable[str], listed: list[str]) -> Ints:
    """Entries that are listed twice match nothing."""
    once: dict[str, int] = {}
    for place, entry in enumerate(listed):
        once[entry] = UNKNOWN if entry in once else place
    return np.fromiter(map(once.get, cells, repeat(UNKNOWN)), np.int32)


def _gist(text: str) -> str:
    """What is left without letter case, width, stray spaces and a final period.

    Codes of one or two letters stay as they are: Aa is not AA.
    """
    spaced = " ".join(unicodedata.normalize("NFKC", text).split())
    plain = spaced.lower().removesuffix(".")
    return plain if len(plain) > 2 or plain == "no" else spaced


def observed(column: Column, among: Bools, value_type: ValueType = "string") -> list[Any]:
    """The distinct values among those chosen: text as first seen, numbers and dates rising.

    Of the spellings of one value, the most common stands for all.
    """
    if value_type != "string":
        distinct = Spread.of(measures(column, value_type)[among]).values
        _require_few(len(distinct), column)
        return [as_value(measure, value_type) for measure in distinct.tolist()]
    texts = column.text[among].tolist()
    _require_few(len(set(texts)), column)
    cells: dict[str, int] = {}
    for text, count in zip(texts, column.counts[among].tolist(), strict=True):
        cells[text] = cells.get(text, 0) + count
    spellings: dict[str, list[str]] = {}
    for text in cells:
        spellings.setdefault(_gist(text), []).append(text)
    lower = 2 * sum(map(str.islower, cells)) >= len(cells)

    def merit(text: str) -> tuple[Any, ...]:
        return cells[text], -len(text.encode()), not text.isupper(), text.islower() == lower

    return [max(alike, key=merit) if alike[1:] else alike[0] for alike in spellings.values()]


def _require_few(distinct: int, column: Column) -> None:
    if distinct > MOST_BINS:
        raise InputError(
            f"column {column.name!r} has {distinct:,} distinct values, and at most {MOST_BINS:,} "
            "may each have a bin; cut or group them, or list those that matter"
        )
