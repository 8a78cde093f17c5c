"""Boolean factors."""

import pickle
from collections import deque

import begriff as bg


def survey(shape, timed):
    context = shape.context()

    def factorize(**options):
        factors = bg.factorize(context, **options)
        if factors.interrupted:
            raise KeyboardInterrupt
        return factors

    factors = timed("`factorize`", factorize, needed=True)
    timed("`factorize`, 90%", lambda: factorize(coverage=0.9))
    few = timed("`factorize`, 10 factors", lambda: factorize(max_factors=10), needed=True)
    timed("GreConD", lambda: factorize(method="grecond"))
    timed("GreEss", lambda: factorize(method="greess"))
    timed("`mandatory_factors`", lambda: bg.factors.mandatory_factors(context))
    timed("`trivial_cover`", lambda: bg.factors.trivial_cover(context))
    if few is not None:
        left, right = few.object_factors, few.factor_attributes
        timed("`by_concepts`, 10 factors", lambda: bg.factors.by_concepts(context, left, right))
        timed("`transform`, 10 factors", lambda: few.transform(context))
        timed("`inverse_transform`, 10 factors", lambda: few.inverse_transform(left))
        timed("`uncovered`, 10 factors", few.uncovered)
    if factors is not None:
        timed("`object_context(needed=True)`", lambda: factors.object_context(needed=True))
        timed("iterating, with extents", lambda: deque(((f.intent, f.extent) for f in factors), 0))
        timed("`to_frame`", factors.to_frame)
        timed("printing", lambda: (repr(factors), factors._repr_html_()))
        timed("pickling", lambda: pickle.loads(pickle.dumps(factors)))
        for format in "csv", "json", "parquet":
            timed(f"writing .{format}", lambda f=format: bg.write(factors, f"factors.{f}"))
    bg.write(context, "context.dat")
    timed.command("factorize --max-factors 10", "factorize", "context.dat", "--max-factors", 10)
