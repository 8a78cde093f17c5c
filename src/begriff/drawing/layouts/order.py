"""An ordered set, as far as a layout needs to know it."""

import copy
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from begriff.core.arrays import Floats, Ints, Longs, Positions
from begriff.core.errors import InputError
from begriff.core.sets import Sets
from begriff.core.support import whole_number


class Order:
    """The elements 0 to size − 1, and the pairs (lower, upper) that are to be joined by a line.

    >>> Order(4, [(3, 1), (3, 2), (1, 0), (2, 0)]).depths.tolist()
    [0, 1, 1, 2]
    """

    def __init__(self, size: int, covers: Iterable[Iterable[int]]) -> None:
        self.size = whole_number(size, "size")
        pairs = _as_pairs(covers)
        if pairs is None or (pairs.size and not 0 <= pairs.min() <= pairs.max() < size):
            raise InputError(f"covers must be pairs (lower, upper) of whole numbers below {size}")
        lower, upper = pairs.astype(np.int32).reshape(-1, 2).T
        self.upper = Sets.from_pairs(lower, upper, size, size)
        self.lower = self.upper.transpose()
        self.covers: Ints = np.column_stack([self.upper.owners(), self.upper.items])
        self.depths = _distances(self.upper, self.lower)
        """For each element, the length of the longest chain that rises from it."""
        self.label_widths: Floats = np.zeros(self.size)

    @classmethod
    def of(cls, ordered: Any) -> "Order":
        """From a lattice, or anything else that has a length and `covers`."""
        if isinstance(ordered, Order):
            return ordered
        if not hasattr(ordered, "covers"):
            raise InputError(
                f"a {type(ordered).__name__} has no order to draw; "
                "give a bg.concept_lattice(context) or a bg.drawing.Order(size, covers)"
            )
        return cls(len(ordered), ordered.covers)

    def __len__(self) -> int:
        return self.size

    def with_labels(self, widths: Sequence[float]) -> "Order":
        """A copy that tells a layout how wide each element's label is, in the layout's units."""
        labelled = copy.copy(self)
        labelled.label_widths = np.array(widths, float)
        return labelled

    def dual(self) -> "Order":
        return Order(self.size, self.covers[:, ::-1])

    @cached_property
    def levels(self) -> Longs:
        """Rows from the top down that keep edges short, with every edge spanning at least one."""
        heights = _distances(self.lower, self.upper)
        # Halfway between the highest and the lowest possible row. A node with nothing below it
        # pulls on nobody, so in an iceberg every node stays as high as it can.
        if np.count_nonzero(heights == 0) != 1:
            return self.depths
        return np.asarray((self.depths + self.depths.max() - heights) // 2)

    @cached_property
    def diamonds(self) -> Ints:
        """Rows (bottom, left, top, right): the four-cycles that can be drawn as parallelograms."""
        above, found = _as_lists(self.upper), []
        for bottom, covers in enumerate(above):
            ways: dict[int, list[int]] = {}
            for middle in covers:
                for top in above[middle]:
                    ways.setdefault(top, []).append(middle)
            # Three or more paths between the same two corners cannot all be parallelograms.
            pairs = sorted((middles, top) for top, middles in ways.items() if len(middles) == 2)
            found += [(bottom, left, top, right) for (left, right), top in pairs]
        return np.array(found, np.int32).reshape(-1, 4)


def _as_pairs(covers: Iterable[Iterable[int]]) -> Positions | None:
    try:
        pairs = np.asarray(covers if isinstance(covers, np.ndarray) else list(covers))
    except (TypeError, ValueError):
        return None
    return (
        pairs if not pairs.size or (pairs.shape[1:] == (2,) and pairs.dtype.kind in "iu") else None
    )


def _distances(before: Sets, after: Sets) -> Longs:
    """The longest path to each element from one that has nothing before it."""
    distances, waiting, following = [0] * len(before), before.sizes().tolist(), _as_lists(after)
    reached = [element for element, count in enumerate(waiting) if not count]
    for element in reached:
        for other in following[element]:
            waiting[other] -= 1
            if not waiting[other]:
                distances[other] = distances[element] + 1
                reached.append(other)
    if len(reached) < len(before):
        raise InputError("these covers run in a circle, so they are not those of an order")
    return np.array(distances, np.int64)


def _as_lists(sets: Sets) -> list[list[int]]:
    items = sets.items.tolist()
    return [items[start:stop] for start, stop in pairwise(sets.starts.tolist())]
