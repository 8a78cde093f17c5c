"""The fast layout: rows, each sorted by where its nodes' neighbours are."""

import numpy as np

from begriff.core.arrays import Floats, Longs
from begriff.drawing.layouts.order import Order

SWEEPS = 12
GAP = 4
"""Between neighbours in a row, and at least between rows, in the grid's units."""
FLATTEST = 0.65
"""The least ratio of height to width."""


def layered(order: Order, random: np.random.Generator | None = None) -> Floats:
    """Grid points in rows, by the barycentre heuristic. Takes time in proportion to the edges.

    With `random`, it starts from shuffled rows.
    """
    levels = order.levels
    sizes = np.bincount(levels)
    # Narrow rows spread out, so that the outline is round and the edges between rows are steep.
    gaps = 2 * np.round(GAP / 2 * np.minimum(np.sqrt(sizes.max() / np.maximum(sizes, 1)), 2))
    rows = np.split(np.argsort(levels, kind="stable"), np.cumsum(sizes)[:-1])
    x = np.zeros(len(order)) if random is None else random.random(len(order))
    x[sizes[levels] == 1] = 0
    crowded = [_Row(order, rows[level], gaps[level]) for level in np.flatnonzero(sizes > 1)]
    for sweep in range(SWEEPS):
        for row in reversed(crowded) if sweep % 2 else crowded:
            row.arrange(x, [sweep % 2] if sweep < SWEEPS - 3 else [0, 1])
    return np.column_stack([x, -levels * float(row_distance(order, int(sizes.max())))])


class _Row:
    def __init__(self, order: Order, nodes: Longs, gap: float) -> None:
        self.nodes, self.places = nodes, (np.arange(len(nodes)) - (len(nodes) - 1) / 2) * gap
        sides = order.upper.take(nodes), order.lower.take(nodes)
        self.neighbours = [(near.owners(), near.items, near.sizes()) for near in sides]

    def arrange(self, x: Floats, sides: list[int]) -> None:
        """Sort it by the mean place of the neighbours above (side 0), below, or both."""
        pull, count = x[self.nodes] * 1e-6, np.full(1, 1e-6)
        for owners, neighbours, counts in (self.neighbours[side] for side in sides):
            pull += np.bincount(owners, x[neighbours], len(self.nodes))
            count = count + counts
        x[self.nodes[(pull / count).argsort(kind="stable")]] = self.places


def row_distance(order: Order, widest: float) -> int:
    """The wider the widest row, the further apart the rows."""
    return max(GAP, 2 * round(FLATTEST * GAP * (widest - 1) / max(int(order.levels.max()), 2) / 2))
