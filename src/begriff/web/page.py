"""The shell of every page: one file, with its styles and script inside and nothing fetched."""

import base64
import functools
import hashlib
import html
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any, NamedTuple

import jinja2
from markupsafe import Markup

from begriff.core.files import PathLike, replacing
from begriff.drawing import palette
from begriff.drawing.scene import Scene
from begriff.drawing.svg import to_svg
from begriff.drawing.text import percent, shortened

EXPLORER = "explorer.css", "camera.js", "diagram.js", "table.js", "explorer.js"
"""The assets that a page needs if it holds the interactive diagram."""

_LOGO = Markup(
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" aria-hidden="true">'
    '<path d="M12 4l8 8-8 8-8-8z" fill="none" stroke="#8b95a7" stroke-width="1.6"/>'
    '<g fill="#3b7de0"><circle cx="12" cy="4" r="3.4"/><circle cx="4" cy="12" r="3.4"/></g>'
    '<g fill="#e8a33d"><circle cx="20" cy="12" r="3.4"/><circle cx="12" cy="20" r="3.4"/></g></svg>'
)
_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("begriff.web"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.filters.update(number="{:,}".format, shortened=shortened, percent=percent)


class Section(NamedTuple):
    id: str
    title: str
    lead: str
    """A sentence or two of plain text under the title."""
    body: Markup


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


def page(
    title: str,
    opening: Markup,
    sections: Sequence[Section],
    assets: Sequence[str] = (),
    *,
    tools: Markup | None = None,
) -> str:
    """A whole page. `assets` names further files in static/; a page with `tools` is a live one."""
    script = _joined(".js", ("page.js", *assets))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    # Only this very script may run, and a report can reach nothing at all.
    policy = (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; "
        "img-src data:; base-uri 'none'; form-action 'none'"
        + ("; connect-src 'self'" if tools else "")
    )
    styles = _colours() + _joined(".css", ("page.css", *assets))
    whole = render(
        "page.html", title=title, opening=opening, sections=sections, tools=tools or "", logo=_LOGO,
        policy=policy, styles=Markup(styles), script=Markup(script),
    )  # fmt: skip
    # As `Markup` it would escape whatever is joined to it or replaced in it.
    return str(whole)


def render(template: str, /, **values: Any) -> Markup:
    """A file in templates/, filled in. Every value that is not `Markup` is escaped."""
    return Markup(_TEMPLATES.get_template(template).render(values))


def heading(title: str, facts: Mapping[str, str]) -> Markup:
    """A page's title, and beside it a few figures by name."""
    return Markup(_TEMPLATES.get_template("parts.html").module.heading(title, facts))  # type: ignore[attr-defined]


def picture(scene: Scene) -> Markup:
    """A scene inside a page, where it follows the theme."""
    return Markup(to_svg(scene))


@functools.cache
def _joined(suffix: str, names: tuple[str, ...]) -> str:
    folder = files("begriff.web") / "static"
    return "\n".join((folder / name).read_text("utf-8") for name in names if name.endswith(suffix))


def _colours() -> str:
    """The palette as CSS variables, which also repaint the pictures."""
    rules = []
    for name, light in vars(palette).items():
        if name.isupper() and isinstance(light, str):
            variable = f"--{name.lower()}"
            rules.append(
                f":root{{{variable}:light-dark({light},{palette.DARK.get(light, light)})}}"
            )
            rules += [
                f':where(.scene [{paint}="{light}"]){{{paint}:var({variable})}}'
                for paint in ("fill", "stroke")
            ]
    return "\n".join(rules)
