"""Exploration with a function for an expert."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from begriff.core.context import Context, require_context
from begriff.core.errors import InputError
from begriff.core.files import PathLike
from begriff.implications.exploration import Exploration
from begriff.implications.implications import RulesLike
from begriff.implications.syntax import Implication, as_implication
from begriff.implications.transcript import Counterexample

Expert = Callable[[Implication], tuple[Any, ...] | bool | None]


def explore(
    context: Context | Iterable[object],
    expert: Expert,
    background: RulesLike = (),
    state: PathLike | None = None,
) -> Exploration:
    """Put questions to `expert` until every implication of the domain is known (Ganter, 1984).

    The expert gets an `Implication`. It returns True or None if that always holds, and else a
    counterexample: (name, attributes), or (name, attributes, unknown). The result has the `.basis`
    and the grown `.context`.

    >>> domain = Context.from_sets({"duck": ["flies", "swims"], "carp": ["swims"], "cat": []})
    >>> done = explore(domain.attributes, table_expert(domain))
    >>> [str(rule) for rule in done.basis], done.context.objects
    (['flies -> swims'], ('carp', 'cat'))
    """
    if not callable(expert):
        raise InputError(
            f"the expert must be a function, not a {type(expert).__name__}; "
            "table_expert makes one from a context"
        )
    session = Exploration(context, background, state)
    while session.question is not None:
        answer = expert(session.question)
        if answer is None or (isinstance(answer, bool | np.bool_) and answer):
            session.confirm()
        elif isinstance(answer, tuple) and len(answer) in (2, 3):
            session.reject(*answer)
        else:
            raise InputError(
                f"the expert answered {answer!r} to {session.question}; it must return True, "
                "or a counterexample as (name, attributes)"
            )
    return session


def table_expert(domain: Context) -> Expert:
    """An expert who knows this table, and offers its first object that refutes a question."""
    require_context(domain)

    def answer(question: Implication) -> Counterexample | None:
        premise, conclusion, _ = as_implication(question)
        subjects, obeying = (
            domain.by_attribute.extent(domain.attribute_positions(names))
            for names in (premise, premise + conclusion)
        )
        if len(subjects) == len(obeying):
            return None
        first = subjects[np.append(subjects[: len(obeying)] != obeying, True).argmax()]
        (name,) = domain.object_names.at(np.array([first]))
        return Counterexample(name, domain.attribute_names.at(domain.rows[first]))

    return answer
