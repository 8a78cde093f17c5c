"""The columns that a user picks, leaves out, or names as those of pairs."""

from collections.abc import Container, Iterable, Sequence
from typing import Any, NamedTuple

from begriff.core.context import Context
from begriff.core.errors import InputError
from begriff.core.names import as_iterable
from begriff.formats.inputs import Options
from begriff.scaling.words import is_naming

Titles = str | Iterable[str]
"""Titles of columns. A text that is no title may list several, with commas between them."""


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

    def applied(self, context: Context) -> Context:
        """A context's columns are its attributes."""
        known = context.attribute_names
        if self.drop:
            context = context.drop(attributes=_titles(self.drop, known))
        if self.columns is None:
            return context
        return context.subcontext(attributes=_titles(self.columns, known))

    def as_spec(self, titles: list[str], spec: Any) -> Any:
        """For a table of values: recipes that scale the chosen columns as seems best."""
        if self.columns is None and not self.drop:
            return spec
        if spec is not None:
            raise InputError("a spec says which columns to take, so --columns and --drop cannot")
        from begriff.scaling.recipes import auto

        # A column of names that has no recipe goes on naming the objects.
        chosen: list[Any] = [...] if self.columns is None else _titles(self.columns, titles)
        kept = [title for title in chosen if title not in titles or not is_naming(title)]
        return dict.fromkeys(kept, auto()) | dict.fromkeys(_titles(self.drop or (), titles))

    def pair(self, titles: list[str], used: list[int] | None) -> Sequence[str | int]:
        """The column of objects and that of attributes: as named, or else the only two."""
        found = _titles(self.pairs, titles) if self.pairs else used or titles
        if len(found) != 2:
            raise InputError(
                f"pairs take two columns, not {len(found)}; name them as in --pairs user,permission"
            )
        return found


def _titles(given: Iterable[str], known: Container[str]) -> list[str]:
    parts = ([text] if text in known else map(str.strip, text.split(",")) for text in given)
    return [title for part in parts for title in part]
