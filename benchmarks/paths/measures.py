"""Measures of concepts, and random contexts."""

import begriff as bg


def survey(shape, timed):
    context, support = shape.context(), shape.min_support
    concepts = bg.concepts(context, support)
    for name in "stability", "extensional-stability", "delta-stability", "separation", "lift":
        timed(f"{name} of each concept", lambda name=name: bg.measures.table(concepts, name))
    timed("`stability_bounds`", lambda: bg.measures.stability_bounds(concepts))
    for name in "stability", "lift":
        timed(
            f"the best 100 by {name}",
            lambda name=name: bg.best_concepts(context, 100, name, min_support=support),
        )
    height, width = context.shape
    density = context.crosses / (height * width)
    timed("`random.bernoulli`", lambda: bg.random.bernoulli(height, width, density, seed=1))
    timed("`random.fixed_density`", lambda: bg.random.fixed_density(height, width, density, seed=1))
    timed("`random.mixed`", lambda: bg.random.mixed(height, 2, 2, width - 4, density, seed=1))
    if height * width < 10**8:  # it crosses half of the cells
        timed("`random.dirichlet`", lambda: bg.random.dirichlet(height, width, seed=1))
    timed("`random.swapped`, 5 rounds", lambda: bg.random.swapped(context, 5, seed=1))
