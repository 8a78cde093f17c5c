"""The columns that a user picks, leaves out, or names as those of pairs."""

from collections.abc import Container, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from begriff.core.context import Context
from begriff.core.errors import InputError
from begriff.core.names import as_iterable
from begriff.formats.inputs import Options

if TYPE_CHECKING:
    from begriff.scaling.table import Table

Titles = str | Iterable[str]
"""Titles of columns. A text that is no title may list several, with commas between them."""
_MOST_PIECES = 12


class Choices(Options, total=False):
    """How to read a file, and which of its columns."""

    columns: Titles | None
    drop: Titles | None
    pairs: Titles | None


class Selection(NamedTuple):
    columns: tuple[str, ...] | None = None
    drop: tuple[str, ...] | None = None
    pairs: tuple[str, ...] | None = None

    @classmethod
    def taken_from(cls, options: Choices) -> "Selection":
        given = options.get("columns"), options.get("drop"), options.get("pairs")
        return cls(*(None if t is None else tuple(map(str, as_iterable(t))) for t in given))

    def applied(self, context: Context, corner: str | None = None) -> Context:
        """A context's columns are its attributes. `corner` is the title above its objects."""
        known = context.attribute_names
        dropped = _titles(self.drop or (), known)
        if self.columns is not None:
            chosen = (t for t in _titles(self.columns, known) if t != corner or t in known)
            context = context.subcontext(attributes=[*chosen, *dropped])
        return context.drop(attributes=dropped) if dropped else context

    def as_spec(self, table: "Table", spec: Any, key: str | int | None) -> Any:
        """For a table of values: recipes that scale the chosen columns as seems best."""
        if self.columns is None and not self.drop:
            return spec
        if spec is not None:
            raise InputError("a spec says which columns to take, so --columns and --drop cannot")
        from begriff.scaling.guessing import draft
        from begriff.scaling.recipes import auto

        dropped = dict.fromkeys(_titles(self.drop or (), table.names))
        if self.columns is None:
            return {...: auto()} | dropped
        # The column of names goes on naming the objects only if it has no recipe.
        naming = draft(table, {}, key).spec.binding.object_key
        title = table.find(naming.column).lower() if naming and naming.column is not None else None
        chosen = (t for t in _titles(self.columns, table.names) if t.lower() != title)
        return dict.fromkeys(chosen, auto()) | dropped

    def pair(self, titles: list[str], used: list[int] | None) -> Sequence[str | int]:
        """The column of objects and that of attributes: as named, or else the only two."""
        found = _titles(self.pairs, titles) if self.pairs else used or titles
        if len(found) != 2:
            raise InputError(
                f"pairs take two columns, not {len(found)}; name them as in --pairs user,permission"
            )
        return found


def _titles(given: Iterable[str], known: Container[str]) -> list[str]:
    return [title for text in given for title in ([text] if text in known else _split(text, known))]


def _split(text: str, known: Container[str]) -> Iterator[str]:
    """Cut at each comma, but for those within a known title."""
    pieces = text.split(",")
    while pieces:
        runs = (n for n in range(1, _MOST_PIECES) if ",".join(pieces[:n]).strip() in known)
        length = next(runs, 1)
        yield ",".join(pieces[:length]).strip()
        del pieces[:length]
