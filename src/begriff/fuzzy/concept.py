"""One fuzzy concept."""

from fractions import Fraction
from functools import cached_property

import numpy as np

from begriff.core.arrays import Bytes
from begriff.core.errors import InputError
from begriff.fuzzy.approach import Approach
from begriff.fuzzy.logic import Logic
from begriff.fuzzy.numerals import Grade, spell
from begriff.fuzzy.sets import FuzzySet


class FuzzyConcept:
    """An extent and an intent, each a `FuzzySet`. `a <= b` says that a's extent lies within b's."""

    def __init__(self, approach: Approach, key: Bytes, weight: int | None = None) -> None:
        self.approach, self.key, self._weight = approach, key, weight

    @property
    def extent(self) -> FuzzySet:
        """The objects, with their grades."""
        approach = self.approach
        return FuzzySet(approach.context.object_names, self._extent, approach.extent_grades)

    @property
    def intent(self) -> FuzzySet:
        """The attributes, with their grades."""
        approach = self.approach
        return FuzzySet(approach.context.attribute_names, self._intent, approach.intent_grades)

    @property
    def support(self) -> Fraction:
        """The sum of the extent's grades."""
        grades = self.approach.extent_grades
        weight = grades.weights[self._extent].sum() if self._weight is None else self._weight
        return int(weight) * grades.unit

    def subconcept_degree(self, other: "FuzzyConcept", by: str | None = None) -> Grade:
        """The degree to which this extent lies within the other's.

        `by="intents"` gives the degree to which the other's intent lies within this one, and is
        the default where only intents have grades. In the standard approach the two agree.
        """
        logic, position = self._inclusion(other, by)
        return logic.labels[position]

    def similarity(self, other: "FuzzyConcept", by: str | None = None) -> Grade:
        """The degree to which each is a subconcept of the other."""
        logic, forth = self._inclusion(other, by)
        return logic.labels[logic.meets[forth, other._inclusion(self, by)[1]]]

    def __le__(self, other: "FuzzyConcept") -> bool:
        self._require_beside(other)
        return bool(self.approach.key_grades.below[other.key, self.key].all())

    def __lt__(self, other: "FuzzyConcept") -> bool:
        return self <= other and self != other

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, FuzzyConcept)
            and np.array_equal(self.key, other.key)
            and self.approach == other.approach
        )

    def __hash__(self) -> int:
        return hash(self.key.tobytes())

    def __repr__(self) -> str:
        sets = f"extent={self.extent}, intent={self.intent}"
        return f"FuzzyConcept({sets}, support={spell(self.support)})"

    @cached_property
    def _extent(self) -> Bytes:
        return np.asarray(self.approach.downward(self.key[None])[0])

    @cached_property
    def _intent(self) -> Bytes:
        return np.asarray(self.approach.intents(self.key[None])[0])

    def _inclusion(self, other: "FuzzyConcept", by: str | None) -> tuple[Logic, int]:
        self._require_beside(other)
        logic, by_extents = compared_by(self.approach, by)
        part, whole = (self._extent, other._extent) if by_extents else (other._intent, self._intent)
        return logic, int(logic.infimum(logic.residua[part, whole], axis=0))

    def _require_beside(self, other: object) -> None:
        if not isinstance(other, FuzzyConcept) or self.approach != other.approach:
            raise InputError("only concepts of the same context and approach can be compared")


def compared_by(approach: Approach, by: str | None) -> tuple[Logic, bool]:
    """The logic in which concepts are compared, and whether it is by their extents."""
    extents, intents = approach.extent_grades, approach.intent_grades
    if by is None:
        graded = isinstance(extents, Logic) and len(extents) > 2
        by = "extents" if graded or not isinstance(intents, Logic) else "intents"
    if by not in ("extents", "intents"):
        raise InputError(f"by is {by!r}, but must be 'extents' or 'intents'")
    logic = extents if by == "extents" else intents
    if not isinstance(logic, Logic):
        raise InputError(f"the grades of these {by} have no logic, so they give no degrees")
    return logic, by == "extents"
