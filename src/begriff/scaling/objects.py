"""Which objects a table has: their names, which rows are theirs, and which are kept."""

from typing import NamedTuple

import numpy as np

from begriff.core.arrays import Bools, Positions
from begriff.core.names import Names
from begriff.scaling.column import CellError, Column
from begriff.scaling.domains import UNKNOWN, measured, measures, places
from begriff.scaling.spec import Attribute, Range, Spec
from begriff.scaling.table import Table, Triples, group, keys


class Objects(NamedTuple):
    names: Names
    of_row: Positions | None
    """For each row its object, or -1 if that is not kept. None if each row is one object."""
    have_one_row: bool = True


def objects_of(table: Table, spec: Spec, filters: list[tuple[Column, Bools]]) -> Objects:
    """An object is kept if, for each filter, it has one of the values that the filter allows."""
    key = spec.binding.object_key
    policy = spec.defaults.duplicate_object_policy
    key_column = table.column(key.column) if key and key.mode == "column" else None
    names, owners = table.objects or Names(table.height, "object"), None
    if isinstance(table, Triples):
        names, owners = table.subjects, table.owners
        if spec.binding.ordering == "subject_grouped":
            _require_grouped(names, owners)
    elif key_column and policy == "dedupe":
        names, owners = group(key_column)

    if not filters and not key_column:
        return Objects(names, owners, owners is None)

    passes = np.ones(len(names), bool)
    for column, allowed in filters:
        rows: Positions = column.per_cell(allowed).nonzero()[0]
        rows = rows if column.rows is None else column.rows[rows]
        passes &= np.bincount(rows if owners is None else owners[rows], minlength=len(names)) > 0
    kept = np.flatnonzero(passes)

    if key_column and owners is None:
        names = _unique(key_column.per_cell(keys(key_column))[kept].tolist(), kept, policy)
    elif filters:
        names = Names(names.at(kept), "object")
    if not filters:
        return Objects(names, owners, owners is None)
    renumbered = np.where(passes, passes.cumsum() - 1, -1)
    if owners is None:
        return Objects(names, renumbered)
    return Objects(names, renumbered[owners], False)


def allowed_values(attribute: Attribute, column: Column, missing: Bools) -> Bools:
    """Which of the column's values pass the attribute's `restrict_to`."""
    entries, value_type = attribute.restrict_to or [], attribute.value_type
    if value_type == "string":
        return np.not_equal(places(column, list(dict.fromkeys(entries))), UNKNOWN) & ~missing
    values = measures(column, value_type)
    allowed = np.zeros(len(values), bool)
    for entry in entries:
        assert isinstance(entry, Range)
        inside = ~np.isnan(values)
        tests = [(entry.value, np.equal), (entry.low, np.greater_equal), (entry.to, np.less)]
        for bound, compare in tests:
            if bound is not None:
                inside &= compare(values, measured([bound], column, value_type))
        allowed |= inside
    return allowed & ~missing


def _unique(names: list[str], rows: Positions, policy: str) -> Names:
    repeats = []
    if policy != "number" and len(set(names)) < len(names):
        first: dict[str, int] = {}
        repeats = [i for i, name in enumerate(names) if first.setdefault(name, i) != i]
    if repeats and policy == "fail":
        raise CellError.at(
            rows[repeats[0]],
            f"the object {names[repeats[0]]!r} comes a second time; "
            'set duplicate_object_policy to "keep" or "dedupe" in the spec\'s [defaults]',
        )
    taken = set(names) if repeats else set()
    for index in repeats:
        fresh = stem = f"{names[index]}#{rows[index]}"
        copies = 0
        while fresh in taken:
            copies += 1
            fresh = f"{stem}#{copies}"
        taken.add(fresh)
        names[index] = fresh
    return Names(names, "object")


def _require_grouped(names: Names, owners: Positions) -> None:
    # Subjects are numbered as first seen, so the number falls only where one comes back.
    for row in np.flatnonzero(np.diff(owners) < 0) + 1:
        raise CellError.at(
            row,
            f"the subject {names.all[owners[row]]!r} comes back after another, "
            'but the spec says ordering = "subject_grouped"',
        )
