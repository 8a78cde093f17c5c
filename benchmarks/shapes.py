"""Generated contexts of very different shapes, to which nothing is tuned."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import scipy.sparse

import begriff as bg


class Shape(NamedTuple):
    name: str
    matrix: Callable[[], object]
    min_support: int = 0

    def context(self) -> bg.Context:
        return bg.Context(self.matrix())


def tastes(objects: int, attributes: int, density: float, kinds: int = 8) -> np.ndarray:
    """Each object is of one kind, and each kind has its own chance of each attribute."""
    random = np.random.default_rng(1)
    chances = random.beta(density, 1 - density, (kinds, attributes)).astype(np.float32)
    draws = random.random((objects, attributes), np.float32)
    return draws < chances[random.integers(kinds, size=objects)]


def baskets(objects: int, attributes: int, items: int) -> scipy.sparse.csr_array:
    """About so many items a row, with popularity falling as 1 / rank."""
    random = np.random.default_rng(2)
    rows = np.repeat(np.arange(objects), random.poisson(items - 1, objects) + 1)
    ranks = (attributes ** random.random(len(rows))).astype(int) - 1
    cells = rows, random.permutation(attributes)[ranks]
    return scipy.sparse.csr_array((np.ones(len(rows), bool), cells), (objects, attributes))


SHAPES = [
    Shape("small", lambda: tastes(30, 10, 0.35)),
    Shape("large", lambda: baskets(50_000, 2_000, 8), 10),
    Shape("tall", lambda: tastes(1_000_000, 30, 0.3), 5_000),
    Shape("wide", lambda: np.random.default_rng(3).random((100, 100_000)) < 0.025),
    Shape("dense", lambda: tastes(2_000, 60, 0.7), 700),
    Shape("sparse", lambda: baskets(500_000, 100_000, 8), 30),
    Shape("chain", lambda: np.tri(5_000, dtype=bool)),
]
