"""Contexts, concepts and lattices."""

import pickle
from collections import deque
from functools import partial

import numpy as np

import begriff as bg


def survey(shape, timed):
    matrix, support = shape.matrix(), shape.min_support
    context = timed("`Context(matrix)`", lambda: bg.Context(matrix), needed=True)
    timed("`transpose`", context.transpose, needed=True)
    contexts(context, timed)
    concepts(context, support, timed)
    lattices(context, support, timed)
    bg.write(context, "context.dat")
    options = "context.dat", "--min-support", support
    timed.command("concepts --count", "concepts", *options, "--count")
    timed.command("concepts", "concepts", *options, "--no-extents")
    timed.command("lattice --top 100", "lattice", "context.dat", "--top", 100, "-o", "top.json")
    timed.command("info", "info", "context.dat")


def contexts(context, timed):
    last, first = str(len(context) - 1), "0"
    timed("`intent`, `closure`", lambda: context.closure(context.intent([last])[:2]))
    timed("`with_cross`, `drop`", lambda: context.with_cross(last, first).drop(first, first))
    timed("`clarify`", context.clarify)
    timed("`reduce`", context.reduce)
    timed("context `to_frame`", context.to_frame)
    concept = bg.concept_of(context, attributes=context[last][-1:])
    timed("neighbours", lambda: (concept.upper_neighbours(), concept.lower_neighbours()))
    timed("`aoc_poset`", lambda: bg.aoc_poset(context))


def concepts(context, support, timed):
    timed("`estimate_concepts`", lambda: bg.estimate_concepts(context))
    timed("`largest_contranominal`", lambda: bg.largest_contranominal(context))
    timed("`count_concepts`", lambda: bg.count_concepts(context, support))
    timed("`concepts(top=1000)`", lambda: bg.concepts(context, top=1000))
    found = timed("`concepts`", lambda: bg.concepts(context, support), needed=True)
    timed("every `.intent`", lambda: deque((concept.intent for concept in found), 0))
    some = found.take(np.arange(0, len(found), len(found) // 1000 + 1))
    timed("1,000 `.extent`", lambda: deque((concept.extent for concept in some), 0))
    timed("1,000 `to_frame()`", some.to_frame)
    timed("all `to_frame(extents=False)`", lambda: found.to_frame(extents=False))
    timed("printing, notebook view", lambda: (str(found), repr(found[0]), found._repr_html_()))
    timed("pickling", lambda: pickle.loads(pickle.dumps(found)))
    for format in "csv", "parquet":
        timed(f"writing .{format}", partial(bg.write, found, f"found.{format}", extents=False))
    stream = bg.iter_concepts(context, support)
    timed("writing a folder", lambda: bg.write(stream, "found/", extents=False), needed=True)
    timed("reading a folder", lambda: bg.read_folder("found").load())
    timed("`reduced_context`", lambda: bg.reduced_context(context, support, 3))


def lattices(context, support, timed):
    lattice = timed("`concept_lattice`", lambda: bg.concept_lattice(context, support), needed=True)
    if lattice is None:
        return
    middle = len(lattice) // 2
    timed("labels", lambda: lattice.label(middle))
    pairs = [(index * 7 % len(lattice), middle) for index in range(1000)]
    timed("1,000 `join`, `leq`", lambda: [lattice.leq(a, lattice.join(a, b)) for a, b in pairs])
    timed("`up_set`, `down_set`", lambda: (lattice.up_set(middle), lattice.down_set(middle)))
    top = bg.concept_lattice(context, top=100)
    timed("100 `to_networkx`", lambda: top.to_networkx(extents=False))
