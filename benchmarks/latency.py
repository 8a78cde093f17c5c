"""Starting up, small tables, and steps through a lattice that is not built."""

import os
import sys
import tempfile
from functools import partial

import harness
from harness import best, call

import begriff as bg

STORES = bg.examples.path("datastores")


def starting():
    def timed(run):
        return best(run, options.repeats).seconds

    yield (
        "import begriff",
        timed(partial(harness.process, [sys.executable, "-c", "import begriff"])),
    )
    yield "begriff --help", timed(partial(harness.begriff, "--help"))
    for command, extension in ("concepts", "csv"), ("lattice", "svg"), ("report", "html"):
        with tempfile.TemporaryDirectory() as os.environ["NUMBA_CACHE_DIR"]:
            output = f"{os.environ['NUMBA_CACHE_DIR']}/out.{extension}"
            run = partial(harness.begriff, command, STORES, "-o", output)
            yield f"begriff {command} on 12 × 9, the first time", run().seconds
            yield f"begriff {command} on 12 × 9", timed(run)
    with tempfile.TemporaryDirectory() as os.environ["NUMBA_CACHE_DIR"]:
        yield "begriff compile", harness.begriff("compile").seconds
    del os.environ["NUMBA_CACHE_DIR"]
    stores = bg.read(STORES)
    lattice = best(partial(call, lambda: bg.concept_lattice(harness.fresh(stores))), 50)
    yield "bg.concept_lattice on 12 × 9", lattice.seconds


def browsing(name):
    context = bg.read(options.data / "itemsets" / f"{name}.dat")

    def milliseconds(**start):
        def step():
            concept = bg.concept_of(context, **start)
            return concept.upper_neighbours(), concept.lower_neighbours()

        return 1000 * best(partial(call, step), options.repeats).seconds

    def median(key, names):
        return sorted(milliseconds(**{key: [n]}) for n in names[:: len(names) // 21][:21])[10]

    medians = median("objects", context.objects), median("attributes", context.attributes)
    return name, *medians, milliseconds(attributes=[]), milliseconds(objects=[])


if __name__ == "__main__":
    options = harness.parser(__doc__).parse_args()
    harness.print_table(
        "A concept with all its neighbours, in milliseconds",
        ["file", "of an object, median", "of an attribute, median", "top", "bottom"],
        map(browsing, ["connect", "retail"]),
    )
    harness.print_table("Starting, in seconds", ["what", "seconds"], starting())
