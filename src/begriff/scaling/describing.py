"""Saying in one short line what was decided for a column."""

import numpy as np

from begriff.core.names import counted, listed
from begriff.scaling.dates import to_date
from begriff.scaling.domains import places, spell
from begriff.scaling.profiles import Profile
from begriff.scaling.spec import Attribute, Dichotomic, ManualCuts, YesNo
from begriff.scaling.words import ranked


def description(attribute: Attribute, profile: Profile) -> str:
    assert attribute.scale
    column, source, said = profile.column, attribute.source, _bins(attribute, profile)
    if source.separator:
        said = f"split at {source.separator!r} into {said}"
    if attribute.value_type == "number" and (twin := profile.twin):
        said += f", {twin} read as {twin.rstrip('0')}"
    elif attribute.value_type == "string" and profile.version:
        said += f", as text since {profile.version} looks like a version"
    elif source.first_year:
        first, last = (to_date(end(column.days)).year for end in (np.nanmin, np.nanmax))
        said += f", the years read as {first} to {last}"
    if attribute.scale.kind not in ("nominal", "dichotomic"):
        said += f", {attribute.scale.kind}"
    gaps = np.flatnonzero(~profile.present)
    # A blank is how a cross table says no.
    listed_gaps = [word for word in ("NA", "Na") if word in (attribute.declared_domain or [])]
    if len(gaps) and (meant := ["", "-"] if said == "yes/no" else listed_gaps):
        gaps = gaps[~column.is_in(meant)[gaps]]
    if missing := int(column.counts[gaps].sum()):
        said += f"; {missing:,} missing"
    return said


def _bins(attribute: Attribute, profile: Profile) -> str:
    scale, domain = attribute.scale, attribute.declared_domain
    if isinstance(attribute.discretizer, YesNo):
        return "yes/no"
    if isinstance(scale, Dichotomic):
        found = places(profile.column, [scale.true_value], attribute.value_type) == 0
        return f"yes if {spell(scale.true_value)}" + ", which no cell is" * (not found.any())
    if isinstance(attribute.discretizer, ManualCuts):
        return f"cut at {listed(list(map(spell, attribute.discretizer.cuts)))}"
    if domain is None:
        return "grouped"
    values = list(map(spell, domain[:10]))
    joint = " < " if len(domain) > 2 and ranked(values) == values else ", "
    shown = [value if len(value) <= 24 else value[:23] + "…" for value in values[:5]]
    shown = [f'"{value}"' if "," in value else value for value in shown] + ["…"] * (len(domain) > 5)
    said = f"{counted(len(domain), 'value')} ({joint.join(shown)})"
    if profile.kind == "string" and (merged := profile.distinct - len(domain)) > 0:
        has_all = profile.is_categorical and domain == profile.categories
        said += f", {counted(merged, 'other spelling')} merged" * has_all
    return said


def summary(attributes: list[Attribute]) -> list[str]:
    """A line for each column, but one line for all that are simply yes/no."""
    plain = [each.name for each in attributes if each.description == "yes/no"]
    lines = [f"{listed(plain)}: yes/no"] if plain else []
    return lines + [f"{a.name}: {a.description}" for a in attributes if a.description != "yes/no"]
