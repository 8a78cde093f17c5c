"""Every public path, timed on generated inputs of seven shapes.

Each module in `paths/` is a topic, with a function `survey(shape, timed)`. It runs in a scratch
folder, once on the small shape to compile, and then in a fresh process for each shape.
"""

import importlib
import json
import logging
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import harness
from shapes import SHAPES

import begriff as bg


class Timer:
    """Times named paths once each. One that is refused or takes too long gives None."""

    def __init__(self, limit: float, only: str = "") -> None:
        self.limit, self.only = limit, only
        self.cells: dict[str, float | str] = {}

    def __call__(self, name: str, function: Callable[[], Any], needed: bool = False) -> Any:
        """`needed` marks a path whose result later ones use, so `--only` does not skip it."""
        if self.only not in name and not needed:
            return None
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_REAL, self.limit)
        try:
            answer, self.cells[name], _ = harness.call(function)
            return answer
        except KeyboardInterrupt:
            self.cells[name] = f"over {self.limit:g}"
        except bg.Error:
            self.cells[name] = "refused"
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
        return None

    def command(self, name: str, *arguments: object) -> None:
        """A whole process of the command line, with its output thrown away."""

        def run() -> None:
            line = [sys.executable, "-m", "begriff", *map(str, arguments)]
            done = subprocess.run(line, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
            if done.returncode == 1 and b"Traceback" not in done.stderr:
                raise bg.Error
            done.check_returncode()

        self(f"`begriff {name}`", run)


def measure(topic: str, shape: str) -> dict[str, float | str]:
    logging.getLogger("begriff").disabled = True
    survey = importlib.import_module(f"paths.{topic}").survey
    warming, timed = Timer(600, options.only), Timer(options.limit, options.only)
    if shape != SHAPES[0].name:
        warming.command = lambda *_: None  # the small shape's own turn has compiled for these
    for each, timer in (SHAPES[0], warming), (next(s for s in SHAPES if s.name == shape), timed):
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            survey(each, timer)
    return timed.cells


def table(topic: str) -> None:
    columns = {}
    for shape in options.shapes:
        arguments = ["--cell", topic, shape, "--limit", options.limit, "--only", options.only]
        columns[shape] = harness.process([sys.executable, __file__, *arguments])
    cells = [json.loads(column.answer.splitlines()[-1]) for column in columns.values()]
    names = dict.fromkeys(name for column in cells for name in column)
    rows = [[name, *(_shown(column.get(name, "")) for column in cells)] for name in names]
    rows.append(["peak memory, MB", *(column.megabytes for column in columns.values())])
    harness.print_table(f"{topic}, in milliseconds", ["", *columns], rows)


def _shown(cell: float | str) -> str:
    if isinstance(cell, str):
        return cell.replace(f"{options.limit:g}", f"{options.limit:g} s")
    return f"{1000 * cell:,.0f}" if cell >= 0.002 else f"{1000 * cell:.1f}"


if __name__ == "__main__":
    topics = sorted(path.stem for path in (Path(__file__).parent / "paths").glob("*.py"))
    parser = harness.parser(__doc__)
    parser.add_argument("--topics", nargs="+", choices=topics, default=topics)
    parser.add_argument("--shapes", nargs="+", default=[shape.name for shape in SHAPES])
    parser.add_argument("--limit", type=float, default=4, help="seconds that a path may take")
    parser.add_argument("--cell", nargs=2, help="run one topic on one shape in this process")
    options = parser.parse_args()
    if options.cell:
        print(json.dumps(measure(*options.cell)))
    else:
        for topic in options.topics:
            table(topic)
