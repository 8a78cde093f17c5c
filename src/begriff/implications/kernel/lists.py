"""Sets as rising lists, each beside a subset of it."""

from typing import NamedTuple

import numpy as np

from begriff.core import memory
from begriff.core.arrays import Ints, Longs, Positions, offsets
from begriff.core.bits import shift_down
from begriff.core.jit import helper, kernel
from begriff.core.sets import Sets

_AT_ONCE = 1 << 18


class Lists(NamedTuple):
    """`Sets`, as a kernel takes them."""

    starts: Longs
    items: Ints


def as_lists(sets: Sets) -> Lists:
    return Lists(sets.starts, sets.items)


def split(sets: Sets, parts: Positions, wholes: Positions) -> tuple[Sets, Sets]:
    """The sets at `parts`, and what those at `wholes` have besides. Each holds its part."""
    sizes = sets.sizes()
    inner, outer = offsets(sizes[parts]), offsets(sizes[wholes] - sizes[parts])
    memory.require(4 * int(inner[-1] + outer[-1]), "the rules", "set tighter limits")
    left, right = (np.empty(starts[-1] + 1, np.int32) for starts in (inner, outer))
    pairs = np.asarray(parts, np.int64), np.asarray(wholes, np.int64)
    _split(as_lists(sets), *pairs, len(parts), left, right)
    return Sets(inner, left[:-1], sets.width), Sets(outer, right[:-1], sets.width)


@kernel
def _split(sets: Lists, parts: Longs, wholes: Longs, count: int, left: Ints, right: Ints) -> None:
    inner = outer = 0
    for pair in range(count):
        place, end = sets.starts[parts[pair]], sets.starts[parts[pair] + 1]
        for entry in range(sets.starts[wholes[pair]], sets.starts[wholes[pair] + 1]):
            item = left[inner] = right[outer] = sets.items[entry]
            inside = place < end and sets.items[place] == item
            place += inside
            inner += inside
            outer += 1 - inside


class _Index(NamedTuple):
    """A hash table of sets. A set's key is the sum of a random value for each member."""

    values: Longs
    keys: Longs
    slots: Ints
    bits: int


def without_each(sets: Sets) -> Longs:
    """For each member of each of these distinct sets, the one that is left without it, or -1."""
    values = np.random.default_rng(0).integers(-(2**63), 2**63, sets.width)
    bits = (2 * len(sets) + 1).bit_length()
    index = _Index(values, np.empty(len(sets), np.int64), np.full(1 << bits, -1, np.int32), bits)
    lists, found = as_lists(sets), np.empty(len(sets.items), np.int64)
    _enter(lists, len(sets), index)
    for start in range(0, len(sets), _AT_ONCE):
        _look_up(lists, index, start, min(start + _AT_ONCE, len(sets)), found)
    return found


@kernel
def _enter(sets: Lists, count: int, index: _Index) -> None:
    for number in range(count):
        key = 0
        for entry in range(sets.starts[number], sets.starts[number + 1]):
            key += index.values[sets.items[entry]]
        slot = shift_down(key, 64 - index.bits)
        while index.slots[slot] >= 0:
            slot = slot + 1 & (1 << index.bits) - 1
        index.keys[number], index.slots[slot] = key, number


@kernel
def _look_up(sets: Lists, index: _Index, start: int, stop: int, found: Longs) -> None:
    for whole in range(start, stop):
        for entry in range(sets.starts[whole], sets.starts[whole + 1]):
            key = index.keys[whole] - index.values[sets.items[entry]]
            slot = shift_down(key, 64 - index.bits)
            while index.slots[slot] >= 0:
                part = index.slots[slot]
                if index.keys[part] == key and _lacks_just(sets, part, whole, entry):
                    break
                slot = slot + 1 & (1 << index.bits) - 1
            found[entry] = index.slots[slot]


@helper
def _lacks_just(sets: Lists, part: int, whole: int, entry: int) -> bool:
    first, size = sets.starts[whole], sets.starts[part + 1] - sets.starts[part]
    if first + size + 1 != sets.starts[whole + 1]:
        return False
    members, difference = sets.items[sets.starts[part] :], 0
    for place in range(size):
        difference |= members[place] ^ sets.items[first + place + (first + place >= entry)]
    return difference == 0
