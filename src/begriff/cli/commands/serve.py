from typing import TYPE_CHECKING, Annotated

import typer

from begriff.cli.app import app
from begriff.cli.source import may_read_source

if TYPE_CHECKING:
    from begriff.formats.reading import Source


@app.command()
@may_read_source
def serve(
    source: "Source | None",
    port: Annotated[
        int,
        typer.Option(
            min=0, max=65535, metavar="N", help="By default, any free port.", show_default=False
        ),
    ] = 0,
    show: Annotated[bool, typer.Option("--open/--no-open", help="Open it in a browser.")] = True,
) -> None:
    """Edit a table in the browser and watch its lattice."""
    from begriff.web.server import run

    run(source, port, show)
