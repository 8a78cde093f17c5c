"""The few rules of a table that are worth a reader's time.

A basis can be exponentially large even above a high threshold. Rules with one or two attributes
in the premise are the ones that people read, and their number has a small bound.
"""

from itertools import permutations, product
from typing import NamedTuple

import numpy as np

from begriff.core.arrays import Floats, Longs
from begriff.core.context import Context
from begriff.core.sets import Sets
from begriff.implications.rules import Rule, Rules
from begriff.web.explorer import commonest_attributes

LEAST_SUPPORT, LEAST_CONFIDENCE = 2, 0.5
LEAST_GAIN = 0.05
"""The confidence that a second attribute must add to a premise, unless it makes the rule exact."""
MOST_UNTESTED = 100
"""In a table of more objects, rules that chance explains are left out."""
MOST_ATTRIBUTES, MOST_CANDIDATES, MOST_CHOSEN = 100, 3000, 12


class Strongest(NamedTuple):
    exact: list[Rule]
    approximate: list[Rule]
    attributes: int
    """How many of the attributes, the commonest, were looked at."""


def strongest(context: Context) -> Strongest:
    context = context.take(None, commonest_attributes(context, MOST_ATTRIBUTES))
    width = context.shape[1]
    # A row for each premise {first, second}, which may be one attribute twice.
    first, second = np.triu_indices(width)
    shared = _triple_supports(context)
    supports, alone = shared[first, second], np.einsum("aac->ac", shared)
    confidences = supports / np.maximum(alone[first, second], 1)[:, None]
    shorter = alone / np.maximum(alone.diagonal(), 1)[:, None]
    to_beat = np.maximum(shorter[first], shorter[second]) * (first != second)[:, None]
    to_beat = np.maximum(to_beat, alone.diagonal() / max(len(context), 1))
    wanted = (supports >= LEAST_SUPPORT) & (to_beat < 1)
    wanted &= (np.arange(width) != first[:, None]) & (np.arange(width) != second[:, None])
    if len(context) > MOST_UNTESTED:
        wanted &= _surprise(alone[first, second], confidences, to_beat) > np.log(wanted.sum() + 1)
    exact = wanted & (confidences == 1)
    mostly = wanted & ~exact & (confidences >= np.maximum(LEAST_CONFIDENCE, to_beat + LEAST_GAIN))

    premises = _sets(np.column_stack([first, second]), width)
    (some,), (rows, columns) = exact.any(axis=1).nonzero(), mostly.nonzero()
    premise_supports = alone[first, second]
    always = (
        premises.take(some),
        Sets.from_dense(exact[some]),
        premise_supports[some],
        np.ones(len(some)),
    )
    often = (
        premises.take(rows),
        _sets(columns[:, None], width),
        supports[mostly],
        confidences[mostly],
    )
    return Strongest(_varied(context, *always), _varied(context, *often), width)


def _surprise(trials: Longs, confidences: Floats, chances: Floats) -> Floats:
    """Chernoff's bound: so high a confidence comes by chance at most once in e ** this times."""
    hit, chance = confidences.clip(1e-9, 1 - 1e-9), chances.clip(1e-9, 1 - 1e-9)
    divergence = hit * np.log(hit / chance) + (1 - hit) * np.log((1 - hit) / (1 - chance))
    return np.asarray(trials[:, None] * divergence)


def _triple_supports(context: Context) -> Longs:
    """For any three attributes, the same or not, the number of objects that have them all."""
    width = context.shape[1]
    a, b, c = np.ogrid[:width, :width, :width]
    triples = np.argwhere((a <= b) & (b <= c))
    supports, shared = context.supports(_sets(triples, width)), np.zeros((width,) * 3, np.int64)
    for axes in permutations(triples.T):
        shared[axes] = supports
    return shared


def _sets(rows: Longs, width: int) -> Sets:
    owners = np.repeat(np.arange(len(rows)), rows.shape[1])
    return Sets.from_pairs(owners, rows.ravel(), len(rows), width)


def _varied(
    context: Context, premises: Sets, conclusions: Sets, supports: Longs, confidences: Floats
) -> list[Rule]:
    """By leverage, the objects beyond what chance gives, passing over variants of better rules.

    A rule is a variant if rules that are no longer already join half its pairs of attributes.
    """
    lifts = confidences * len(context) / context.supports(conclusions)
    rules = Rules(
        context.attribute_names, premises, conclusions, supports, confidences, lifts, len(context)
    )
    leverage = (supports * (1 - 1 / lifts)).round(9)
    chosen: list[Rule] = []
    shortest: dict[tuple[str, str], int] = {}
    for rule in rules.take(np.lexsort([premises.sizes(), -leverage])[:MOST_CANDIDATES]):
        size, pairs = len(rule.premise), list(product(rule.premise, rule.conclusion))
        new = [pair for pair in pairs if size < shortest.get(pair, size + 1)]
        if 2 * len(new) > len(pairs):
            chosen.append(rule)
            shortest |= dict.fromkeys(new, size)
        if len(chosen) == MOST_CHOSEN:
            break
    return chosen
