"""`factorize`: its arguments, its methods, and stopping early."""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from fractions import Fraction
from itertools import count
from numbers import Real

from begriff.core.context import Context
from begriff.core.errors import InputError, notice
from begriff.core.names import unknown
from begriff.core.progress import Progress
from begriff.core.support import share, whole_number
from begriff.factors.factorization import Factorization
from begriff.factors.greedy import Factor, greedy
from begriff.factors.greess import greess
from begriff.factors.packing import Packing
from begriff.factors.search import Search
from begriff.factors.selection import Selection, Steps
from begriff.factors.table import Table

_GREEDY: dict[str, Callable[[Table], Iterable[Factor | None]]] = {
    "grecond": lambda table: greedy(table, table.columns),
    "greess": greess,
}


def factorize(
    context: Context,
    coverage: float | Fraction = 1.0,
    max_factors: int | None = None,
    *,
    method: str = "fewest",
    effort: int | None = None,
    time_limit: float | None = None,
    seed: int = 0,
) -> Factorization:
    """Few concepts whose rectangles cover the crosses, so that I = A ∘ B.

    `coverage` is the share of the crosses to cover, and `max_factors` the most factors to use.
    The method "fewest" searches for `effort` rounds (by default 1), or until it has proved that it
    cannot do better. With a `time_limit` in seconds and no `effort`, it searches for that long.
    "grecond" and "greess" are the published greedy methods. Ctrl-C returns the best found so far,
    marked as `interrupted`.

    >>> import begriff as bg
    >>> factors = bg.factorize(bg.examples.load("factors"))
    >>> factors
    <Factorization: 3 factors, covering 100% of the crosses; proved minimal>
    >>> factors[0].extent, factors[0].intent
    (('x1', 'x2', 'x3'), ('y1', 'y2'))
    """
    if not (wanted := share(coverage, "coverage")):
        raise InputError("coverage is 0, but must be above that")
    name = str(method).lower()
    most = None if max_factors is None else whole_number(max_factors, "max_factors")
    rounds = None if effort is None else whole_number(effort, "effort", least=1)
    runner, seed = _Runner(_seconds(time_limit)), whole_number(seed, "seed")
    if name not in (methods := ["fewest", *_GREEDY]):
        raise InputError(unknown(name, methods, "method"))
    packing = Packing(context, may_turn=name == "fewest")
    best = packing.selection(math.ceil(wanted * context.crosses), most)
    bound = None
    if name == "fewest":
        bound = _search(best, rounds or (1 if time_limit is None else None), runner, seed)
    else:
        _follow(best, _GREEDY[name](best.table), runner)
    factors = packing.factorization(best, bound)
    factors.interrupted = runner.interrupted
    return factors


def _seconds(time_limit: float | None) -> float:
    if time_limit is None:
        return math.inf
    if not isinstance(time_limit, Real) or not float(time_limit) >= 0:
        raise InputError(f"time_limit is {time_limit!r}, but must be 0 or more seconds")
    return float(time_limit)


class _Runner:
    """Takes steps until time is up or Ctrl-C is pressed."""

    def __init__(self, seconds: float) -> None:
        self._deadline = time.monotonic() + seconds
        self.interrupted = False

    def run(self, steps: Steps, state: Callable[[], tuple[float, str]]) -> bool:
        """Returns whether all steps were taken."""
        started, deadline = time.monotonic(), self._deadline
        try:
            with Progress("Factorizing") as progress, closing(steps):
                for _ in steps:
                    if (now := time.monotonic()) >= deadline:
                        return False
                    done, status = state()
                    progress.update(max(done, (now - started) / (deadline - started)), status)
        except KeyboardInterrupt:
            notice("interrupted: the search for factors ends with the best found so far")
            self.interrupted = True
        return not self.interrupted


def _search(best: Selection, rounds: int | None, runner: _Runner, seed: int) -> int:
    search, done = Search(best, seed), 0

    def steps() -> Steps:
        nonlocal done
        for done in count() if rounds is None else range(rounds):
            if done and search.solved:
                return
            yield from search.round(done + 1)
            yield

    if best.goal:
        runner.run(steps(), lambda: (done / (rounds or math.inf), search.status()))
    search.gather()
    return search.bound


def _follow(best: Selection, factors: Iterable[Factor | None], runner: _Runner) -> None:
    covered = 0

    def counting() -> Iterator[Factor | None]:
        nonlocal covered
        for factor in factors:
            covered += factor.gain if factor else 0
            yield factor

    if not runner.run(best.follow(counting()), lambda: (covered / best.goal, "")):
        notice("the greedy method was stopped early; attribute concepts make up the rest")
        best.complete()
