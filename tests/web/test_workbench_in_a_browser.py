import re

import numpy as np
import pytest
from playwright.sync_api import expect

import begriff as bg
from begriff.formats.reading import Source


@pytest.fixture
def airlines(page, serve):
    page.goto(serve(Source(bg.examples.load("airlines"), "airlines.csv")).first_visit)
    expect(page.locator(".node")).to_have_count(6)
    return page


def toggle(page, row, column):
    page.locator("#crosses tr", has_text=row).locator("td").nth(column).click()


def places(page):
    return {
        (round(box["x"]), round(box["y"]))
        for box in (n.bounding_box() for n in page.locator(".node").all())
    }


def downloaded(page, title):
    page.click("summary:text('Download')")
    with page.expect_download() as download:
        page.get_by_role("button", name=title).click()
    return download.value.path()


def test_canada_for_air_new_zealand_gives_seven_nodes_and_the_six_stay_put(airlines):
    before = places(airlines)
    toggle(airlines, "Air New Zealand", 2)
    expect(airlines.locator(".node")).to_have_count(7)
    assert before < places(airlines)
    airlines.locator(".node.fresh").hover()
    expect(airlines.locator("#extent .chip")).to_have_text(
        ["Air Canada", "Air New Zealand", "Austrian Airlines"]
    )
    airlines.keyboard.press("Control+z")
    expect(airlines.locator(".node")).to_have_count(6)
    assert places(airlines) == before
    airlines.click("#redo")
    expect(airlines.locator(".node")).to_have_count(7)


def test_without_ansetts_cross_the_top_loses_its_label(airlines):
    toggle(airlines, "Ansett Australia", 3)
    expect(airlines.locator("#intent")).to_have_text("none")
    expect(airlines.locator(".node")).to_have_count(6)
    airlines.keyboard.press("Enter")
    expect(airlines.locator("#intent")).to_have_text("Asia Pacific")


def test_adding_renaming_removing_and_downloading(airlines, hostile_names):
    for kind, name in ("object", hostile_names[0]), ("attribute", hostile_names[1]):
        airlines.click(f"#add-{kind}")
        airlines.keyboard.type(name + "\n")
        expect(airlines.get_by_title(name)).to_have_count(1)
    airlines.get_by_title("USA", exact=True).click()
    airlines.keyboard.type("Europe\n")
    expect(airlines.locator("#problem")).to_contain_text("already an attribute named 'Europe'")
    airlines.get_by_title("USA", exact=True).click()
    airlines.keyboard.type("America\n")
    expect(airlines.get_by_title("USA", exact=True)).to_have_count(0)
    airlines.get_by_title("Nippon Airways").click()
    airlines.click("#naming-remove")
    expected = (
        bg.examples.load("airlines").with_object(hostile_names[0]).with_attribute(hostile_names[1])
    )
    expected = expected.rename(attributes={"USA": "America"}).drop("Nippon Airways")
    assert bg.read(downloaded(airlines, "Table as Burmeister"), "cxt") == expected
    expect(airlines.locator("img")).to_have_count(0)


def test_a_dragged_node_stays_where_it_was_put(airlines):
    airlines.locator(".node").last.hover()
    airlines.mouse.down()
    airlines.mouse.move(250, 720)
    airlines.mouse.up()
    expect(airlines.locator("#undo")).to_be_enabled()
    toggle(airlines, "Air New Zealand", 2)
    expect(airlines.locator(".node")).to_have_count(7)
    assert airlines.locator(".node").last.bounding_box()["x"] == pytest.approx(250, abs=25)


def test_opening_a_file_and_a_bad_one(airlines):
    good = {"name": "two.csv", "mimeType": "text/csv", "buffer": b",p,q\nu,x,\nv,,x\n"}
    airlines.set_input_files("#file", good)
    expect(airlines.locator(".node")).to_have_count(4)
    airlines.set_input_files("#file", {**good, "name": "bad.cxt", "buffer": b"B\n\n2\n2\n\nu\n"})
    expect(airlines.locator("#problem")).to_contain_text("bad.cxt")
    expect(airlines.locator("h1")).to_have_text("two.csv")


def test_exploring_asks_and_takes_answers(page, serve):
    page.goto(
        serve(
            Source(bg.Context.from_sets({"2": ["even", "prime"], "9": []}), "numbers")
        ).first_visit
    )
    page.click("#explore")
    expect(page.locator(".asked .chip")).to_have_text(["prime", "even"])
    page.fill("#counterexample", "3")
    page.get_by_label("even", exact=True).check()
    page.click("#reject")
    expect(page.locator("#problem")).to_contain_text("does not refute")
    page.get_by_label("even", exact=True).uncheck()
    page.click("#reject")
    expect(page.locator("#crosses tbody th")).to_have_text(["2", "9", "3"])
    page.click("#confirm")
    expect(page.locator("#question")).to_contain_text("complete")
    page.click("#undo")
    expect(page.locator(".asked .chip")).to_have_text(["even", "prime"])


def test_stepping_through_a_vast_lattice_and_cancelling_a_long_job(page, serve):
    matrix = np.random.default_rng(0).random((120, 60)) < 0.7
    page.goto(serve(Source(bg.Context(matrix), "vast")).first_visit)
    page.click("#step")
    expect(page.locator(".status")).to_contain_text("0 neighbours above and 60 below")
    page.locator(".node").last.click()
    expect(page.locator(".status")).to_contain_text("1 neighbour above and 59 below")
    page.click("summary:text('Download')")
    page.get_by_role("button", name="Canonical basis").click()
    expect(page.locator("#share")).to_have_attribute("value", re.compile("."), timeout=60_000)
    page.click("#cancel")
    expect(page.locator("#problem")).to_contain_text("cancelled")
    page.get_by_role("button", name="Up", exact=True).click()
    expect(page.locator(".status")).to_contain_text("0 neighbours above")


def test_a_counterexample_may_have_unknown_cells_which_a_rule_then_settles(page, serve):
    start = bg.Context.from_sets({"u": ["p", "q", "r"], "v": ["p"]})
    page.goto(serve(Source(start, "letters")).first_visit)
    page.click("#explore")
    expect(page.locator(".asked .chip")).to_have_text(["p"])
    page.fill("#counterexample", "w")
    page.get_by_label("q", exact=True).check()
    page.get_by_label("q is not known").check()
    expect(page.get_by_label("q", exact=True)).not_to_be_checked()
    page.get_by_label("r", exact=True).check()
    page.click("#reject")
    expect(page.locator("td.unknown")).to_have_count(1)
    expect(page.locator(".asked .chip")).to_have_text(["r", "q"])
    page.click("#confirm")
    expect(page.locator("td.unknown")).to_have_count(0)
    expect(page.locator("#crosses tr").last.locator("td")).to_have_text(["", "×", "×"])
