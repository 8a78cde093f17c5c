"""The first half of scaling: a fitted discretizer puts each value into a bin."""

import unicodedata
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from begriff.core.arrays import Floats, Ints, Positions
from begriff.core.errors import InputError
from begriff.core.matrices import CROSSES, ticks_against_crosses
from begriff.core.names import unknown
from begriff.scaling.column import Column, among
from begriff.scaling.dates import EPOCH, MONTHS, WEEKDAYS
from begriff.scaling.domains import UNKNOWN, measured, measures, places, spell
from begriff.scaling.spec import (
    Attribute,
    Cuts,
    DatePart,
    ManualCuts,
    OrderedCuts,
    ValueGroups,
    YesNo,
    compiled,
)
from begriff.scaling.words import ALL_NO, ALL_YES

OUTSIDE = -2
"""A value that is understood, but beyond the closed ends of the cuts."""


class Bins(NamedTuple):
    of_value: Positions
    """For each of the column's values, its bin, or UNKNOWN or OUTSIDE."""
    keys: list[str]
    """How a spec refers to each bin."""
    labels: list[str]
    edges: list[str | None] | None = None
    """For cuts: bin i is from edge i up to edge i + 1. An open end is None."""


def bins_of(attribute: Attribute, column: Column, legacy_labels: bool = False) -> Bins:
    discretizer, value_type = attribute.discretizer, attribute.value_type
    match discretizer:
        case ManualCuts():
            cuts = measured(discretizer.cuts, column, value_type)
            if (np.diff(cuts) <= 0).any():
                raise InputError("the cuts must rise")
            return _between(measures(column, value_type), cuts, discretizer, legacy_labels)
        case OrderedCuts(order=order):
            ranks = places(column, order).astype(float)
            ranks[ranks == UNKNOWN] = np.nan
            cuts = np.array([order.index(cut) for cut in discretizer.cuts], float)
            return _between(ranks, cuts, discretizer, legacy_labels)
        case ValueGroups(labels=labels):
            return Bins(group_places(column, discretizer), labels, labels)
        case YesNo():
            return Bins(_yes_or_no(column), ["no", "yes"], ["no", "yes"])
    domain = attribute.declared_domain or []
    if isinstance(discretizer, DatePart):
        parts, names = date_parts(column, discretizer.part)
        found = np.append(places(column.like(map(str, names)), domain), UNKNOWN)[parts]
    else:
        found = places(column, domain, value_type)
        if value_type == "number":
            domain = measured(domain, column, value_type).tolist()
    keys = list(map(spell, domain))
    labels = keys.copy()
    renamed = attribute.value_labels
    for place, label in zip(bins_named(renamed, keys), renamed.values(), strict=True):
        labels[place] = label
    return Bins(found, keys, labels)


def bins_named(names: Iterable[Any], *namings: Sequence[str | None]) -> list[int]:
    """The places of the bins that a spec refers to, each from the first list that has it."""
    if not (wanted := list(map(spell, names))):
        return []
    known = dict(reversed([(name, i) for each in namings for i, name in enumerate(each)]))
    for stray in (name for name in wanted if name not in known):
        raise InputError(unknown(stray, list(filter(None, namings[0])), "value"))
    return [known[name] for name in wanted]


def _yes_or_no(column: Column) -> Positions:
    cells = column.cells.distinct()
    texts = column.text if cells is column.cells else column.like(cells.values).text
    words = [unicodedata.normalize("NFKC", text).lower().removesuffix(".") for text in texts]
    yes = ALL_YES - CROSSES if ticks_against_crosses(set(words)) else ALL_YES
    found = np.where(among(ALL_NO, words), 0, np.where(among(yes, words), 1, UNKNOWN))
    return found if cells is column.cells else found[cells.codes]


def _between(values: Floats, at: Floats, cuts: Cuts, legacy_labels: bool) -> Bins:
    # For a few cuts, comparing with each is many times faster than searching.
    if len(at) <= 64 and len(values) > 1000:
        found: Positions = np.zeros(len(values), np.int8)
        for cut in at:
            found += (values >= cut).view(np.int8)
    else:
        found = np.searchsorted(at, values, side="right")
    edges: list[str | None] = [None, *map(spell, cuts.cuts), None]
    if cuts.ends == "closed":
        edges = edges[1:-1]
        found = np.where((found == 0) | (found == len(at)), OUTSIDE, found - 1)
    found[np.isnan(values)] = UNKNOWN
    inner = "{}to<{}" if legacy_labels else "[{}, {})"
    labels = [
        f"<{high}" if low is None else f">={low}" if high is None else inner.format(low, high)
        for low, high in pairwise(edges)
    ]
    return Bins(found, labels, labels, edges)


def group_places(column: Column, discretizer: ValueGroups) -> Ints:
    """For each value, the first group that lists it or whose pattern is found in it."""
    groups = discretizer.groups
    first = {spell(v): i for i, group in reversed(list(enumerate(groups))) for v in group.values}
    found = np.array([*first.values(), len(groups)], np.int32)[places(column, list(first))]
    for index, group in enumerate(groups):
        if group.pattern:
            hits = set(filter(compiled(group.pattern).search, set(column.text)))
            found[column.is_in(hits) & (found > index)] = index
    if discretizer.unmatched != "other":
        found[found == len(groups)] = UNKNOWN
    return found


def date_parts(column: Column, part: str) -> tuple[Positions, list[Any]]:
    """Which value of that part each date has, or UNKNOWN, and all the values in order."""
    is_date = ~np.isnan(column.days)
    days = column.days[is_date].astype(np.int64)
    months = days.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)
    names: list[Any]
    if part == "year":
        years, found = np.unique(months // 12 + 1970, return_inverse=True)
        names = years.tolist()
    elif part == "weekday":
        names, found = WEEKDAYS.split(), (days + EPOCH.weekday()) % 7
    else:
        names = (MONTHS if part == "month" else "Q1 Q2 Q3 Q4").split()
        found = months % 12 * len(names) // 12
    parts = np.full(len(is_date), UNKNOWN)
    parts[is_date] = found
    return parts, names
