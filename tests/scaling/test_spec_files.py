import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import begriff as bg

NOMINAL = 'discretizer = { kind = "identity" }\nscale = { kind = "nominal" }\n'
CUTS = 'discretizer = { kind = "manual_cuts", cuts = [30, 40, 50] }\n'
CLOSED = CUTS.replace("] }", '], ends = "closed" }')
SIZES = 'discretizer = { kind = "identity" }\nscale = { kind = "ordinal", order = ["s", "m"]'
GROUPS = """scale = { kind = "nominal" }
discretizer = {
    kind = "value_groups",
    groups = [{ label = "one", pattern = '^(?<x>a)' }, { label = "two", values = ["ab", "b"] }],
    unmatched = "passthrough",
}"""


def attribute(keys, name="v", source='name = "v"'):
    return f'[[attribute]]\nname = "{name}"\nsource = {{ kind = "column", {source} }}\n{keys}\n'


@pytest.fixture
def scale(tmp_path):
    def by_text(table, spec):
        (tmp_path / "t.csv").write_text(table.replace("|", "\n"))
        head = "" if "[spec]" in spec else "[spec]\nversion = 1\n"
        binding = "" if "[binding]" in spec else '[binding]\nshape = "wide"\n'
        (tmp_path / "s.toml").write_text(head + binding + spec)
        context = bg.scale(tmp_path / "t.csv", tmp_path / "s.toml")
        bg.write(bg.fit_spec(tmp_path / "t.csv", tmp_path / "s.toml"), tmp_path / "fitted.toml")
        assert bg.scale(tmp_path / "t.csv", tmp_path / "fitted.toml") == context
        return context

    return by_text


@pytest.mark.parametrize(
    ("keys", "cells", "names", "rows"),
    [
        (CUTS + 'scale = { kind = "ordinal" }', "39|?", "all >=30 >=40 >=50", "1100 0000"),
        (CUTS + 'scale = { kind = "ordinal", direction = "le" }', "39", "<30 <40 <50 all", "0111"),
        (CLOSED + 'scale = { kind = "ordinal", direction = "le" }', "39|50", "<40 <50", "11 00"),
        (CLOSED + 'scale = { kind = "ordinal" }', "39|29", ">=30 >=40", "10 00"),
        (CUTS + 'scale = { kind = "biordinal" }', "29|45", "<30 <40 >=40 >=50", "1100 0010"),
        (SIZES + ', boundary = "strict" }', "m|s", ">s >m", "10 00"),
        (SIZES + ', direction = "le", drop_top = true }', "m|s", "<=s", "0 1"),
        (NOMINAL, "b|a", "b a", "10 01"),
        (NOMINAL + "declared_domain = []", "b", "", ""),
        (NOMINAL + 'declared_domain = ["red"]\nvalue_labels = { red = "R" }', "RED|x", "R", "1 0"),
        (NOMINAL + 'missing_policy = "as_attribute"', "a|?", "a missing", "10 01"),
        (NOMINAL.replace("identity", "free_per_value") + "declared_domain = [90, 0]",
         "9e1|-0", "90 0", "10 01"),
        (GROUPS, "ab|b|c", "one two c", "100 010 001"),
        ('discretizer = { kind = "equal_width", bins = 2, range = "manual", '
         'vmin = 0, vmax = 9 }\nscale = { kind = "nominal" }', "7", "<4.5 >=4.5", "01"),
        ('discretizer = { kind = "manual_cuts", cuts = [2024-01-01] }\n'
         'scale = { kind = "nominal" }', "31.12.2023", "<2024-01-01 >=2024-01-01", "10"),
    ],
)  # fmt: skip
def test_an_attribute(scale, keys, cells, names, rows):
    context = scale(f"v|{cells}", attribute(keys))
    assert [name[2:] for name in context.attributes] == names.split()
    assert " ".join("".join(map(str, row)) for row in context.to_numpy().astype(int)) == rows


def test_names_and_locale(scale):
    keys = CUTS + 'scale = { kind = "ordinal", drop_top = true }\ndisplay_name = "Age"\n'
    keys += 'formal_attribute_format = "{{{display_name}}} {scale_op} {value}"'
    head = '[binding]\nshape = "wide"\nlocale = "de-DE"\n[output]\nbin_label_unicode = true\n'
    assert scale("v|1.234", head + attribute(keys))["0"][-1] == "{Age} ≥ 50"


@pytest.mark.parametrize(
    ("policy", "rows"),
    [
        ("keep", {"g": ("v-a",), "g#2": ("v-b",)}),
        ("dedupe", {"g": ("v-a", "v-c", "v-b")}),
    ],
)
def test_repeated_keys_and_restrictions(scale, policy, rows):
    head = '[binding]\nobject_key = { mode = "column", column = "k" }\n'
    head += f'[defaults]\nduplicate_object_policy = "{policy}"\n'
    only = attribute("include = false\nrestrict_to = [{ from = 1, to = 3 }]", "n", "index = 2")
    only = only.replace("2 }", '2, value_type = "number" }')
    context = scale("k,v,n|g,a,1|h,c,3|g,b,2|g,c,?", head + attribute(NOMINAL) + only)
    assert {name: context[name] for name in context} == rows


def test_triples(scale):
    head = '[binding]\nshape = "triple"\nordering = "subject_grouped"\n'
    spec = head + attribute(NOMINAL + 'missing_policy = "as_attribute"').replace(
        "column", "predicate"
    )
    context = scale("g,v,a|g,v,b|g,v,a|h,v,?|i,w,a", spec)
    assert [context[name] for name in "ghi"] == [("v-a", "v-b"), ("v-missing",), ()]
    with pytest.raises(bg.InputError, match="line 3: the subject 'g' comes back"):
        scale("g,v,a|h,v,a|g,v,b", spec)


def test_defaults_matchers_templates_and_extends(scale, tmp_path):
    base = '[spec]\nversion = 1\n[defaults]\nordinal_direction = "le"\n'
    base += f'[[template]]\nid = "ages"\n{CUTS}scale = {{ kind = "ordinal", drop_top = true }}\n'
    base += f'[[template]]\nid = "words"\n{NOMINAL}'
    base += '[[matcher]]\ntemplate = "words"\nmatch = { source_index_range = [0, 9] }\n'
    base += "".join(attribute("", name, f"index = {i}") for i, name in enumerate("abc"))
    (tmp_path / "base.toml").write_text(base)
    own = '[spec]\nversion = 1\nextends = "base.toml"\n[binding]\nhas_header = false\n'
    own += '[[matcher]]\ntemplate = "ages"\nmatch = { name_regex = "[ab]" }\n'
    own += attribute('template = "words"', "a", "index = 0")
    assert scale("45,45,45", own)["0"] == ("a-45", "b-<50", "c-45")


def test_a_scale_from_a_file(scale, tmp_path):
    bg.write(bg.Context.from_sets({"a": ["p", "q"], "b": ["q"]}), tmp_path / "scale.cxt")
    keys = NOMINAL.replace('"nominal"', '"custom", path = "scale.cxt"')
    assert scale("v|b|a", attribute(keys)).to_numpy().tolist() == [[0, 1], [1, 1]]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("[spec]\nversion = 2\n", r"s\.toml: has version 2"),
        ("[spec]\nversion = 1\n[binding]\nshape = wide", r"s\.toml, line 4: is not valid TOML"),
        ('[spec]\nversion = 1\nextends = "s.toml"\n[binding]', "leads back"),
        ('[spec]\nversion = 1\nextends = "/s.toml"\n[binding]', "relative"),
        ("[atribute]", "did you mean 'attribute'"),
        ("", "at least one"),
        (attribute(NOMINAL + "colour = 1"), "attribute 'v', colour: there is no such key"),
        (attribute(CUTS), "attribute 'v': needs a `discretizer` and a `scale`"),
        (attribute(CUTS.replace("40", "60")), "attribute 'v', discretizer: the cuts must rise"),
        (attribute(CUTS.replace("40", "nan")), r"discretizer\.cuts\[1\]: must be"),
        (attribute(NOMINAL.replace("nominal", "nomnal")), "attribute 'v', scale: .*'nominal'"),
        (attribute(NOMINAL.replace("nominal", "dichotomic")), r"scale\.true_value: .* needed"),
        (attribute(NOMINAL.replace("nominal", "ordinal")), "needs the `order`"),
        (attribute(CUTS + 'scale = { kind = "ordinal", boundary = "strict" }'), "is inclusive"),
        (attribute(NOMINAL + 'formal_attribute_format = "{name.__class__}"'), "no placeholder"),
        (attribute(NOMINAL + 'formal_attribute_format = "{name}"'), "would be named 'v'"),
        (attribute(NOMINAL + 'value_labels = { z = "Z" }'), "no value is named 'z'"),
        (attribute(NOMINAL + 'template = "t"'), "no template is named 't'"),
        (attribute(NOMINAL, source='name = "w"'), "attribute 'v': no column is named 'w'"),
        (attribute(NOMINAL, source="index = 5"), "no column of index 5"),
        (attribute(NOMINAL + 'declared_domain = ["a"]\nunknown_value_policy = "fail"'),
         r"t\.csv, line 4: 'b' in column 'v'"),
        ('[binding]\nobject_key = { mode = "column", column = 0 }\n' + attribute(NOMINAL),
         "line 5: the object 'a' comes a second time"),
    ],
)  # fmt: skip
def test_a_broken_spec(scale, spec, message):
    with pytest.raises(bg.InputError, match=message):
        scale("v|a||b|a", spec)


@settings(max_examples=40)
@given(st.lists(st.text(), min_size=1, max_size=4, unique=True))
def test_any_text_comes_back_from_a_written_spec(tmp_path, words):
    spec = bg.fit_spec({"v": ["a", "b", "a"]})
    changed = spec.attribute[0].replace(declared_domain=words, value_labels={words[0]: words[-1]})
    bg.write(spec.replace(attribute=[changed]), tmp_path / "spec.toml")
    assert bg.read_spec(tmp_path / "spec.toml").attribute == [changed]
