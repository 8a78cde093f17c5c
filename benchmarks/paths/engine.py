"""Contexts, concepts and lattices."""

import pickle
from collections import deque

import begriff as bg


def survey(shape, timed):
    matrix, support = shape.matrix(), shape.min_support
    context = timed("`Context(matrix)`", lambda: bg.Context(matrix), needed=True)
    timed("`count_concepts`", lambda: bg.count_concepts(context, support))
    concepts = timed("`concepts`", lambda: bg.concepts(context, support), needed=True)
    timed("iterating over concepts", lambda: deque((c.intent for c in concepts), 0))
    timed("pickling concepts", lambda: pickle.loads(pickle.dumps(concepts)))
    bg.write(context, "context.dat")
    timed.command(
        "concepts --count", "concepts", "context.dat", "--min-support", support, "--count"
    )
