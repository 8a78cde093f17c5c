"""The workbench's state, and the actions that its page can ask for."""

import copy
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, NonNegativeInt, TypeAdapter, ValidationError

from begriff import examples
from begriff.core.context import Context
from begriff.core.errors import InputError
from begriff.core.names import unknown
from begriff.core.progress import Progress
from begriff.formats.reading import Source, read_source
from begriff.implications.exploration import Exploration
from begriff.web import sections
from begriff.web.downloads import DOWNLOADS, Downloads
from begriff.web.explorer import Window, explorer
from begriff.web.page import EXPLORER, heading, page, render
from begriff.web.state import State
from begriff.web.view import difference, neighbourhood, overview

Kind = Literal["object", "attribute"]
PAGE = 50
"""The rows, and the columns, of the table that are shown at once."""
MOST_UNDONE, MOST_CROSSES_KEPT = 200, 20_000_000
MOST_UPLOADED = 50_000_000
MOST_EXPLORED = 5000
Pixels = Annotated[float, Field(ge=-1e6, le=1e6)]


class Workbench:
    """An action works out a whole new state and only then takes it, so failing changes nothing."""

    def __init__(self, source: Source | None = None) -> None:
        source = source or _blank()
        self.state = State(source, overview(source.context))
        self._past: list[State] = []
        self._future: list[State] = []
        self._left: list[State] = []
        """Work that a new table or an edit has displaced. It outlasts the steps kept for undo."""
        self._downloads = Downloads()
        actions: tuple[Any, ...] = (
            self.show, self.toggle, self.add, self.rename, self.remove, self.new, self.undo,
            self.redo, self.tidy, self.move, self.step, self.turn, self.explore, self.confirm,
            self.reject,
        )  # fmt: skip
        self._actions = {action.__name__: TypeAdapter[None](action) for action in actions}

    def page(self) -> str:
        tools = render(
            "tools.html", examples=examples.names(), downloads=DOWNLOADS, most=MOST_UPLOADED
        )
        assets = *EXPLORER, "workbench.css", "workbench.js"
        return page("Workbench", render("workbench.html"), [], assets, tools=tools)

    def act(self, action: str, arguments: bytes) -> str:
        """Do one action, whose arguments are a JSON object. Returns the page's new content."""
        if action not in self._actions:
            raise InputError(unknown(action, list(self._actions), "action"))
        try:
            self._actions[action].validate_json(arguments)
        except ValidationError as invalid:
            # Pydantic wraps the action's own errors along with those in its arguments.
            first = invalid.errors()[0]
            raise InputError(str(first.get("ctx", {}).get("error", first["msg"]))) from None
        return self._content()

    def open(self, name: str, content: bytes, scratch: Path) -> str:
        """Take an uploaded file. Only the endings of its name are used, to tell its format."""
        endings = "".join(ending for ending in Path(name).suffixes[-2:] if ending[1:].isalnum())
        with tempfile.TemporaryDirectory(dir=scratch) as folder:
            path = Path(folder, "upload" + endings[-20:])
            path.write_bytes(content)
            try:
                source = read_source(path)
            except InputError as error:
                raise InputError(error.cause, name, error.line) from None
        self._start(source._replace(name=name))
        return self._content()

    def export(self, name: str, scratch: Path) -> Path:
        return self._downloads.make(name, self.state, scratch)

    def rescue(self) -> list[Path]:
        """Write the work that would otherwise be lost, each piece to a new temporary folder."""
        return list(self._downloads.rescue([*self._left, self.state]))

    def show(self) -> None:
        """Changes nothing."""

    def toggle(self, object: str, attribute: str) -> None:
        context = self.state.context
        self._edit(context.with_cross(object, attribute, attribute not in context[object]))

    def add(self, kind: Kind, name: str) -> None:
        context, (row, column) = self.state.context, self.state.corner
        name = self._fresh(kind, name)
        if kind == "object":
            self._edit(context.with_object(name), (len(context) // PAGE * PAGE, column))
        else:
            self._edit(context.with_attribute(name), (row, context.shape[1] // PAGE * PAGE))

    def rename(self, kind: Kind, old: str, name: str) -> None:
        if name != old:
            self._edit(self.state.context.rename(**{f"{kind}s": {old: self._fresh(kind, name)}}))

    def remove(self, kind: Kind, old: str, name: str = "") -> None:
        self._edit(self.state.context.drop(**{f"{kind}s": [old]}))

    def new(self, example: str | None = None) -> None:
        self._start(_blank() if example is None else read_source(examples.path(example)))

    def undo(self) -> None:
        self._travel(self._past, self._future)

    def redo(self) -> None:
        self._travel(self._future, self._past)

    def tidy(self) -> None:
        """Back to the overview, laid out afresh."""
        self._take(replace(self.state, view=overview(self.state.context)))

    def move(self, node: NonNegativeInt, x: Pixels, y: Pixels) -> None:
        self._take(replace(self.state, view=self.state.view.with_node_at(node, x, y)))

    def step(self, attributes: list[str]) -> None:
        view = neighbourhood(self.state.context, attributes, self.state.view.total)
        self._take(replace(self.state, view=view))

    def turn(self, row: NonNegativeInt, column: NonNegativeInt) -> None:
        self.state = replace(self.state, corner=(row, column))

    def explore(self) -> None:
        """Start, pause or resume the questions."""
        state = self.state
        if state.context.shape[1] > MOST_EXPLORED:
            raise InputError(f"for more than {MOST_EXPLORED:,} attributes, use begriff explore")
        exploration = state.exploration or Exploration(state.context)
        self._take(replace(state, exploration=exploration, exploring=not state.exploring))

    def confirm(self) -> None:
        exploration = copy.copy(self.state.explored)
        exploration.confirm()
        # A new rule may settle cells that were unknown.
        settled = exploration.unknown != self.state.explored.unknown
        state = self.state.with_context(exploration.context) if settled else self.state
        self._take(replace(state, exploration=exploration))

    def reject(
        self, name: str, attributes: tuple[str, ...] = (), unknown: tuple[str, ...] = ()
    ) -> None:
        """A counterexample has the question's premise, and these attributes besides."""
        exploration = copy.copy(self.state.explored)
        premise = exploration.question.premise if exploration.question else ()
        exploration.reject(name.strip(), premise + attributes, unknown)
        self._take(replace(self.state.with_context(exploration.context), exploration=exploration))

    def _fresh(self, kind: Kind, name: str) -> str:
        context, name = self.state.context, name.strip()
        if not name:
            raise InputError(f"an {kind} needs a name")
        if name in (context.object_names if kind == "object" else context.attribute_names):
            raise InputError(f"there is already an {kind} named {name!r}")
        return name

    def _start(self, source: Source) -> None:
        before = self.state
        self._take(State(source, overview(source.context)))
        if before.work():
            self._left.append(before)

    def _edit(self, context: Context, corner: tuple[int, int] | None = None) -> None:
        if self.state.exploring:
            raise InputError("pause the exploration first; after an edit it has to start again")
        before, state = self.state, self.state.with_context(context)
        self._take(replace(state, corner=corner or state.corner, exploration=None))
        if before.exploration:
            self._left.append(replace(before, edited=False))

    def _take(self, state: State) -> None:
        Progress("Drawing").update(1)  # the last chance for a cancellation to be heard
        kept = min(MOST_UNDONE, MOST_CROSSES_KEPT // (state.context.crosses + 1) + 1)
        self._past, self._future = [*self._past, self.state][-kept:], []
        self.state = state

    def _travel(self, ahead: list[State], behind: list[State]) -> None:
        if ahead:
            behind.append(self.state)
            self.state = ahead.pop()

    def _content(self) -> str:
        source, view, context = self.state.source, self.state.view, self.state.context
        rows, columns = map(_page, self.state.corner, context.shape)
        open_cells = self.state.exploration.unknown if self.state.exploration else {}
        window = Window(context, np.array(rows, int), np.array(columns, int), None, open_cells)
        editing = render("editing.html", rows=rows, columns=columns, shape=context.shape, page=PAGE)
        return render(
            "content.html",
            heading=heading(source.name, sections.facts(context, view.total)),
            view=view,
            explorer=explorer(view.concepts, view.diagram, view.annotation, window, editing),
            difference=difference,
            decisions=source.decisions,
            exploration=self.state.exploring and self.state.exploration,
            can_undo=bool(self._past),
            can_redo=bool(self._future),
        )


def _page(start: int, size: int) -> range:
    start = min(start, max(size - 1, 0) // PAGE * PAGE)
    return range(start, min(start + PAGE, size))


def _blank() -> Source:
    names = ([f"{kind} {number}" for number in (1, 2, 3)] for kind in ("object", "attribute"))
    return Source(Context(np.zeros((3, 3), bool), *names), "New table")
