"""Which crosses some factors leave out, and which of its factors an object can do without."""

import numpy as np

from begriff.core import memory
from begriff.core.arrays import Words, offsets, words_for
from begriff.core.sets import Sets


def uncovered(rows: Sets, extents: Sets, intents: Sets) -> Sets:
    given = _nothing_given(extents, intents)
    for extent, intent in zip(extents, intents.to_words(), strict=True):
        _give(given, extent, intent)
    return rows.where(given[rows.owners(), rows.items >> 6] >> (rows.items & 63) & 1 == 0)


def needed(extents: Sets, intents: Sets) -> Sets:
    """The extents, cut down until each factor gives each of its objects what no other does."""
    given, additions = _nothing_given(extents, intents), []
    for extent, intent in zip(extents, intents.to_words(), strict=True):
        new = _give(given, extent, intent)
        adds = new.any(axis=1)
        additions.append((extent[adds], intent, new[adds]))
    # What a factor adds to those before it may all be given by those that stay after it.
    given[:], kept = 0, []
    for extent, intent, new in reversed(additions):
        kept.append(extent[(new & ~given[np.ix_(extent, intent != 0)]).any(axis=1)])
        _give(given, kept[-1], intent)
    sizes = np.array([len(extent) for extent in kept[::-1]], np.int64)
    return Sets(offsets(sizes), np.concatenate([extents.items[:0], *kept[::-1]]), extents.width)


def _nothing_given(extents: Sets, intents: Sets) -> Words:
    shape = extents.width, words_for(intents.width)
    memory.require(8 * shape[0] * shape[1], "the table as bits", "take fewer objects")
    return np.zeros(shape, np.int64)


def _give(given: Words, extent: np.ndarray, intent: Words) -> Words:
    """Add a rectangle to the rows. Returns what is new in it, in the words that it touches."""
    cells, bits = np.ix_(extent, intent != 0), intent[intent != 0]
    before = given[cells]
    given[cells] = before | bits
    return bits & ~before
