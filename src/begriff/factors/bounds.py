"""Lower bounds on the number of factors that take no search."""

import math
from itertools import count, islice

import numpy as np

from begriff.core.derivation import SLICE
from begriff.factors.fooling import FoolingSet
from begriff.factors.reduction import Reduction, drop_inessential
from begriff.factors.selection import work_for
from begriff.factors.table import Table, copied


def antichain_bound(table: Table) -> int:
    """Sperner's bound on the factors of a full cover.

    Distinct rows of one size are incomparable, so their sets of factors are too, and k factors have
    at most C(k, k/2) incomparable subsets. The same goes for columns.
    """
    if not table.width:
        return 0
    # A row may stand several times, but only once with each weight.
    rows = 64 * table.breadths + np.repeat(table.shifts, 64)
    kinds = rows[table.breadths > 0], table.heights
    most = max(np.unique_counts(sizes).counts.max() for sizes in kinds)
    return next(k for k in count(1) if math.comb(k, k // 2) >= most)


def partial_bound(table: Table, goal: int) -> int:
    """A bound on the factors that cover `goal` crosses.

    A factor through (g, m) has no more cells than g's row times m's column. So if each cell counts
    as the inverse of that, no factor's cells add up to more than 1.
    """
    owners = table.rows.owners()
    copies = table.row_weights()[owners]
    areas = table.breadths[owners] * np.bincount(table.items, copies)[table.items]
    order = np.argsort(-areas)
    weights = (copies * table.weights[table.items])[order]
    taken = np.diff(np.minimum(np.cumsum(weights), goal), prepend=0)
    return math.ceil(float((taken / areas[order]).sum()) * (1 - 1e-9))


def quick_bound(table: Table, goal: int) -> int:
    """A bound for `goal` crosses that takes next to no search."""
    if not goal:
        return 0
    if goal < table.crosses():
        return partial_bound(table, goal)
    live = copied(table.columns)
    for _ in islice(drop_inessential(table, live), work_for(len(table.items)) // SLICE):
        pass
    reduction = Reduction(table, live)
    cells = reduction.cells()
    fooling = FoolingSet(table, cells, np.random.default_rng(0))
    # To try a cell is to go through its row.
    lengths = int(table.rows.sizes()[reduction.row_of[cells]].sum())
    fooling.advance(50 * len(cells) + min(2 * lengths, 10 * len(table.items)))
    return max(antichain_bound(table), len(fooling))
