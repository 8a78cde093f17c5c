"""The best factors known for a goal: so much weight, with at most so many factors."""

from collections.abc import Generator, Iterable

import numpy as np

from begriff.core.arrays import Words
from begriff.core.derivation import SLICE
from begriff.core.sets import Sets
from begriff.factors.annealing import Annealing
from begriff.factors.greedy import Factor, greedy, singletons
from begriff.factors.table import Table, unpacked

Steps = Generator[None, None, None]
"""Work that pauses every few hundredths of a second, and can be given up there."""

# Annealing starts at a share of the last factor's gain. No share suits every table, so the rounds
# take turns. It cools in so many steps or more.
_HEATS, _STEPS = (0.2, 0.5, 1.0, 0.1), 32


def work_for(cells: int) -> int:
    """The work of one round of a search: a tenth of a second or so, and less for few cells."""
    return min(20_000 * cells, 100_000_000 + 100 * cells)


class Selection:
    """Reaching the goal comes first, then having few factors, then covering much."""

    def __init__(self, table: Table, cells: Words, goal: int, most: int) -> None:
        self.table, self.cells, self.goal, self.most = table, cells, goal, most
        self.factors: list[Factor] = []

    @property
    def covered(self) -> int:
        return _weight(self.factors)

    @property
    def reached(self) -> bool:
        return self.covered >= self.goal

    def intents(self) -> Words:
        intents = np.array([factor.intent for factor in self.factors], np.int64)
        return intents.reshape(len(self.factors), self.table.span)

    def follow(self, factors: Iterable[Factor | None]) -> Steps:
        """Consider the first of these factors, as far as the goal or the limit, one at a step."""
        taken: list[Factor] = []
        covered = 0
        try:
            for factor in factors if self.goal and self.most else ():
                if factor:
                    taken.append(factor)
                    covered += factor.gain
                if covered >= self.goal or len(taken) == self.most:
                    break
                yield
        finally:
            self.factors = max(taken, self.factors, key=self._merit)

    def offer(self, intents: Sets | Words) -> None:
        """Consider these factors, in the order of what each adds."""
        seeds = intents if isinstance(intents, Sets) else unpacked(intents, self.table.width)
        for _ in self.follow(greedy(self.table, self.cells, seeds)):
            pass

    def complete(self) -> None:
        """Make up what the factors miss with the concepts of single columns."""
        width = self.table.width
        self.offer(Sets.concatenate([unpacked(self.intents(), width), singletons(width)]))

    def anneal(self, number: int, work: int, bound: int, random: np.random.Generator) -> Steps:
        """Round `number`: reach the goal, and then again with a factor fewer, down to `bound`."""
        left, search = work, None
        while left > 0 and len(self.factors) > (bound if self.reached else 0):
            if search is None:
                start = self.factors[:-1] if self.reached else self.factors
                search = Annealing(self.table, self.cells, start, random)
                heat = _HEATS[(number - 1) % len(_HEATS)] * max(self.factors[-1].gain, 2)
            left -= search.advance(min(work // _STEPS + 1, SLICE), heat * left / work, self.goal)
            if search.covered >= min(self.goal, self.covered + 1):
                self.offer(search.intents)
                left -= len(self.factors) * self.table.words
                search = None if self.reached else search
            yield

    def _merit(self, factors: list[Factor]) -> tuple[int, int, int]:
        return min(_weight(factors), self.goal), -len(factors), _weight(factors)


def _weight(factors: list[Factor]) -> int:
    return sum(factor.gain for factor in factors)
