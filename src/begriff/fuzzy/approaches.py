"""The seven approaches of Bělohlávek and Vychodil's survey, "What is a fuzzy concept lattice?"."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from begriff.core.arrays import Bytes
from begriff.core.errors import InputError, expect
from begriff.core.names import as_iterable, unknown
from begriff.fuzzy import axioms
from begriff.fuzzy.approach import Approach, Side
from begriff.fuzzy.context import FuzzyContext
from begriff.fuzzy.fixed_points import FixedPoints
from begriff.fuzzy.grades import MOST_GRADES, GradeList, Grades, Operation, Unary
from begriff.fuzzy.logic import BOOLEAN, Hedge, Logic
from begriff.fuzzy.merged_cuts import MergedCuts
from begriff.fuzzy.reduction import Reduced


def standard(context: FuzzyContext) -> Approach:
    """Pollandt's and Bělohlávek's: A↑(y) is the infimum of A(x) → I(x, y), and B↓ likewise."""
    return hedged(context, "identity", "identity", "standard")


def crisply_generated(context: FuzzyContext) -> Approach:
    """The standard concepts whose extent is that of an ordinary set of attributes."""
    return hedged(context, "identity", "globalisation", "crisply generated")


def hedges(
    context: FuzzyContext, objects: Hedge = "identity", attributes: Hedge = "identity"
) -> Approach:
    """The standard operators, with a hedge applied first: A↑(y) is the infimum of A(x)* → I(x, y).

    A hedge is "identity" or "globalisation", a function or a mapping, or the list of the grades
    that it keeps, to which it lowers all others. The fewer it keeps, the fewer the concepts.
    """
    return hedged(context, objects, attributes, "hedges")


def hedged(context: FuzzyContext, objects: Hedge, attributes: Hedge, name: str) -> Reduced:
    logic = checked(context).finite_logic()
    tables = logic.hedge(objects), logic.hedge(attributes)
    object_side, attribute_side = (Side(logic, logic.residua[table]) for table in tables)
    return Reduced(context, name, object_side, attribute_side, *tables)


def one_sided(context: FuzzyContext, crisp: str = "extents") -> Approach:
    """Yahia's and Krajči's: ordinary "extents" with graded intents, or ordinary "intents".

    Only the order of the grades matters, not the logic.
    """
    ordinary, graded = _one_sided(context)
    if crisp not in ("extents", "intents"):
        raise InputError(f"crisp is {crisp!r}, but must be 'extents' or 'intents'")
    sides = (ordinary, graded) if crisp == "extents" else (graded, ordinary)
    return Reduced(context, f"one-sided, crisp {crisp}", *sides)


def cuts(context: FuzzyContext, levels: Iterable[Any] | None = None) -> Approach:
    """Snášel's and Vojtáš's: the extents of the table's cuts, by default at every grade above 0.

    An intent is a multiset: for each attribute, in how many cuts the extent is one and has it.
    `down` takes attributes with levels, and gives the objects that reach them all.
    """
    ordinary, graded = _one_sided(context)
    grades = graded.grades
    chosen = grades.everyone[1:]
    if levels is not None:
        chosen = np.unique(list(map(grades.position, as_iterable(levels)))).astype(np.uint8)
    if not 0 < len(chosen) < MOST_GRADES:
        raise InputError(f"cuts need from 1 to {MOST_GRADES - 1} levels")
    return MergedCuts(context, chosen, ordinary, graded)


def generalised(
    context: FuzzyContext,
    object_grades: Grades | GradeList,
    attribute_grades: Grades | GradeList,
    product: Operation | None = None,
) -> "Generalised":
    """Krajči's: objects and attributes have lattices of grades of their own.

    `product` takes a grade of each and gives one of the table's, which need only be ordered. By
    default it is the context's t-norm. It must be monotone and preserve suprema in each argument.
    """
    results = checked(context).finite_grades()
    left, right = (
        g if isinstance(g, Grades) else Grades(g) for g in (object_grades, attribute_grades)
    )
    left.require_lattice()
    right.require_lattice()
    if product is None:
        logic = context.finite_logic()
        table = logic.products[np.ix_(_within(logic, left), _within(logic, right))]
    else:
        table = results.table(product, left, right, "product")
    law = "the product's monotonicity, {} if a ≤ b,"
    rises = axioms.is_monotone(table, left.below, results)
    axioms.require(rises, law.format("a ⊗ c ≤ b ⊗ c"), left, left, right)
    rises = axioms.is_monotone(table.T, right.below, results)
    axioms.require(rises, law.format("c ⊗ a ≤ c ⊗ b"), right, right, left)
    objects = Side(left, axioms.residuum(table, left, right, results, "a ⊗ x"))
    attributes = Side(right, axioms.residuum(table.T, right, left, results, "x ⊗ a"))
    return Generalised(context, "generalised", objects, attributes)


class Generalised(Reduced):
    def attribute_residuum(self, object_grade: object, cell: object) -> Any:
        """a →₁ c: the greatest attribute grade b with a ⊗ b ≤ c."""
        return self._residuum(self.object_side, self.attribute_side, object_grade, cell)

    def object_residuum(self, attribute_grade: object, cell: object) -> Any:
        """b →₂ c: the greatest object grade a with a ⊗ b ≤ c."""
        return self._residuum(self.attribute_side, self.object_side, attribute_grade, cell)

    def _residuum(self, given: Side, sought: Side, grade: object, cell: object) -> Any:
        place = given.grades.position(grade), self.context.finite_grades().position(cell)
        return sought.grades.labels[given.implies[place]]


def burusco(
    context: FuzzyContext,
    conorm: Operation | str | None = None,
    negation: Unary | None = None,
    *,
    implication: Operation | None = None,
) -> Approach:
    """Burusco's and Fuentes-González's: A↑(y) is the infimum of A(x)′ ⊕ I(x, y), and B↓ likewise.

    By default a′ is 1 − a, and ⊕ is dual to the context's t-norm; "max" is the other t-conorm with
    a name. An `implication` operator takes the place of both.
    """
    logic = checked(context).finite_logic()
    if implication is None:
        opposite = _negation(logic, negation)
        table = _conorm(logic, conorm, opposite)[opposite]
    elif conorm is None and negation is None:
        table = logic.table(implication, logic, logic, "implication")
        axioms.require_implication(logic, table)
    else:
        raise InputError("give either an implication, or a t-conorm and a negation")
    # Where b ≤ a ⇒ c says the same as a ≤ b ⇒ c, the operators are a Galois connection after all.
    allows = logic.below[:, table]
    kind = Reduced if np.array_equal(allows, allows.transpose(1, 0, 2)) else FixedPoints
    return kind(context, "Burusco", Side(logic, table), Side(logic, table))


def checked(context: FuzzyContext) -> FuzzyContext:
    expect(context, FuzzyContext, "bg.fuzzy.FuzzyContext and bg.read_fuzzy")
    return context


def _within(logic: Logic, grades: Grades) -> list[int]:
    """Where these grades stand in a logic: by name if they have names, and otherwise by degree."""
    places = [-1] * len(grades) if grades.are_named else logic.of_degrees(grades.floats).tolist()
    return [
        logic.position(grade) if place < 0 else place
        for grade, place in zip(grades.labels, places, strict=True)
    ]


def _one_sided(context: FuzzyContext) -> tuple[Side, Side]:
    grades = checked(context).finite_grades()
    grades.require_lattice()
    ordinary = np.array([np.full(len(grades), grades.top), grades.everyone], np.uint8)
    return Side(BOOLEAN, ordinary), Side(grades, grades.below.astype(np.uint8))


def _negation(logic: Logic, negation: Unary | None) -> Bytes:
    if negation is not None:
        table = logic.unary(negation, "negation")
    elif logic.is_chain:
        # A chain has just one negation. On evenly spaced grades it is 1 − a.
        table = logic.everyone[::-1]
    else:
        table = logic.residua[:, 0]
        if (table[table] != logic.everyone).any():
            raise InputError("these grades need a negation to be given, as a → 0 is none")
    axioms.require_negation(logic, table)
    return table


def _conorm(logic: Logic, conorm: Operation | str | None, negation: Bytes) -> Bytes:
    if conorm is None:
        return negation[logic.products[np.ix_(negation, negation)]]
    if isinstance(conorm, str):
        if conorm != "max":
            raise InputError(unknown(conorm, ["max"], "t-conorm"))
        return logic.joins
    table = logic.table(conorm, logic, logic, "t-conorm")
    axioms.require_monoid(logic, table, 0, "t-conorm", "⊕")
    return table
