"""Galicia's format, `.slf`: two counts, then the names and a 0/1 matrix in sections."""

from itertools import chain
from typing import BinaryIO

from begriff.core.context import Context
from begriff.core.errors import InputError
from begriff.formats import crosses
from begriff.formats.inputs import Input
from begriff.formats.rows import marked_rows, single_lines, write_lines


def read(file: Input) -> Context:
    lines, numbers = crosses.filled(crosses.lines_of(file.text), 1)
    end = 0

    def section(title: str, size: int) -> list[str]:
        nonlocal end
        start, end = end, end + size + 1
        if start < len(lines) and lines[start].lower() != title.lower():
            problem = f"expected {title}, but found {lines[start][:40]!r}"
            raise InputError(problem, line=int(numbers[start]))
        if end > len(lines):
            problem = f"the file ends before the {size:,} lines of {title} that it declares"
            raise InputError(problem, line=int(numbers.max(initial=1)))
        return lines[start + 1 : end]

    counts = zip(numbers[1:3].tolist(), section("[Lattice]", 2), strict=True)
    height, width = map(crosses.count, counts, ["objects", "attributes"])
    objects, attributes = section("[Objects]", height), section("[Attributes]", width)
    relation = section("[relation]", height if width else 0)
    if end < len(lines):
        problem = f"there are more rows than the {height:,} declared"
        raise InputError(problem, line=int(numbers[end]))
    rows = "\n".join(relation).translate(dict.fromkeys(b" \t\xa0")).split("\n") if relation else []
    cells = crosses.marks(rows or [""] * height, numbers[end - len(rows) :], width, "1", "0")
    return Context(cells, objects, attributes)


def write(context: Context, file: BinaryIO) -> None:
    objects, attributes = single_lines(context.objects), single_lines(context.attributes)
    if not all(map(str.strip, chain(objects, attributes))):
        raise InputError("an .slf file cannot hold a blank name")
    write_lines(file, ["[Lattice]", *map(str, context.shape)])
    write_lines(file, ["[Objects]", *objects, "[Attributes]", *attributes, "[relation]"])
    write_lines(file, marked_rows(context, "1 ", "0 "))
