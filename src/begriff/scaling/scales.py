"""The second half of scaling: a scale is a small context whose objects are the bins."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from begriff.core.arrays import Ints, offsets
from begriff.core.errors import InputError
from begriff.core.sets import Sets
from begriff.scaling.bins import Bins, bins_named
from begriff.scaling.spec import (
    Biordinal,
    Contranominal,
    Custom,
    Dichotomic,
    Interordinal,
    Nominal,
    Ordered,
    Ordinal,
    Scale,
)

MOST_ORDERED_BINS = 1000
"""The limit for the scales whose crosses grow as the square of their bins."""


class Question(NamedTuple):
    """An attribute of a scale, such as ">=" "30", and the bins that have it."""

    operator: str
    value: str
    bins: Ints


def crosses_of(asked: Sequence[Question], bins: int) -> Sets:
    """For each of so many bins, the questions that it answers with yes."""
    holders = np.concatenate([np.empty(0, np.int32), *(question.bins for question in asked)])
    numbers = np.arange(len(asked), dtype=np.int32).repeat([len(each.bins) for each in asked])
    order = np.argsort(holders.astype(np.uint16), kind="stable")
    return Sets(offsets(np.bincount(holders, minlength=bins)), numbers[order], len(asked))


def questions(scale: Scale, bins: Bins) -> list[Question]:
    count = len(bins.labels)
    if isinstance(scale, Ordered | Contranominal) and count > MOST_ORDERED_BINS:
        raise InputError(
            f"a scale of kind {scale.kind} takes at most {MOST_ORDERED_BINS:,} bins, "
            f"and this has {count:,}; cut or group the values"
        )
    every = np.arange(count, dtype=np.int32)
    match scale:
        case Nominal():
            return [Question("", *pair) for pair in zip(bins.labels, every[:, None], strict=True)]
        case Contranominal():
            return [
                Question("not ", label, every[every != i]) for i, label in enumerate(bins.labels)
            ]
        case Dichotomic(true_value=value):
            [index] = bins_named([value], bins.keys, bins.labels)
            return [Question("", bins.labels[index], every[index : index + 1])]
        case Custom():
            return _custom(scale, bins)
    order = every if scale.order is None else _order(scale.order, bins)
    at_most, at_least = _thresholds(bins, order, getattr(scale, "boundary", None) == "strict")
    match scale:
        case Ordinal(direction=direction, drop_top=drop_top):
            chosen = at_most if direction == "le" else at_least
            return [each for each in chosen if not drop_top or len(each.bins) < count]
        case Interordinal():
            return at_most[:-1] + at_least[1:]
        case Biordinal(split=split):
            starts = bins.edges or [bins.keys[index] for index in order]
            middle = count // 2 if split is None else bins_named([split], starts)[0]
            return at_most[:middle] + at_least[middle:]


def _order(values: list[Any], bins: Bins) -> Ints:
    """The bins from low to high."""
    order = bins_named(values, bins.keys)
    for index in sorted(set(range(len(bins.keys))) - set(order)):
        raise InputError(f"the scale's `order` lacks {bins.keys[index]!r}")
    return np.array(order, np.int32)


def _thresholds(bins: Bins, order: Ints, strict: bool) -> tuple[list[Question], list[Question]]:
    """For each bin, "this or lower" and "this or higher". Strictly, the bin itself is left out."""
    at_most, at_least = [], []
    for rank, index in enumerate(order.tolist()):
        if bins.edges:
            low, high = bins.edges[rank : rank + 2]
            at_most.append(Question("<" if high else "", high or "all", order[: rank + 1]))
            at_least.append(Question(">=" if low else "", low or "all", order[rank:]))
        else:
            label = bins.labels[index]
            at_most.append(Question("<" if strict else "<=", label, order[: rank + 1 - strict]))
            at_least.append(Question(">" if strict else ">=", label, order[rank + strict :]))
    return at_most, at_least


def _custom(scale: Custom, bins: Bins) -> list[Question]:
    holders: dict[str, list[int]] = {name: [] for name in scale.attributes}
    named = dict(
        zip(bins_named(scale.rows, bins.keys, bins.labels), scale.rows.values(), strict=True)
    )
    for index, key in enumerate(bins.keys):
        if index not in named:
            raise InputError(f"the custom scale has no row for {key!r}")
        for name in set(named[index]):
            holders[name].append(index)
    return [Question("", name, np.array(indices, np.int32)) for name, indices in holders.items()]
