"""Inference from implications, on rows of words."""

import operator
from collections.abc import Iterator
from itertools import accumulate

import numpy as np

from begriff.core.arrays import Words
from begriff.core.progress import Progress
from begriff.implications.coding import Coding, within
from begriff.implications.kernel.watches import (
    close_each,
    new_watches,
    next_closures,
    watch_rules,
    with_room,
)
from begriff.implications.kernel.words import as_mask, flags, sizes_of


class Reasoner:
    """A growing list of rules, to close sets under. It is for one thread at a time."""

    def __init__(self, coding: Coding, premises: Words, conclusions: Words) -> None:
        self._coding = coding
        self._count = len(premises)
        self._watches = new_watches(premises, conclusions, self._count)
        self._arrived = np.zeros(coding.words, np.int64)

    @property
    def rules(self) -> tuple[Words, Words]:
        return self._watches.premises[: self._count], self._watches.conclusions[: self._count]

    def add(self, premises: Words, conclusions: Words) -> None:
        start, stop = self._count, self._count + len(premises)
        self._watches = with_room(self._watches, start, len(premises))
        self._watches.premises[start:stop] = premises
        self._watches.conclusions[start:stop] = conclusions
        watch_rules(self._watches, start, stop)
        self._count = stop

    def close(self, sets: Words, goals: Words | None = None) -> Words:
        """The closure of each set, or as much of it as is needed to hold the set's goal."""
        closures = sets.copy()
        if goals is None:
            goals = np.tile(self._coding.everything, (len(sets), 1))
        step = 1 + (1 << 24) // (1 + self._watches.premises.size)
        for first in range(0, len(sets), step):
            count = min(step, len(sets) - first)
            close_each(self._watches, closures[first:], goals[first:], count, self._arrived)
        return closures

    def closed_sets(self, start: Words) -> Iterator[Words]:
        """The closed sets from `start` on, in lectic order and in runs that grow longer."""
        if within(self.close(start[None])[0], start):
            yield start[None]
        bits, everything = self._coding.bits, self._coding.everything
        asked = found = 0
        while found == asked:
            asked = min(2 * asked, (1 << 18) // (64 * len(start) + self._count)) + 1
            sets = np.tile(start, (asked + 1, 1))
            found = next_closures(self._watches, sets, asked, bits, self._arrived, everything)
            yield sets[1 : found + 1]
            start = sets[found]


def derivation(
    coding: Coding, premises: Words, conclusions: Words, given: Words, wanted: Words
) -> list[int] | None:
    """Rules that lead from `given` to `wanted` in as few rounds as can be, none of them spare."""
    awaited, sizes = coding.unpack(premises & ~given), sizes_of(premises)
    waiting, missing = awaited.transpose(), awaited.sizes()
    known, ready, rounds = given, np.flatnonzero(missing == 0), []
    while not within(wanted, known):
        firing = ready[~within(conclusions[ready], known)]
        if not len(firing):
            return None
        gained = np.bitwise_or.reduce(conclusions[firing]) & ~known
        rounds.append((firing[np.argsort(sizes[firing], kind="stable")], gained))
        known = known | gained
        touched = waiting.take(coding.positions[flags(gained)[: coding.bits]]).items
        np.subtract.at(missing, touched, 1)
        ready = np.unique(touched[missing[touched] == 0])

    steps, needed = [], wanted
    for firing, gained in reversed(rounds):
        while (needed & gained).any():
            best = int(firing[sizes_of(conclusions[firing] & needed & gained).argmax()])
            steps.append((best, as_mask(premises[best]), as_mask(conclusions[best])))
            needed = needed & ~(conclusions[best] & gained) | premises[best]
    return _without_spare(steps[::-1], as_mask(given), as_mask(wanted))


def _without_spare(steps: list[tuple[int, int, int]], known: int, wanted: int) -> list[int]:
    """Each step is a rule's number and its two sides. One is spare if the rest do without it."""
    before = list(accumulate((conclusion for *_, conclusion in steps), operator.or_, initial=known))
    kept = []
    for number, (rule, premise, conclusion) in reversed(list(enumerate(steps))):
        if wanted & ~before[number]:
            kept.append(rule)
            wanted = wanted & ~conclusion | premise
    return kept[::-1]


def canonical_form(coding: Coding, premises: Words, conclusions: Words) -> tuple[Words, Words]:
    """The canonical basis of what these rules entail, by Day's method."""
    with Progress("Reducing") as progress:
        # Day's method is quadratic, so first drop the rules that follow from smaller ones.
        order = np.argsort(sizes_of(premises), kind="stable")
        kept = Reasoner(coding, premises[:0], conclusions[:0])
        for first in range(0, len(order), 256):
            chosen = order[first : first + 256]
            new = ~within(conclusions[chosen], kept.close(premises[chosen], conclusions[chosen]))
            kept.add(premises[chosen[new]], conclusions[chosen[new]])
            progress.update(first / len(order) / 2)

        premises, conclusions = kept.rules
        conclusions[:] = kept.close(premises | conclusions)
        for rule in range(len(premises)):
            # Without this rule, its premise closes to its pseudo-intent, unless the rule is spare.
            own = slice(rule, rule + 1)
            closure, conclusions[own] = conclusions[own].copy(), 0
            saturated = kept.close(premises[own], closure)
            if (saturated != closure).any():
                premises[own], conclusions[own] = saturated, closure
            progress.update((1 + rule / len(premises)) / 2)
    needed = conclusions.any(axis=1)
    return premises[needed], (conclusions & ~premises)[needed]
