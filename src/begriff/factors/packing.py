"""The way from a context to a packed table, and from the table's factors back."""

import numpy as np

from begriff.core.arrays import Words
from begriff.core.context import Context, require_context
from begriff.core.sets import Sets
from begriff.factors.factorization import Factorization
from begriff.factors.selection import Selection
from begriff.factors.table import pack, unpacked


class Packing:
    def __init__(self, context: Context, may_turn: bool = False) -> None:
        """With `may_turn`, the table is transposed if that gives it fewer columns."""
        require_context(context)
        self.context = context
        self.table, self.groups, self._turned = pack(context, may_turn)

    def selection(self, goal: int | None = None, most: int | None = None) -> Selection:
        """By default, of any number of factors for all crosses."""
        crosses = self.context.crosses
        goal, most = crosses if goal is None else goal, crosses if most is None else most
        return Selection(self.table, self.table.columns, goal, most)

    def intents(self, packed: Words) -> Sets:
        """The table's intents as sets of the context's attributes."""
        sets, groups = unpacked(packed, self.table.width), self.groups
        if len(groups.items) == len(groups):
            spread = Sets(sets.starts, groups.items[sets.items], groups.width)
        else:
            members = groups.take(sets.items)
            owners = sets.owners()[members.owners()]
            spread = Sets.from_pairs(owners, members.items, len(sets), groups.width)
        return self.context.intents(spread) if self._turned else spread

    def factorization(self, best: Selection, lower_bound: int | None = None) -> Factorization:
        gains = np.array([factor.gain for factor in best.factors], np.int64)
        intents = self.intents(best.intents())
        return Factorization(self.context, intents, gains, best.goal, lower_bound)
