"""Settling what a spec leaves to the data, so that it scales later rows in the same way."""

from typing import Any

import numpy as np

from begriff.core.arrays import Bools
from begriff.core.errors import InputError
from begriff.scaling import cuts
from begriff.scaling.bins import date_parts, group_places
from begriff.scaling.column import Column
from begriff.scaling.domains import UNKNOWN, as_value, measured, measures, observed, places, spell
from begriff.scaling.spec import (
    Attribute,
    AutomaticCuts,
    ByValue,
    Custom,
    DatePart,
    EqualFrequency,
    EqualWidth,
    Group,
    ManualCuts,
    Ordered,
    RoundCuts,
    Rounding,
    ValueGroups,
)


def fit(attribute: Attribute, column: Column, present: Bools) -> Attribute:
    """The attribute with its cuts or its values written out. `present` values are not missing."""
    discretizer, value_type = attribute.discretizer, attribute.value_type
    changes: dict[str, Any] = {}
    if isinstance(discretizer, AutomaticCuts):
        values = measures(column, value_type)
        values = values if present.all() else np.where(present, values, np.nan)
        spread = cuts.Spread.of(values, column.cells.counts)
        found = [as_value(cut, value_type) for cut in _cuts(discretizer, spread, value_type)]
        changes["discretizer"] = ManualCuts(kind="manual_cuts", cuts=list(dict.fromkeys(found)))
    elif isinstance(discretizer, ByValue):
        changes["declared_domain"] = _domain(attribute, column, present)
    elif isinstance(discretizer, DatePart) and attribute.declared_domain is None:
        changes["declared_domain"] = date_parts(column, discretizer.part)[1]
    elif isinstance(discretizer, ValueGroups) and discretizer.unmatched == "passthrough":
        rest = observed(column, present & (group_places(column, discretizer) == UNKNOWN))
        changes["discretizer"] = _with_groups(discretizer, rest)
    if attribute.unknown_value_policy == "include":
        changes["unknown_value_policy"] = "warn"
    if value_type == "date":
        _, order, first_year, _ = column.as_dates
        order = order or attribute.source.date_order
        changes["source"] = attribute.source.replace(date_order=order, first_year=first_year)
    return attribute.replace(**changes)


def _cuts(discretizer: AutomaticCuts, spread: cuts.Spread, value_type: str) -> list[float]:
    if len(spread.values) < 2 and getattr(discretizer, "range", None) != "manual":
        raise InputError(f"there are not two different {value_type}s to cut between")
    match discretizer:
        case RoundCuts(bins=bins):
            candidates = cuts.round_dates if value_type == "date" else cuts.round_numbers
            return cuts.round_cuts(spread, bins, candidates)
        case EqualFrequency(bins=bins, tie_policy=ties, cut_placement=placement):
            return cuts.equal_frequency(spread, bins, ties == "left", placement == "midpoint")
        case EqualWidth(bins=bins, vmin=low, vmax=high, precision=precision):
            if low is None or high is None:
                margin = 0 if discretizer.range == "min_max" else 1
                low, high = spread.percentile(margin), spread.percentile(100 - margin)
            step = precision.round_to if isinstance(precision, Rounding) else None
            return cuts.equal_width(low, high, bins, step)


def _domain(attribute: Attribute, column: Column, present: Bools) -> list[Any]:
    domain, scale = attribute.declared_domain, attribute.scale
    if domain is None and isinstance(scale, Ordered):
        domain = scale.order
    if domain is None and isinstance(scale, Custom):
        domain = list(scale.rows)
    if domain is None:
        return observed(column, present, attribute.value_type)
    if attribute.unknown_value_policy != "include":
        return domain
    unlisted = np.logical_and(present, places(column, domain, attribute.value_type) == UNKNOWN)
    extended = domain + observed(column, unlisted, attribute.value_type)
    if extended == domain or not isinstance(scale, Ordered) or scale.order is not None:
        return extended
    # The domain is the order, so new values cannot just go to its end.
    if attribute.value_type != "string":
        at = measured(extended, column, attribute.value_type)
        if (np.diff(at[: len(domain)]) > 0).all():
            return [extended[index] for index in np.argsort(at)]
    raise InputError(f"{spell(extended[len(domain)])!r} has no place in the order of the values")


def _with_groups(discretizer: ValueGroups, values: list[str]) -> ValueGroups:
    """A group more for each value. A value that is a group's label joins that group."""
    groups = {group.label: group for group in discretizer.groups}
    for value in values:
        group = groups.get(value)
        groups[value] = (
            group.replace(values=[*group.values, value])
            if group
            else Group(label=value, values=[value])
        )
    return ValueGroups(kind="value_groups", groups=list(groups.values()))
