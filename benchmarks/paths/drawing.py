"""Layouts and pictures: of a readable iceberg, and of the largest that can be drawn."""

import pickle

import numpy as np

import begriff as bg


def survey(shape, timed):
    context = shape.context()
    few, some, many = (bg.concept_lattice(context, top=top) for top in (40, 1_000, 10_000))
    points = timed("`layout`, top 40", lambda: bg.layout(few), needed=True)
    timed("`layout`, top 40, additive", lambda: bg.layout(few, "additive"))
    timed("`draw`, top 40, given a layout", lambda: bg.draw(few, layout=points))
    timed("the same with full labels", lambda: bg.draw(few, layout=points, labels="full"))
    classes = context.attributes[0]
    timed("the same with `colour_by`", lambda: bg.draw(few, layout=points, colour_by=classes))
    outside = few[1:3][-1].intent
    timed("nested, top 40, layered", lambda: bg.draw(few, layout="layered", nest=outside))
    scene = bg.draw(few, layout=points)
    for format in "png", "pdf":
        timed(f"writing {format.upper()}, top 40", lambda format=format: scene.render(format))
    timed("a lattice in a notebook", many._repr_html_)

    if len(some) > 100:
        points = timed("`layout`, top 1,000", lambda: bg.layout(some))
    if len(some) > 100 and points is not None:
        measures = bg.drawing.crossings, bg.drawing.clearance
        timed("`crossings` and `clearance` of it", lambda: [m(some, points) for m in measures])
    points = timed("`layout`, top 10,000, layered", lambda: bg.layout(many, "layered"), needed=True)
    scene = timed("`draw` of it", lambda: bg.draw(many, layout=points), needed=True)
    if scene is not None:
        timed("writing that as SVG", lambda: scene.render("svg"))
        timed("writing that as TikZ", lambda: scene.render("tex"))
        timed("pickling that", lambda: pickle.loads(pickle.dumps(scene)))

    draw_the_other_kinds(context, timed)

    bg.write(context, "context.dat")
    arguments = "lattice", "context.dat", "--top", 40, "-o", "lattice.svg"
    timed.command("lattice --top 40 -o FILE.svg", *arguments)


def draw_the_other_kinds(context, timed):
    """Each is of the commonest columns, so that finding what to draw takes little time."""
    part = context.take(None, np.argsort(-context.rows.frequencies(), kind="stable")[:30])
    factors = bg.factorize(part, max_factors=10, method="grecond")
    timed("the picture of 10 factors", lambda: bg.draw(factors).render("svg"))
    crosses = part.to_numpy()[:, :10]
    graded = bg.fuzzy.FuzzyContext(crosses[:, :5] / 2 + crosses[:, 5:] / 2)
    lattice = bg.fuzzy.concept_lattice(graded, top=30)
    timed("a fuzzy diagram, top 30, layered", lambda: bg.draw(lattice, layout="layered"))
    cube = crosses[:2_000, :9].reshape(-1, 3, 3)
    trilattice = bg.triadic.concept_lattice(bg.triadic.TriContext(cube), top=20)
    timed("a triadic diagram, top 20", lambda: bg.draw(trilattice))
