"""A derivation operator in bulk: result(t) is the infimum over s of table[given(s), I(s, t)].

Every approach's two operators have this form. For each source s and grade, the vector over t is
made once, so that a derivation is an infimum of stored vectors, 64 grades at a time on a chain.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir

from begriff.core import memory
from begriff.core.arrays import Bytes, Longs
from begriff.core.derivation import SLICE
from begriff.core.jit import helper, instruction, kernel
from begriff.core.lanes import Lanes, load, spread, store
from begriff.core.pointers import address_of, call, longs_at
from begriff.core.progress import Progress
from begriff.fuzzy.grades import Grades

BLOCK = 64
"""Grades in a vector register. A result needs so many bytes to spare at its end."""


class Operator(NamedTuple):
    vectors: Bytes
    """Indexed by block of targets, source, grade of the source, and target within the block."""
    sources: int
    source_grades: int
    targets: int
    meets: Bytes
    weights: Longs
    target_grades: int
    is_chain: bool

    @classmethod
    def of(cls, table: Bytes, cells: Bytes, results: Grades) -> "Operator":
        """`cells` has a row for each source."""
        sources, targets = cells.shape
        blocks = -(-targets // BLOCK)
        size = 2 * blocks * BLOCK * sources * len(table)
        memory.require(size, "the operators' tables", "use fewer grades")
        padded = np.zeros((sources, blocks * BLOCK), np.uint8)
        padded[:, :targets] = cells
        implied = table.take(padded, axis=1).reshape(len(table), sources, blocks, BLOCK)
        # A vector that straddles two cache lines takes twice as long to load.
        room = np.empty(implied.size + BLOCK, np.uint8)
        vectors = room[-room.ctypes.data % BLOCK :][: implied.size]
        vectors.reshape(blocks, sources, len(table), BLOCK)[:] = implied.transpose(2, 1, 0, 3)
        grades = results.meets, results.weights, len(results), results.is_chain
        return cls(vectors, sources, len(table), targets, *grades)

    def __call__(self, given: Bytes) -> Bytes:
        """The derivation of each row."""
        size = len(given) * self.targets
        memory.require(size, "these fuzzy sets", "take them one at a time, or raise min_support")
        given, results = np.ascontiguousarray(given), np.empty(size + BLOCK, np.uint8)
        for start, count in self._slices(len(given)):
            _derive_each(self, given[start:], count, results[start * self.targets :])
        return results[:size].reshape(len(given), self.targets)

    def totals(self, given: Bytes) -> Longs:
        """For each row, the weight of its derivation, which is not kept."""
        given, totals = np.ascontiguousarray(given), np.empty(len(given), np.int64)
        for start, count in self._slices(len(given)):
            _weigh_each(self, given[start:], count, self.room(), totals[start:])
        return totals

    def room(self) -> Bytes:
        return np.empty(self.targets + BLOCK, np.uint8)

    @property
    def cost(self) -> int:
        """Roughly the nanoseconds that one derivation takes."""
        vectors = self.sources * -(-self.targets // BLOCK)
        return 10 + self.targets + vectors * (2 if self.is_chain else 2 * BLOCK)

    def _slices(self, count: int) -> Iterator[tuple[int, int]]:
        step = 1 + 4 * SLICE // self.cost
        with Progress("Deriving") as progress:
            for start in range(0, count, step):
                yield start, min(step, count - start)
                progress.update(start / count)


def _lesser_bytes(builder: Any, left: Any, right: Any) -> Any:
    octets = ir.VectorType(ir.IntType(8), BLOCK)
    operands = (builder.bitcast(vector, octets) for vector in (left, right))
    return builder.bitcast(call(builder, "llvm.umin.v64i8", octets, *operands), left.type)


@instruction(_lesser_bytes)
def _minima(left: Lanes, right: Lanes) -> Lanes:
    """The minimum, byte by byte."""
    raise NotImplementedError


@helper
def derive(operator: Operator, given: Bytes, result: Bytes) -> None:
    top, stride = operator.target_grades - 1, operator.source_grades * BLOCK
    for first in range(0, operator.targets, BLOCK):
        vectors = operator.vectors[first * operator.sources * operator.source_grades :]
        if operator.is_chain:
            least = spread(top * 0x0101010101010101)
            for source in range(operator.sources):
                vector = address_of(vectors) + source * stride + given[source] * BLOCK
                least = _minima(least, load(longs_at(vector)))
            store(longs_at(address_of(result) + first), least)
            continue
        for target in range(min(BLOCK, operator.targets - first)):
            meet = top
            for source in range(operator.sources):
                grade = vectors[source * stride + given[source] * BLOCK + target]
                meet = operator.meets[meet * operator.target_grades + grade]
            result[first + target] = meet


@helper
def weight_of(operator: Operator, result: Bytes) -> int:
    total = 0
    if operator.is_chain and operator.weights[operator.target_grades - 1] < operator.target_grades:
        # The weights are 0, 1, 2, …, and a plain sum is vectorised.
        for target in range(operator.targets):
            total += result[target]
    else:
        for target in range(operator.targets):
            total += operator.weights[result[target]]
    return total


@kernel
def _derive_each(operator: Operator, given: Bytes, count: int, results: Bytes) -> None:
    for row in range(count):
        derive(operator, given[row * operator.sources :], results[row * operator.targets :])


@kernel
def _weigh_each(operator: Operator, given: Bytes, count: int, room: Bytes, totals: Longs) -> None:
    for row in range(count):
        derive(operator, given[row * operator.sources :], room)
        totals[row] = weight_of(operator, room)
