"""Reading and writing a context in each format."""

import begriff as bg

# For each format, the most cells and crosses for which anybody would choose it.
FORMATS = {
    "dat": (1e12, 1e8),
    "dat.gz": (1e12, 1e6),
    "cxt": (1e8, 1e8),
    "csv": (1e8, 1e8),
    "slf": (3e7, 1e6),
    "parquet": (1e8, 1e8),
    "pairs": (1e12, 1e8),
    "baskets": (1e12, 1e7),
    "json": (1e12, 1e6),
    "cex": (1e12, 1e6),
    "xlsx": (1e6, 1e6),
}


def survey(shape, timed):
    context = shape.context()
    height, width = context.shape
    context = bg.Context(context, map("g{}".format, range(height)), map("m{}".format, range(width)))
    for format, (cells, crosses) in FORMATS.items():
        if height * width <= cells and context.crosses <= crosses:
            round_trip(context, format, timed)
    bg.write(context, "context.dat")
    timed.command("convert`, `.dat` to `.pairs", "convert", "context.dat", "out.pairs")


def round_trip(context, format, timed):
    path = f"context.{format}"
    if timed(f"writing `.{format}`", lambda: bg.write(context, path) or True):
        back = timed(f"reading `.{format}`", lambda: bg.read(path))
        assert back is None or (len(back), back.crosses) == (len(context), context.crosses)
