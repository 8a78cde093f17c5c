"""Reading a table of grades or of measurements, and a logic."""

import os
import tomllib
from typing import Any, Unpack

import numpy as np

from begriff.core.errors import InputError, notice
from begriff.core.files import PathLike
from begriff.core.matrices import NO, YES
from begriff.core.names import listed, unknown
from begriff.core.versions import refuse_newer
from begriff.formats import parquet, reading
from begriff.formats.detection import ALIASES, detect
from begriff.formats.inputs import Input, Options, naming
from begriff.formats.sheets import Sheet
from begriff.formats.tables import conventions, pointing_to_lines, table_of
from begriff.fuzzy.cells import Cells, NoGrade, degree_cells, is_grade, table_cells
from begriff.fuzzy.context import FuzzyContext
from begriff.fuzzy.logic import Logic, residuated_lattice
from begriff.fuzzy.sets import Scale, has_names
from begriff.scaling.column import CellError
from begriff.scaling.table import Table, as_table, find
from begriff.scaling.words import is_naming

LOGIC_VERSION = 1
_LOGIC_KEYS = "version", "grades", "tnorm", "order", "residuum"
_TABLES = "csv", "tsv", "xlsx", "parquet"


def read_fuzzy(
    table: Any,
    logic: Scale | str = "lukasiewicz",
    *,
    spec: Any = None,
    round: bool | str = False,
    format: str | None = None,
    **options: Unpack[Options],
) -> FuzzyContext:
    """A fuzzy context from a file or a frame. `logic` and `round` are as for `FuzzyContext`.

    With a `spec`, the table holds measurements. It is a spec's path, a `Spec`, or a dict that gives
    each column a membership function, a dict of them by label, or a yes/no recipe from
    `bg.scaling`. The options are those of `bg.read`.

    >>> import begriff as bg
    >>> people = {"name": ["Ann", "Bob"], "height": [175, 186]}
    >>> tall = {"height": {"tall": bg.fuzzy.linear(160, 190)}}
    >>> read_fuzzy(people, bg.fuzzy.goedel(5), spec=tall, round=True)["Bob"]
    {height-tall: 0.75}
    """
    options = reading.checked_options(options)
    if spec is not None:
        from begriff.formats.scaled import resolved, with_binding

        spec = resolved(spec)
        options = with_binding(options, spec)

    def from_table(table: Table) -> FuzzyContext:
        if spec is not None:
            return FuzzyContext(_measured(table, spec, options), logic=logic, round=round)
        key = find(options["key"], table.names) if options.get("key") is not None else None  # type: ignore[arg-type]
        return FuzzyContext(table_cells(table, logic, key), logic=logic, round=round)

    if not isinstance(table, str | os.PathLike):
        return from_table(as_table(table, conventions(options)))
    with naming(table):
        file = Input.load(table, options)
        kind = ALIASES.get(format.lower(), format.lower()) if format else detect(file)
        if kind not in _TABLES:
            if spec is not None or kind not in reading.FORMATS:
                raise InputError(f"is read as {kind}, but grades come in {', '.join(_TABLES)}")
            crisp = reading.Reading(format and kind, None, options, False).from_file(file).context
            return FuzzyContext(crisp, logic=logic)
        if kind == "parquet":
            return from_table(as_table(parquet.read_frame(file), conventions(options)))
        sheet = _sheet(file, kind, logic if spec is None else None)
        found = table_of(sheet, options)
        for line in sheet.decisions:
            notice(line)
        with pointing_to_lines(sheet):
            try:
                return from_table(found)
            except NoGrade as error:
                # After a spec's restrictions, an object's number is no longer its row's.
                raise error if spec is not None else CellError.at(error.row, error.cause) from None


def read_logic(path: PathLike) -> Logic:
    """A logic from a TOML file with `version = 1` and `residuated_lattice`'s arguments."""
    with naming(path):
        text = Input.load(path).text
        try:
            keys = tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"is not valid TOML: {error}") from None
        refuse_newer(version := keys.pop("version", None), LOGIC_VERSION)
        for key, value in keys.items():
            if key not in _LOGIC_KEYS:
                raise InputError(unknown(key, _LOGIC_KEYS, "key"))
            if key != "grades" and not (
                type(value) is list and all(type(r) is list for r in value)
            ):
                raise InputError(f"{key} must be a list of lists")
        if version != LOGIC_VERSION or not {"grades", "tnorm"} <= set(keys):
            raise InputError(f"a logic needs version = {LOGIC_VERSION}, grades and tnorm")
        return residuated_lattice(**keys)


def _sheet(file: Input, kind: str, logic: Scale | str | None) -> Sheet:
    """With a logic, the cells are grades, and a first row of grades is hardly a header."""
    grid, header = reading.grid_of(file, kind), file.options.get("header")
    sheet = Sheet(grid, header)
    if header is not None or logic is None or not sheet.titles or is_naming(sheet.titles[0]):
        return sheet
    corner, *others = sheet.titles
    titles = sheet.titles if is_grade(corner, logic) else others
    if not titles or not all(is_grade(title, logic) for title in titles):
        return sheet
    marks = set() if has_names(logic) else YES | NO
    if all(len(title) < 2 or title.lower() in marks for title in titles):
        # Attributes may well be numbered, or be called x and y, or yes and no.
        sheet.decisions.append("the first row is taken as the header; --no-header overrides")
        return sheet
    sheet = Sheet(grid, False)
    sheet.decisions.append("the first row is data, not a header; --header overrides")
    return sheet


def _measured(table: Table, spec: Any, options: Options) -> Cells:
    """The graded attributes, and after them the yes/no ones."""
    from begriff.formats.scaled import scale_table
    from begriff.fuzzy.measuring import measured, split

    terms, rest = split(spec)
    crisp = scale_table(table, rest, options)
    kept = table
    if len(crisp.context) != table.height:
        if (rows := crisp.rows()) is None:
            raise InputError("membership functions need a table with one row for each object")
        kept = Table(rows, table.conventions)
    # The yes/no part takes the graded columns for left out.
    decisions = [line for line in crisp.decisions if not line.endswith("not in the spec")]
    tokens = crisp.spec.binding.missing_tokens
    columns = [measured(kept, term, tokens, decisions) for term in terms]
    if isinstance(spec, dict):
        key = crisp.spec.binding.object_key
        places = [term.column for term in terms] + [a.source.place for a in crisp.spec.attribute]
        used = {find(place, table.names) for place in places + ([key.column] if key else [])}
        if others := [name for name in table.names if name not in used]:
            decisions.append(f"{listed(others)}: left out, not in the spec")
    for line in decisions:
        notice(line)
    degrees = np.column_stack([*columns, crisp.context.to_numpy()]).astype(float)
    names = [term.name for term in terms] + list(crisp.context.attributes)
    return degree_cells(degrees, crisp.context.object_names, names)
