"""Concepts and covers, beside pyfim, LCM 3, In-Close4 and caspailleur.

LCM 3 is run as `LCM FILE SUPPORT [OUT]`. In-Close4 is run as `INCLOSE FILE SUPPORT`, and must print
its count, bottom included. Both read the file, so against them our time includes reading. pyfim is
given transactions in memory, and we a context in memory.
"""

import importlib.util
import tempfile
from functools import partial
from pathlib import Path

import fim
import harness
from harness import Timed, best, call

import begriff as bg

# The file, the minimum support, and the peers that come near being the best on it.
ROWS = [
    ("mushroom", 1, "lcm pyfim"),
    ("chess", 800, "lcm"),
    ("chess", 500, "lcm"),
    ("chess", 200, "lcm"),
    ("connect", 7000, "lcm"),
    ("adult", 1, "lcm pyfim"),
    ("groceries", 1, "lcm pyfim inclose"),
    ("msweb", 1, "lcm pyfim"),
    ("bms2", 5, "lcm pyfim"),
    ("retail", 5, "pyfim"),
    ("retail", 1, "pyfim"),
    ("T10I4D100K", 10, "lcm pyfim"),
    ("T10I4D100K", 1, "pyfim"),
    ("rand_5000x100_0.1", 1, "lcm pyfim inclose"),
    ("rand_1000x50_0.3", 1, "lcm pyfim inclose"),
]
# Without these, LCM spends most of its time giving memory back to the system.
LCM_MALLOC = {"MALLOC_TRIM_THRESHOLD_": "1000000000", "MALLOC_MMAP_THRESHOLD_": "33554432"}


def has_full_column(context):
    return bool((context.rows.frequencies() == len(context)).any())


def lcm(context, path, support, *output):
    timed = harness.process([options.lcm, path, support, *output], LCM_MALLOC)
    # LCM counts the empty set even where it is not closed.
    return timed._replace(answer=int(timed.answer.split()[0]) - has_full_column(context))


def inclose(_, path, support):
    timed = harness.process([options.inclose, path, support])
    return timed._replace(answer=int(timed.answer.split()[-1]) - 1)


def pyfim(miner, transactions, support):
    timed = call(lambda: miner(transactions, target="c", supp=-support, report="#"))
    return timed._replace(answer=round(sum(timed.answer.values())) + 1)  # it leaves out the top


def peers(context, path, support, names):
    """Each available peer's run, by name."""
    if "lcm" in names and options.lcm:
        yield "LCM 3", partial(lcm, context, path, support)
    if "inclose" in names and options.inclose:
        yield "In-Close4", partial(inclose, context, path, support)
    if "pyfim" in names:
        transactions = [row.tolist() for row in context.rows]
        yield "pyfim eclat", partial(pyfim, fim.eclat, transactions, support)
        yield "pyfim fpgrowth", partial(pyfim, fim.fpgrowth, transactions, support)


def ours(source, support, threads):
    def count():
        context = bg.read(source) if isinstance(source, Path) else harness.fresh(source)
        return bg.count_concepts(context, support, threads=threads)

    return best(partial(call, count), 2 * options.repeats)


def counting(name, support, names):
    path = options.data / "itemsets" / f"{name}.dat"
    context = bg.read(path)
    times = {peer: best(run, options.repeats) for peer, run in peers(context, path, support, names)}
    command = partial(harness.begriff, "concepts", path, "--min-support", support, "--count")
    whole = best(command, 2)
    peer = min(times, key=lambda peer: times[peer].seconds, default="none")
    theirs = times.get(peer, Timed(None, float("nan"))).seconds
    one, two = (ours(context if "pyfim" in peer else path, support, t) for t in (1, 2))
    answers = {peer: timed.answer for peer, timed in times.items()}
    harness.agree(name, {"1": one.answer, "2": two.answer, "whole": int(whole.answer)})
    # Where the peers differ among themselves, ours must be one of their answers.
    others = {peer: answer for peer, answer in answers.items() if answer != one.answer}
    if others and others == answers:
        harness.agree(name, answers | {"begriff": one.answer})
    remark = "".join(f"; {peer} counts {answer:,}" for peer, answer in others.items())
    ratios = [f"{t.seconds:.3g} ({theirs / t.seconds:.1f}×)" for t in (one, two)]
    return name, support, one.answer, f"{peer}: {theirs:.3g}{remark}", *ratios, *whole[1:]


def writing(name, support):
    path = options.data / "itemsets" / f"{name}.dat"
    context = bg.read(path)

    def afresh(write):
        with tempfile.TemporaryDirectory() as folder:
            output = Path(folder) / "out.dat"
            timed = write(output)
            return timed._replace(answer=output.read_bytes().count(b"\n"))

    def write(output):
        return call(lambda: bg.write(bg.iter_concepts(bg.read(path), support), output))

    def command(output):
        return harness.begriff("concepts", path, "--min-support", support, "-o", output)

    theirs, our, whole = (
        best(partial(afresh, run), options.repeats)
        for run in (partial(lcm, context, path, support), write, command)
    )
    answers = {"lcm": theirs.answer - has_full_column(context), "call": our.answer}
    harness.agree(name, answers | {"whole": whole.answer})
    return name, support, theirs.seconds, our.seconds, theirs.seconds / our.seconds, *whole[1:]


def caspailleur(context):
    import caspailleur as csp

    rows = csp.io.np2bas(context.to_numpy())

    def lattice():
        intents = csp.mine_equivalence_classes.list_intents_via_LCM(rows)
        return len(intents), sum(row.count() for row in csp.order.sort_intents_inclusion(intents))

    return call(lattice)


def ordering(name):
    path = options.data / "itemsets" / f"{name}.dat"
    context = bg.read(path)
    our = best(lambda: call(lambda: bg.concept_lattice(bg.read(path), threads=2)), options.repeats)
    size = len(our.answer), len(our.answer.covers)
    peer = ""
    if name == "tictactoe" and importlib.util.find_spec("caspailleur"):
        theirs = caspailleur(context)
        harness.agree(name, {"caspailleur": theirs.answer, "ours": size})
        peer = f"caspailleur: {theirs.seconds:.3g} ({theirs.seconds / our.seconds:.0f}× ours)"
    elif options.lcm:
        seconds = best(partial(lcm, context, path, 1), options.repeats).seconds
        peer = f"LCM 3, only counting: {seconds:.3g} (ours is {our.seconds / seconds:.1f}× that)"
    return name, *size, our.seconds, peer


if __name__ == "__main__":
    options = harness.parser(__doc__).parse_args()
    process = ["whole process, s", "peak MB"]
    harness.print_table(
        "Counting, in seconds",
        ["file", "support", "concepts", "best peer", "one thread", "two threads", *process],
        (counting(*row) for row in ROWS if options.only in f"count {row[0]} {row[1]}"),
    )
    written = [("mushroom", 1), ("chess", 800), ("connect", 7000), ("adult", 1)]
    harness.print_table(
        "Writing intents as text, in seconds",
        ["file", "support", "LCM 3", "begriff", "ratio", *process],
        (writing(*row) for row in written if options.lcm and options.only in f"write {row[0]}"),
    )
    lattices = ["tictactoe", "nursery", "mushroom"]
    harness.print_table(
        "Whole lattices on two threads, in seconds",
        ["file", "concepts", "covers", "begriff", "peer"],
        (ordering(name) for name in lattices if options.only in f"lattice {name}"),
    )
