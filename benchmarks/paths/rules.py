"""Implications, association rules, itemsets and exploration."""

import pickle
from collections import deque

import numpy as np

import begriff as bg
from begriff.implications import (
    Exploration,
    frequent_itemsets,
    holds,
    maximal_itemsets,
    minimal_generators,
    minimal_transversals,
    table_expert,
)


def survey(shape, timed):
    context = shape.context()
    # Without a threshold, nearly every pair of a wide table's attributes is a premise.
    support = 4 if shape.name == "wide" else shape.min_support
    # Each subset of an intent is an itemset, and each two concepts give a min-max rule.
    is_shallow = shape.name != "chain"

    def rules(basis):
        return bg.association_rules(context, support, 0.8, basis)

    basis = timed("`canonical_basis`", lambda: bg.canonical_basis(context, support), needed=True)
    timed("`proper_premises`", lambda: bg.proper_premises(context, support))
    found = timed("`association_rules`", lambda: rules("luxenburger"), needed=True)
    if is_shallow:
        timed("the same, min-max", lambda: rules("min-max"))
        timed("the same, all", lambda: rules("all"))
        timed("`frequent_itemsets`", lambda: frequent_itemsets(context, support))
    maximal = timed("`maximal_itemsets`", lambda: maximal_itemsets(context, support), needed=True)
    if maximal:
        timed("`minimal_generators`", lambda: minimal_generators(context, maximal[0].items))
    if found is not None:
        names = found.premises().starts + found.conclusions().starts
        _results(found.take(np.flatnonzero(names[1:] <= 500_000)), timed)
    if basis is not None:
        _reasoning(basis, timed)
    _questions(context, timed)
    bg.write(context, "context.dat")
    given = "context.dat", "--min-support", support
    timed.command("implications --count", "implications", *given, "--count")
    timed.command("rules", "rules", *given, "--min-confidence", 0.8)


def _results(rules, timed):
    timed("iterating over rules, up to 500,000 names", lambda: deque(rules, 0))
    timed("`rules.to_frame()`", rules.to_frame)
    timed("pickling and showing rules", lambda: pickle.loads(pickle.dumps(rules))._repr_html_())
    for name in "rules.txt", "rules.csv", "rules.json", "rules.parquet":
        timed(f"writing `{name}`", lambda name=name: bg.write(rules, name), needed=True)
        timed(f"reading `{name}`", lambda name=name: bg.read_rules(name))


def _reasoning(basis, timed):
    last = basis.attributes[-1]
    goal = last, timed("`basis.closure`", lambda: basis.closure(last), needed=True)
    timed("`basis.derivation`", lambda: basis.derivation(goal))
    timed("`basis.equivalent`", lambda: basis.equivalent(basis))
    timed("`basis.canonical`", basis.canonical)


def _questions(context, timed):
    commonest = context.attribute_names.at(np.argsort(-context.columns.sizes())[:12])
    part = context.subcontext(attributes=commonest)
    timed("`holds`", lambda: holds(context, (commonest[:2], commonest[2])))
    timed("`minimal_transversals`, up to 2", lambda: minimal_transversals(context, 2))
    timed("`explore`, 12 attributes", lambda: bg.explore(commonest, table_expert(part)))
    timed("first question on the table", lambda: Exploration(context).question)
