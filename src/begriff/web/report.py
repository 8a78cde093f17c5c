"""The report: a table's diagram, concepts, rules and factors on one page that needs no network."""

import html
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from begriff.core.context import Context
from begriff.core.errors import InputError
from begriff.core.files import PathLike, replacing
from begriff.core.names import unknown
from begriff.core.support import Support
from begriff.drawing.concepts import drawable
from begriff.drawing.readable import MOST_CONSIDERED, readable
from begriff.formats.reading import Source, read_source
from begriff.order.lattice import concept_lattice
from begriff.order.poset import ConceptOrder
from begriff.triadic.context import TriContext
from begriff.triadic.lattice import TriLattice
from begriff.triadic.mine import TriConceptStream
from begriff.web import sections
from begriff.web.page import EXPLORER, heading, page

DRAWING_OPTIONS = "layout", "labels", "supports", "max_objects", "highlight", "colour_by", "seed"


@dataclass(frozen=True, repr=False)
class Report:
    """A finished page. In a notebook it shows itself."""

    title: str
    html: str

    def save(self, path: PathLike) -> None:
        with replacing(path) as file:
            file.write(bytes(self))

    def __bytes__(self) -> bytes:
        return self.html.encode(errors="replace")

    def __repr__(self) -> str:
        return f"<Report: {self.title}>"

    def _repr_html_(self) -> str:
        return (
            '<iframe sandbox="allow-scripts allow-downloads" title="Report" '
            f'style="width:100%;height:860px;border:0" srcdoc="{html.escape(self.html)}"></iframe>'
        )


def report(
    table: Any,
    path: PathLike | None = None,
    *,
    min_support: Support | None = None,
    top: int | None = None,
    title: str | None = None,
    spec: Any = None,
    **drawing: Any,
) -> Report:
    """One self-contained HTML page about a table, written to `path` if one is given.

    `table` is a context, or a path or a frame, which is scaled as by `bg.scale(table, spec)`.
    The page then also says how.

    It draws the whole lattice if that is readable, and otherwise the largest iceberg that is.
    `min_support` or `top` choose the iceberg instead, as does giving a lattice. Other options
    are those of `bg.draw`: layout, labels, supports, max_objects, highlight, colour_by and seed.
    A triadic context or a tri-lattice takes `min_sizes`, `top`, `title`, `labels` and `seed`.

    >>> import begriff as bg
    >>> bg.report(bg.examples.load("airlines"), "airlines.html", title="Airlines")
    <Report: Airlines>
    """
    if path not in (None, "-") and Path(path or "").suffix.lower() not in (".html", ".htm"):
        raise InputError("a report's name must end in .html", path)
    if isinstance(table, TriContext | TriLattice | TriConceptStream):
        from begriff.web.triadic import triadic_report

        if min_support is not None:
            raise InputError("tri-concepts have no min_support; give min_sizes, such as (2, 2, 2)")
        return triadic_report(table, path, top=top, title=title, **drawing)
    if wrong := [name for name in drawing if name not in DRAWING_OPTIONS]:
        raise InputError(unknown(wrong[0], DRAWING_OPTIONS, "drawing option of a report"))
    drawing = {name: value for name, value in drawing.items() if value is not None}
    source = _source(table, spec)
    context, chosen = source.context, min_support is None and top is None
    largest = concept_lattice(context, top=MOST_CONSIDERED)
    if chosen and isinstance(table, ConceptOrder):
        lattice, chosen = table, False
    else:
        lattice = readable(largest) if chosen else drawable(context, min_support or 0, top)
    if not lattice:
        raise InputError("this threshold leaves no concept to report on")
    total = sections.concept_count(context, largest)
    parts = [
        sections.diagram(lattice, total, chosen, **drawing),
        sections.concepts(largest, lattice, total),
        sections.rules(context),
        sections.factors(context),
        *([sections.scaling(source)] if source.decisions else []),
    ]
    title = title or source.name or "Concept lattice"
    opening = heading(title, sections.facts(context, total))
    result = Report(title, page(title, opening, parts, [*EXPLORER, "report.js"]))
    if path is not None:
        result.save(path)
    return result


def _source(table: Any, spec: Any) -> Source:
    if not isinstance(table, Source | Context | ConceptOrder):
        return read_source(table, spec=spec)
    if spec is not None:
        raise InputError("a spec is for a path or a frame; this is scaled already")
    if isinstance(table, Source):
        return table
    return Source(table if isinstance(table, Context) else table.context, "")
