"""From a table of values and perhaps a spec to a context: the glue between files and scaling."""

import os
from typing import Any

from begriff.core.errors import InputError
from begriff.formats.inputs import Options
from begriff.scaling.applying import Scaled, apply
from begriff.scaling.guessing import Recipes, draft
from begriff.scaling.spec import ObjectKey, Origin, Roles, Spec
from begriff.scaling.table import Table, Triples

_ROLES = ["subject", "predicate", "value"], ["subject", "predicate", "object"]
# The languages that write a decimal comma, and the regions in which they write a point instead.
_COMMA_LANGUAGES = (
    "af az be bg bs ca cs da de el es et eu fi fr gl hr hu hy id is it ka kk lb lt lv mk nb nl "
    "nn no pl pt ro ru sk sl sq sr sv tr uk uz vi"
)
_POINT_LOCALES = "de-ch de-li it-ch es-do es-gt es-hn es-mx es-ni es-pa es-pe es-pr es-sv es-us"


def resolved(spec: Any) -> Spec | Recipes | None:
    if isinstance(spec, str | os.PathLike):
        from begriff.formats.specs import read_spec

        return read_spec(spec)
    if spec is not None and not isinstance(spec, Spec | dict):
        raise InputError(f"a spec is a path, a Spec or a dict, and not a {type(spec).__name__}")
    return spec


def with_binding(options: Options, spec: Spec | Recipes | None) -> Options:
    """The options, and for those not given, what the spec says."""
    if not isinstance(spec, Spec):
        return options
    binding = spec.binding
    decimal = binding.decimal_mark
    if decimal is None and binding.locale:
        tag = binding.locale.lower().replace("_", "-")
        comma = tag.split("-")[0] in _COMMA_LANGUAGES.split() and tag not in _POINT_LOCALES.split()
        decimal = "," if comma else "."
    bound = Options(
        encoding=binding.encoding,
        delimiter=binding.delimiter,
        header=binding.has_header,
        decimal=decimal,
    )
    return bound | options


def scale_table(
    table: Table, spec: Spec | Recipes | None, options: Options, triples: bool = False
) -> Scaled:
    roles = spec.binding.columns if isinstance(spec, Spec) else _titled_roles(table)
    if triples or (_holds_triples(table, spec) if isinstance(spec, Spec) else roles):
        table = Triples(table, (roles or Roles()).places)
    key = options.get("key")
    if key is not None and isinstance(table, Triples):
        raise InputError("in triples the subjects name the objects, so they take no key")
    decisions: list[str] = []
    if isinstance(spec, Spec):
        spec = _bound(spec, table, key)
    else:
        spec, decisions = draft(table, spec, key)
        if roles and roles != Roles():
            spec = spec.replace(binding=spec.binding.replace(columns=roles))
    # A fitted spec records what the user had to say, so that it need not be said again.
    told = {"encoding": "encoding", "delimiter": "delimiter", "decimal": "decimal_mark"}
    given = {name: value for option, name in told.items() if (value := options.get(option))}
    header = options.get("header")
    scaled = apply(spec.replace(binding=spec.binding.replace(**given, has_header=header)), table)
    return scaled._replace(decisions=_by_column(decisions + scaled.decisions))


def _by_column(decisions: list[str]) -> list[str]:
    """The lines, with those on one column together."""
    groups: dict[str, list[str]] = {}
    for line in decisions:
        groups.setdefault(line.partition(": ")[0], []).append(line)
    return [line for lines in groups.values() for line in lines]


def _titled_roles(table: Table) -> Roles | None:
    """Where the titles of triples stand, in any order, if every other column is empty."""
    titles = [name.lower() for name in table.names]
    for roles in (roles for roles in _ROLES if set(roles) <= set(titles)):
        places = list(map(titles.index, roles))
        others = (table.column(index) for index in range(len(titles)) if index not in places)
        if all(column.missing([]).all() for column in others):
            return Roles(**dict(zip(_ROLES[0], places, strict=True)))
    return None


def _holds_triples(table: Table, spec: Spec) -> bool:
    if spec.binding.shape or len(table.names) != 3:
        return spec.binding.shape == "triple"
    if any(attribute.source.kind == "predicate" for attribute in spec.attribute):
        return True
    # A .bed file serves for both shapes. Triples have its attributes' names in the middle.
    names = {attribute.name for attribute in spec.attribute}
    middle = table.column(1)
    return bool(2 * middle.counts[middle.is_in(names)].sum() > table.height)


def _bound(spec: Spec, table: Table, key: str | int | None) -> Spec:
    """The spec with its shape settled."""
    if not isinstance(table, Triples):
        object_key = ObjectKey(mode="column", column=key) if key is not None else None
        binding = spec.binding.replace(
            shape="wide", object_key=object_key or spec.binding.object_key
        )
        return spec.replace(binding=binding)
    if spec.binding.shape == "wide":
        raise InputError('the spec has shape = "wide", so it cannot scale triples')

    def predicate(name: str, source: Origin) -> Origin:
        return source.replace(kind="predicate", name=source.name or name, index=None)

    attributes = [each.replace(source=predicate(each.name, each.source)) for each in spec.attribute]
    binding = spec.binding.replace(shape="triple", ordering=spec.binding.ordering or "unordered")
    return spec.replace(binding=binding, attribute=attributes)
