"""The canonical basis of a context."""

from collections.abc import Iterator

import numpy as np

from begriff.core.context import Context, require_context
from begriff.core.support import Support, support_count, thread_count
from begriff.implications.background import checked_background
from begriff.implications.coding import Coding
from begriff.implications.essential import thinned
from begriff.implications.gathering import Search, gather_basis, guarded
from begriff.implications.implications import Implications, RulesLike
from begriff.implications.kernel.found import Found
from begriff.implications.kernel.pseudo_intents import pseudo_intents
from begriff.implications.kernel.table import new_table
from begriff.implications.kernel.words import sizes_of
from begriff.implications.reasoner import Reasoner


def canonical_basis(
    context: Context,
    min_support: Support = 0,
    threads: int | None = None,
    *,
    background: RulesLike = (),
) -> Implications:
    """The Duquenne-Guigues basis: the fewest implications from which all that hold follow.

    Its premises are the pseudo-intents. With `min_support` it is the part with that much support,
    which entails every implication that has it. With `background`, rules known beforehand, it is
    the fewest that have to be added to them (Stumme, 1996).

    The search visits every frequent concept. Each step needs the rules found before it, so it runs
    on one thread; only the preparation of a large sparse table uses `threads`.

    >>> context = Context.from_sets({"duck": ["flies", "swims"], "carp": ["swims"], "cat": []})
    >>> canonical_basis(context)[:]
    [Implication(premise=('flies',), conclusion=('swims',), support=1)]
    """
    search, coding, least = _prepared(context, min_support, threads, background)
    return gather_basis(search, coding, least, len(context), "implication")


def count_canonical(
    context: Context, min_support: Support, threads: int | None, *, background: RulesLike
) -> int:
    """The size of the basis. Only the search's own index of the rules is held."""
    search, _, least = _prepared(context, min_support, threads, background)
    return sum(len(f.arrays[0]) for f in guarded(search, least, len(context), "implication"))


def _prepared(
    context: Context, min_support: Support, threads: int | None, background: RulesLike
) -> tuple[Search, Coding, int]:
    require_context(context)
    least, known = support_count(min_support, len(context)), checked_background(context, background)
    context = thinned(context, least, thread_count(threads))
    coding = Coding.rarest_first(context, least)
    table = new_table(context.rows, coding.positions)
    first, top = np.zeros((1, coding.words), np.int64), coding.shared_by(context.rows)[None]
    premises = conclusions = first[:0]
    if known:
        premises, conclusions = known.packed(coding)
        # A premise that has lost an attribute is rare, or implies nothing.
        whole = sizes_of(premises) == known.premises().sizes()
        premises, conclusions = premises[whole], conclusions[whole]
        first = Reasoner(coding, premises, conclusions).close(first)

    def search(threshold: int) -> Iterator[Found]:
        if len(context) >= threshold:
            if (top != first).any():
                yield Found((first, top & ~first, np.array([len(context)])), 0.0)
            yield from pseudo_intents(
                table, top, coding.everything, threshold, premises, conclusions
            )

    return search, coding, least
