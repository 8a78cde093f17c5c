"""Tri-concepts. A cross holds under those of three conditions that its row and its column admit."""

import pickle
from collections import deque

import numpy as np
import scipy.sparse

import begriff as bg
from begriff import triadic

# Tri-concepts are stored with their objects, so these are higher than the shapes' own.
SUPPORTS = {
    "small": 1,
    "large": 20,
    "tall": 100_000,
    "wide": 3,
    "dense": 600,
    "sparse": 500,
    "chain": 2_450,
}


def cube_of(context):
    random = np.random.default_rng(5)
    rows, columns = (random.random((size, 3)) < 0.5 for size in context.shape)
    objects, attributes = context.rows.owners(), context.rows.items
    crosses, conditions = np.nonzero(rows[objects] & columns[attributes])
    cells = objects[crosses], attributes[crosses], conditions
    return scipy.sparse.coo_array((np.ones(len(crosses), bool), cells), (*context.shape, 3))


def survey(shape, timed):
    cube, sizes = cube_of(shape.context()), (SUPPORTS[shape.name], 1, 1)
    context = timed("`TriContext`", lambda: triadic.TriContext(cube), needed=True)
    frame = timed("the context's `to_frame`", context.to_frame, needed=True)
    timed("`from_triples`", lambda: triadic.TriContext.from_triples(frame))
    timed("writing triples as .csv", lambda: bg.write(context, "triples.csv"), needed=True)
    timed("`read_triples`", lambda: bg.read_triples("triples.csv"))
    timed(
        "`slice` and `projection`", lambda: (context.slice(conditions="0"), context.projection(2))
    )
    timed("`flatten`", context.flatten)
    timed("`core`", lambda: context.core(sizes))
    timed("`concept_of`", lambda: triadic.concept_of(context, attributes="1", conditions="0"))
    timed("`count_concepts`", lambda: triadic.count_concepts(context, sizes))
    timed("`neighbourhood`", lambda: triadic.neighbourhood(context, objects="1", min_sizes=sizes))
    timed("`implications`", lambda: triadic.implications(context, "0", sizes[0] + 2))
    timed("`conditions_where`", lambda: triadic.conditions_where(context, "0 -> 1"))
    found = timed("`concept_lattice`", lambda: triadic.concept_lattice(context, sizes), needed=True)
    if found is not None:
        timed("its three orders", lambda: [order.covers for order in found.orders])
        timed("`communities`", found.communities)
        timed("iterating over intents", lambda: deque((c.intent for c in found), 0))
        timed("`to_frame`", found.to_frame)
        timed("printing", lambda: (str(found), context._repr_html_()))
        timed("pickling", lambda: pickle.loads(pickle.dumps(found)))
        for format in "csv", "parquet":
            timed(f"writing .{format}", lambda f=format: bg.write(found, f"found.{f}"))
    least = ",".join(map(str, sizes))
    timed.command("triadic --count", "triadic", "triples.csv", "--min-sizes", least, "--count")
