"""A few objects that are enough to order the concepts of a tall table."""

import numpy as np

from begriff.core.context import Context
from begriff.core.sets import Sets

# About so many objects of the smallest extent are drawn.
_DRAWN = 64
_FEW_OBJECTS = 16_384


def witnesses(context: Context, intents: Sets, min_support: int) -> Context:
    """Some of the objects, or all, such that each intent is still closed.

    A random sample leaves few intents open. For an attribute that one of them gains there, an
    object of its extent that lacks the attribute joins the sample.
    """
    height, random = len(context), np.random.default_rng(0)
    if height <= _FEW_OBJECTS or min_support < 4 * _DRAWN or not len(intents):
        return context
    chosen, most = random.random(height) < _DRAWN / min_support, 256
    while np.count_nonzero(chosen) < height // 3:
        sample = Context(context.rows.take(np.flatnonzero(chosen)))
        extents = sample.by_attribute.extents_in_parts(intents)
        closures = Sets.concatenate(list(map(sample.intents, extents)))
        unclosed = np.flatnonzero(closures.sizes() > intents.sizes())
        if not len(unclosed):
            return sample
        intents = intents.take(unclosed)
        gains = closures.take(unclosed).difference(intents)
        some = random.choice(len(gains.items), min(most, len(gains.items)), replace=False)
        gained = Sets(np.arange(len(some) + 1), gains.items[some], intents.width)
        for lacking in context.by_attribute.extents_in_parts(
            intents.take(gains.owners()[some]), gained
        ):
            chosen[lacking.items[lacking.starts[:-1]]] = True
        most *= 2
    return context
