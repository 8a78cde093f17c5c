"""Choosing the bins and the scale of one column, as far as its recipe leaves them open."""

from datetime import date
from typing import Any

import numpy as np

from begriff.core.errors import InputError
from begriff.scaling import recipes
from begriff.scaling.cells import plain_numbers
from begriff.scaling.describing import description
from begriff.scaling.domains import as_value, measures, spell
from begriff.scaling.fitting import fit
from begriff.scaling.model import validated
from begriff.scaling.profiles import Profile
from begriff.scaling.recipes import Recipe
from begriff.scaling.spec import Attribute, ValueType
from begriff.scaling.table import Table, Triples
from begriff.scaling.words import MISSING, ranked

_ORDERED = ("ordinal", "interordinal", "biordinal")
_EXAMPLE = 'ordinal(["S", "M", "L"])'


def attribute_for(profile: Profile, recipe: Recipe, table: Table) -> Attribute:
    keys = dict(recipe.keys)
    separator = keys.pop("separator", None)
    given = {key: keys[key] for key in keys.keys() & {"discretizer", "scale", "declared_domain"}}
    if separator is None and given in ({}, recipes.nominal().keys):
        separator = profile.separator
    if separator:
        profile = Profile(profile.column.split(str(separator)))
    column = profile.column
    reason = None if keys.keys() & {"discretizer", "scale"} else _reason_to_leave_out(profile)
    order = table.order_of(column.name)
    if not reason:
        keys = keys if order is None else _in_own_order(keys, profile, order)
        default = {} if "discretizer" in keys else _default(profile, bool(separator)).keys
        keys = {"scale": {"kind": "nominal"}} | default | keys
    value_type = _value_type(keys, profile)
    kind = "predicate" if isinstance(table, Triples) else "column"
    source = {"kind": kind, "name": column.name, "value_type": value_type}
    source["separator"] = separator or None
    keys = keys | {"name": column.name or "column 1", "source": source}
    if "restrict_to" in keys:
        keys["restrict_to"] = [_entry(kept, value_type) for kept in keys["restrict_to"]]
    if reason:
        return validated(Attribute, keys | {"include": False, "description": f"left out, {reason}"})
    if value_type is None:
        keys = _for_text(keys, profile, order)
    attribute = fit(validated(Attribute, keys), column, profile.present)
    return attribute.replace(description=description(attribute, profile))


def _in_own_order(keys: dict[str, Any], profile: Profile, order: list[str]) -> dict[str, Any]:
    """Ordered categories keep their order, though they look like numbers, dates or yes and no."""
    has_cuts_or_groups = "discretizer" in keys and keys["discretizer"]["kind"] != "free_per_value"
    if has_cuts_or_groups or "declared_domain" in keys:
        return keys
    kind, as_text = profile.kind, {"discretizer": {"kind": "identity"}}
    if kind == "yes/no" and keys.get("scale", {}).get("kind") in _ORDERED:
        return keys | as_text
    if kind != "number" and kind != "date":
        return keys
    listed = profile.column.like(order)
    found = measures(listed, kind)[~listed.missing(MISSING)]
    if (np.diff(found) > 0).all():
        return keys
    if np.isnan(found).any() or len(np.unique(found)) < len(found):
        return keys | as_text
    return keys | recipes.by_value(as_value(each, kind) for each in found.tolist()).keys


def _reason_to_leave_out(profile: Profile) -> str | None:
    if profile.kind == "empty":
        return "empty"
    if profile.is_identifier and not profile.has_few_values:
        return "identifiers"
    if profile.kind == "string" and not profile.is_categorical:
        return "free text" if profile.is_prose else f"{profile.distinct:,} different values"
    return None


def _default(profile: Profile, is_split: bool) -> Recipe:
    if profile.kind == "yes/no":
        return recipes.dichotomic()
    # The numbers in 1;4;12 stand for choices.
    are_choices = is_split and profile.is_categorical
    if profile.kind in ("number", "date") and not (are_choices or profile.has_few_values):
        return recipes.round_cuts(4 if profile.cells >= 20 else 3)
    return recipes.by_value()


def _value_type(keys: dict[str, Any], profile: Profile) -> str | None:
    """Whether these keys read the column as numbers or dates. None is text."""
    found = profile.kind if profile.kind == "number" or profile.kind == "date" else None
    match keys.get("discretizer", {"kind": "free_per_value"}):
        case {"kind": "yes_no" | "value_groups" | "identity"}:
            return None
        case {"kind": "free_per_value"}:
            words = [value for value in keys.get("declared_domain", []) if isinstance(value, str)]
            return None if np.isnan(plain_numbers(words)).any() else found
        case {"kind": "date_part"} | {"cuts": [date(), *_]}:
            wanted: ValueType = "date"
        case _:
            wanted = found or "number"
    if profile.cells and np.isnan(measures(profile.column, wanted)).all():
        raise InputError(f"the column holds no {wanted}s")
    return wanted


def _entry(kept: Any, measured: str | None) -> Any:
    if isinstance(kept, tuple):
        bounds = zip(("from", "to"), kept, strict=False)
        return {side: bound for side, bound in bounds if bound is not None}
    return {"value": kept} if measured else spell(kept)


def _for_text(keys: dict[str, Any], profile: Profile, order: list[str] | None) -> dict[str, Any]:
    """With text values listed, so that neither they nor their order depend on the rows' order."""
    discretizer, scale = keys["discretizer"], keys["scale"]
    if discretizer["kind"] == "value_groups":
        order = [group["label"] for group in discretizer["groups"]]
        order += ["Other"] * (discretizer["unmatched"] == "other")
    elif discretizer["kind"] == "yes_no":
        order = ["no", "yes"]
    else:
        order = keys.get("declared_domain", order)
        domain = profile.categories if order is None else order
        order = ranked(domain) if order is None else order
        keys = keys | {"discretizer": {"kind": "identity"}, "declared_domain": domain}
    if scale["kind"] not in _ORDERED:
        return keys
    if order is None:
        raise InputError(f"text has no order of its own; list the values, as in {_EXAMPLE}")
    return keys | {"scale": scale | {"order": order}}
