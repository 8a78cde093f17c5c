"""Fuzzy concepts. Each cross of a shape gets one of four grades above 0, by its row and column."""

import pickle
from collections import deque

import numpy as np

import begriff as bg
from begriff import fuzzy

TOP = 1000


def graded(context):
    random, matrix = np.random.default_rng(4), context.to_sparse().astype(np.float32)
    rows, columns = (random.integers(3, size=size) for size in context.shape)
    steps = rows[context.rows.owners()] + columns[matrix.indices]
    matrix.data = np.float32([0.25, 0.5, 0.75, 1, 1])[steps]
    return matrix if matrix.nnz < 0.01 * np.prod(context.shape) else matrix.toarray()


def survey(shape, timed):
    matrix, logic = graded(shape.context()), fuzzy.goedel(5)
    context = timed("`FuzzyContext`", lambda: fuzzy.FuzzyContext(matrix, logic=logic), needed=True)
    if context is None:
        return
    support = shape.min_support
    timed("writing the table as .csv", lambda: bg.write(context, "table.csv"), needed=True)
    timed("`read_fuzzy`", lambda: bg.read_fuzzy("table.csv", logic))
    timed("the table's `to_frame`", context.to_frame)
    timed(
        "`closure` and `validity`",
        lambda: (context.closure("0"), fuzzy.validity(context, "0", "1")),
    )
    approaches = {
        "standard": fuzzy.standard,
        "one-sided": fuzzy.one_sided,
        "crisply generated": fuzzy.crisply_generated,
        "cuts": fuzzy.cuts,
        "Burusco": fuzzy.burusco,
    }
    for name, approach in approaches.items():
        timed(f"`concepts`, {name}", lambda a=approach: fuzzy.concepts(a(context), support))
    timed("`count_concepts`", lambda: fuzzy.count_concepts(context, support))
    timed("`basis`", lambda: fuzzy.basis(context, 10 * support))
    timed("`factorize`, 5 factors", lambda: fuzzy.factorize(context, max_factors=5))
    lattice = timed(
        "`concept_lattice`, top 1,000", lambda: fuzzy.concept_lattice(context, top=TOP), True
    )
    if lattice is not None:
        timed("iterating over intents", lambda: deque((list(c.intent.items()) for c in lattice), 0))
        timed("`to_frame`, no extents", lambda: lattice.to_frame(extents=False))
        timed("`similarities`", lattice.similarities)
        timed("printing", lambda: (repr(lattice), repr(lattice[0]), context._repr_html_()))
        timed("pickling", lambda: pickle.loads(pickle.dumps(lattice)))
        for format in "csv", "json", "parquet":
            timed(f"writing .{format}", lambda f=format: bg.write(lattice, f"lattice.{f}"))
    timed.command("fuzzy --top 1000", "fuzzy", "table.csv", "--logic", "goedel", "--top", TOP)
