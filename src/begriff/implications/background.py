"""Rules that are known beforehand."""

import numpy as np

from begriff.core.context import Context
from begriff.core.errors import InputError
from begriff.implications.coding import Coding
from begriff.implications.implications import Implications, RulesLike, as_implications
from begriff.implications.verdict import holds


def checked_background(context: Context, rules: RulesLike) -> Implications:
    """Background knowledge that the data contradicts would make any result meaningless."""
    background = as_implications(rules)
    if background:
        coding = Coding.plain(context.attribute_names)
        premises, conclusions = background.packed(coding)
        subjects, obeying = (
            context.supports(coding.unpack(sets)) for sets in (premises, premises | conclusions)
        )
        for broken in np.flatnonzero(obeying < subjects)[:1]:
            raise InputError(f"the background rule {holds(context, background[broken])}")
    return background
