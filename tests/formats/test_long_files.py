"""A long file, which is split in bulk, gives what reading it row by row gives."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import begriff as bg
from begriff.formats import delimited
from begriff.formats.inputs import Input

ITEMS = ["tea", "milk", " tea ", "", " ", '""', '"a,b"', '","', '"a\nb"', '"tea" ', "Käse"]
ODD_ITEMS = ['5" disk', '""""', "```", "\x7f", "\t"]
rows = st.lists(st.lists(st.sampled_from(ITEMS * 5 + ODD_ITEMS), max_size=4), max_size=6)


@pytest.fixture(scope="module")
def both_ways(tmp_path_factory):
    path = tmp_path_factory.mktemp("long") / "table.csv"

    def read(text, long, options):
        path.write_text(text, "utf-8")
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(delimited, "_LONG", long)
            patch.setattr(delimited, "_LONG_CROSSES", long)
            try:
                return bg.read(path, delimiter=",", **options)
            except bg.InputError as error:
                return str(error)

    return lambda text, **options: (read(text, 0, options), read(text, 10**9, options))


@given(rows, st.sampled_from(["", "sep=,\n"]), st.booleans())
@example([["tea"], ['""']], "", False)
@example([["tea"]], "", True)
def test_baskets(both_ways, rows, start, header):
    text = start + "\n".join(map(",".join, rows))
    in_bulk, row_by_row = both_ways(text, format="baskets", header=header)
    assert in_bulk == row_by_row


def test_baskets_as_we_write_them_are_split_in_bulk():
    text = b'tea,"milk, hot"\n""\n' * 5000
    assert delimited.Delimited(Input(text, "baskets", {})).flattened(0).height == 4 * 5000


def test_a_name_with_a_line_that_looks_like_an_empty_row(both_ways):
    in_bulk, row_by_row = both_ways(',a,b\ng,x,\n"h\n,\ni",,x\n')
    assert in_bulk == row_by_row and in_bulk.objects == ("g", "h , i")
