"""Measures of whole collections, the best concepts, and contranominal scales."""

import importlib.util
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import harness

import begriff as bg

COLLECTIONS = [
    ("mushroom", 0),
    ("tictactoe", 0),
    ("adult", 0),
    ("groceries", 0),
    ("chess", 1500),
    ("retail", 20),
]
MEASURES = ["stability", "extensional-stability", "delta-stability", "separation", "lift"]
RANKED = ["mushroom", "adult", "chess", "connect", "retail"]


def beside_caspailleur(context: bg.Context) -> Iterator[list[Any]]:
    from bitarray import frozenbitarray
    from caspailleur.indices import delta_stability_by_description as delta
    from caspailleur.mine_equivalence_classes import list_stable_extents_via_gsofia as sofia

    columns = [frozenbitarray(column.tolist()) for column in context.to_numpy().T]
    concepts = bg.concepts(context, 100)
    intents = [intent.tolist() for intent in concepts.intents()]
    theirs = harness.call(lambda: tuple(delta(intent, columns) for intent in intents))
    ours = harness.call(lambda: bg.measures.delta_stability(concepts, threads=1))
    harness.agree("Δ", {"caspailleur": theirs.answer, "ours": tuple(ours.answer.tolist())})
    yield [f"Δ-stability of {len(concepts):,} concepts", theirs.seconds, ours.seconds]

    ours = harness.call(lambda: bg.best_concepts(context, 1000, "delta-stability", threads=1))
    # The peer is given the threshold, so that both find the same concepts.
    least = int(bg.measures.delta_stability(ours.answer).min())
    theirs = harness.call(lambda: sofia(columns, min_delta_stability=least))
    harness.agree("the best", {"caspailleur": len(theirs.answer), "ours": len(ours.answer)})
    yield [f"the best {len(ours.answer):,} by Δ-stability", theirs.seconds, ours.seconds]


def main() -> None:
    options = harness.parser(__doc__).parse_args()
    folder = options.data / "itemsets"

    def timed(function: Callable[..., Any], *arguments: Any) -> harness.Timed:
        return harness.best(lambda: harness.call(partial(function, *arguments)), options.repeats, 1)

    def measured() -> Iterator[list[Any]]:
        for name, support in COLLECTIONS:
            if options.only in name:
                concepts = bg.concepts(bg.read(folder / f"{name}.dat"), support)
                seconds = [timed(bg.measures.table, concepts, m).seconds for m in MEASURES]
                yield [name, support, len(concepts), *seconds]

    def ranked() -> Iterator[list[Any]]:
        for name in RANKED:
            if options.only in name:
                context = bg.read(folder / f"{name}.dat")
                yield [name, *(timed(bg.best_concepts, context, n).seconds for n in (10, 1000))]

    def scales() -> Iterator[list[Any]]:
        for path in sorted(path for path in folder.glob("*.dat") if options.only in path.stem):
            # A new context each time, so that no run gains from what the last one prepared.
            context = bg.read(path)
            run = timed(lambda given: bg.largest_contranominal(harness.fresh(given)), context)
            scale = run.answer
            size = scale.size if scale.exact else f"{scale.size} to {scale.upper_bound}"
            yield [path.stem, size, run.seconds]

    stores = bg.examples.load("datastores")
    bg.best_concepts(stores, 1), bg.largest_contranominal(stores)
    header = ["file", "min support", "concepts", *MEASURES]
    harness.print_table("Seconds for every concept", header, measured())
    harness.print_table("Seconds for the most stable", ["file", "best 10", "best 1,000"], ranked())
    harness.print_table("Largest contranominal scale", ["file", "size", "seconds"], scales())
    if options.only in "mushroom" and importlib.util.find_spec("caspailleur"):
        rows = beside_caspailleur(bg.read(folder / "mushroom.dat"))
        harness.print_table("Seconds on mushroom, one thread", ["", "caspailleur", "ours"], rows)


if __name__ == "__main__":
    main()
