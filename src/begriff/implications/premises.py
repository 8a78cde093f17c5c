"""Minimal transversals, and what they give: proper premises and minimal generators."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from begriff.core.context import Context, require_context
from begriff.core.names import Selection
from begriff.core.support import Support, thread_count, whole_number
from begriff.implications.coding import Coding
from begriff.implications.gathering import gather, gather_basis, rising
from begriff.implications.hitting import complement, hitting_sets, transversal_problem
from begriff.implications.implications import Implications
from begriff.implications.kernel.found import Found
from begriff.implications.kernel.table import Table, new_table
from begriff.implications.kernel.words import sizes_of
from begriff.implications.name_sets import NameSets
from begriff.implications.premise_query import PremiseQuery, PremiseStream, is_direct


def proper_premises(
    context: Context,
    min_support: Support = 0,
    threads: int | None = None,
    *,
    attributes: Selection | None = None,
    max_size: int | None = None,
    client: Any = None,
) -> Implications:
    """The canonical direct basis: the fewest implications that close any set in one pass.

    A rule's conclusion is every attribute that its premise implies and no smaller premise does.
    `attributes` keeps only these in the conclusions, and `max_size` limits the premises.
    `client`, a Dask client or a scheduler's address, has a cluster do the search.

    >>> context = Context.from_sets([["a", "b", "c"], ["a"], ["b"]])
    >>> [str(rule) for rule in proper_premises(context)]
    ['c -> a, b', 'a, b -> c']
    """
    query = PremiseQuery.checked(context, min_support, threads, attributes, max_size, client)
    query = query.thinned()
    least = query.min_support

    def search(threshold: int) -> Iterator[Found]:
        return (query if threshold == least else replace(query, min_support=threshold)).found()

    basis = gather_basis(search, query.coding, least, len(context), query.noun)
    basis.direct = is_direct(query.settings())
    return basis


def iter_proper_premises(
    context: Context,
    min_support: Support = 0,
    threads: int | None = None,
    *,
    attributes: Selection | None = None,
    max_size: int | None = None,
    client: Any = None,
) -> PremiseStream:
    """The rules of `proper_premises`, unsorted, found as they are asked for, in bounded memory."""
    return PremiseStream(
        PremiseQuery.checked(context, min_support, threads, attributes, max_size, client)
    )


def minimal_transversals(
    edges: Context | Iterable[Selection], max_size: int | None = None, threads: int | None = None
) -> NameSets:
    """The minimal sets of vertices that meet every edge, smallest first.

    The edges are lists of names, or the rows of a context.

    >>> minimal_transversals([["a", "b"], ["b", "c"]])[:]
    [('b',), ('a', 'c')]
    """
    hypergraph = edges if isinstance(edges, Context) else Context.from_sets(edges)
    order = np.argsort(-hypergraph.rows.frequencies(), kind="stable")
    coding = Coding(hypergraph.attribute_names, order)
    table = new_table(hypergraph.rows, order)
    complement(table)
    return _transversals(table, coding, max_size, threads, "transversal")


def minimal_generators(
    context: Context, attributes: Selection, max_size: int | None = None, threads: int | None = None
) -> NameSets:
    """The minimal sets that have the same closure as these attributes, smallest first.

    >>> context = Context.from_sets({"duck": ["flies", "swims"], "carp": ["swims"], "cat": []})
    >>> minimal_generators(context, ["flies", "swims"])[:]
    [('flies',)]
    """
    require_context(context)
    extent = context.columns.intersection(context.attribute_positions(attributes))
    intent = context.rows.intersection(extent)
    # A generator is a part of the intent that rules out every other object.
    rivals = context.rows.take(np.delete(np.arange(len(context)), extent))
    order = np.argsort(rivals.frequencies()[intent], kind="stable")
    coding = Coding(context.attribute_names, intent[order])
    table = new_table(rivals, coding.positions)
    return _transversals(table, coding, max_size, threads, "generator")


def _transversals(
    table: Table, coding: Coding, max_size: int | None, threads: int | None, noun: str
) -> NameSets:
    """The minimal sets of attributes that no object has."""
    size = coding.bits if max_size is None else whole_number(max_size, "max_size")
    problem, workers = transversal_problem(table, min(size, coding.bits)), thread_count(threads)
    if not table.objects:
        return NameSets(coding, np.zeros((1, coding.words), np.int64), noun)
    (found,) = gather(lambda _: hitting_sets(problem, workers), [coding.words], 0, 0, noun)
    return NameSets(coding, found.take(rising(sizes_of(found)), axis=0), noun)
