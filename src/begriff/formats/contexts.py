"""The formats in which a context can be written."""

from functools import partial

from begriff.formats import (
    baskets,
    burmeister,
    conexp,
    crosstable,
    excel,
    fimi,
    galicia,
    jsons,
    latex,
    pairs,
    parquet,
)
from begriff.formats.writing import Writers

WRITERS: Writers = {
    "cxt": burmeister.write,
    "ctx": burmeister.write,
    "csv": crosstable.write,
    "tsv": partial(crosstable.write, delimiter="\t"),
    "xlsx": excel.write,
    "parquet": parquet.write,
    "dat": fimi.write,
    "cex": conexp.write,
    "slf": galicia.write,
    "json": jsons.write,
    "concepts-json": jsons.write_for_concepts,
    "pairs": pairs.write,
    "baskets": baskets.write,
    "tex": latex.write,
}
