"""Tri-concepts, beside multidupehack and TRIAS, and on a generated folksonomy."""

import os
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from harness import agree, begriff, best, call, parser, print_table, process

import begriff as bg
from begriff.triadic.context import spelled

ROWS = [
    ("nations", (1, 1, 1)),
    ("nations", (2, 2, 2)),
    ("umls", (1, 1, 1)),
    ("umls", (2, 2, 2)),
    ("umls", (3, 3, 3)),
    ("movielens_tags", (1, 1, 1)),
    ("movielens_tags", (1, 2, 2)),
]
FOLKSONOMY = 1_000_000, (50_000, 50_000, 200_000)
PEERS = "multidupehack", "TRIAS"
QUICK = 2.5
TRIAS = "de.unikassel.cs.kde.trias.TriasRunner"


def commands(options, path, sizes, folder):
    """For each peer, a command that writes the tri-concepts, and a filter that counts them."""
    context, found = bg.read_triples(path), {}
    if options.multidupehack:
        (folder / "named").write_text("".join(" ".join(triple) + " 1\n" for triple in context))
        program, limits = options.multidupehack.resolve(), " ".join(map(str, sizes))
        found["multidupehack"] = (
            f"{program} named -s '{limits}' -o {os.devnull}",
            "sed -n 's/Nb of closed.*: //p'",
        )
    if options.trias:
        # It takes only numbers, which spares it the names.
        np.savetxt(folder / "numbered", context.triples.T + 1, "%d")
        figures = " ".join(map(str, [len(context), *context.shape, *sizes]))
        found["TRIAS"] = f"java -cp {options.trias} {TRIAS} {figures} NOHOLES <numbered", "wc -l"
    return found


def peers(options, path, sizes, folder, count):
    """Each peer's seconds, or "over" the time after which it could no longer be the fastest."""
    times = {}
    for patience in QUICK, options.patience:
        for peer, (command, counter) in commands(options, path, sizes, folder).items():
            script = f"cd {folder} && timeout {patience} {command} 2>{os.devnull} | {counter}"
            run = best(partial(process, ["sh", "-c", script]), options.repeats, QUICK)
            times[peer] = run.seconds if run.seconds < patience else f"over {patience:.3g}"
            if run.seconds < patience:
                agree(f"{path.name} {sizes}", {"begriff": count, peer: int(run.answer)})
                patience = max(run.seconds, QUICK)
        if any(isinstance(seconds, float) for seconds in times.values()):
            break
    return times


def compared(options, name, sizes, folder):
    path = options.data / "triadic" / f"{name}.tsv"

    def written(threads):
        stream = bg.triadic.iter_concepts(bg.read_triples(path), sizes, threads=threads)
        bg.write(stream, os.devnull, "csv")

    def counted():
        return bg.triadic.count_concepts(bg.read_triples(path), sizes)

    written(None)
    count = best(lambda: call(counted), options.repeats)
    one, all_cores = (
        best(lambda t=t: call(lambda: written(t)), options.repeats) for t in (1, None)
    )
    whole = begriff("triadic", path, "--min-sizes", spelled(sizes), "-o", os.devnull, "--to", "csv")

    times = peers(options, path, sizes, folder, count.answer)
    fastest = min((t for t in times.values() if isinstance(t, float)), default=np.nan)
    ours = count.seconds, one.seconds, all_cores.seconds, whole.seconds
    ratios = fastest / one.seconds, fastest / all_cores.seconds
    others = (times.get(peer, "") for peer in PEERS)
    return name, spelled(sizes), count.answer, *ours, *others, *ratios


def generated(exponent, folder):
    path, output = folder / "folksonomy.tsv", folder / "found.csv"
    bg.write(bg.triadic.folksonomy(*FOLKSONOMY, exponent), path)
    run = begriff("triadic", path, "--min-sizes", "2,2,2", "-o", output)
    with output.open("rb") as found:
        return exponent, sum(1 for _ in found) - 1, run.seconds, run.megabytes


def recommended(options, name):
    context = bg.read_triples(options.data / "triadic" / f"{name}.tsv")
    runs = [bg.triadic.compare_recommendations(context, seed=seed) for seed in range(5)]
    figures = np.mean([run.drop("method").to_numpy() for run in runs], axis=0)
    return [(name, m, *map(float, row)) for m, row in zip(runs[0]["method"], figures, strict=True)]


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--patience", type=float, default=90, help="seconds to give a peer")
    options = arguments.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        print_table(
            "Seconds to read the triples and write the tri-concepts",
            [
                *("file", "sizes", "tri-concepts", "only counting", "1 thread", "all cores"),
                *("whole process", *PEERS, "ratio, 1 thread", "ratio, all cores"),
            ],
            (
                compared(options, name, sizes, folder)
                for name, sizes in ROWS
                if options.only in f"{name} {spelled(sizes)}"
            ),
        )
        if options.only in "folksonomy":
            print_table(
                "A million triples at sizes 2,2,2, from a file to a file, whole process",
                ["exponent", "tri-concepts", "seconds", "MB"],
                (generated(exponent, folder) for exponent in (0.8, 1.0, 1.1)),
            )
    if options.only in "recommendations":
        print_table(
            "Five tags for each held-out post, mean of five seeds",
            ["file", "method", "precision", "recall", "F1"],
            recommended(options, "movielens_tags"),
        )


if __name__ == "__main__":
    main()
