"""Search, brush, entities and the watchlist, as a user drives them."""

import re

import pytest
from playwright.sync_api import expect

from newsloom import Selection
from tests.browser.driver import browsing, serving, settle, visit


@pytest.fixture
def page(project):
    with serving(project.folder.parent) as (_, url), browsing(1280, 900) as page:
        page.goto(f"{url}/entities")
        settle(page)
        yield page


def search(page, query):
    page.get_by_role("textbox", name="Search").fill(query)
    page.keyboard.press("Enter")
    settle(page)


def press(page, name, role="button"):
    page.get_by_role(role, name=name).locator("visible=true").first.click()
    settle(page)


def counts(page, selected):
    expect(page.locator(".nl-total b")).to_have_text(re.compile(f"^{len(selected):,} articles?$"))


def test_a_brush_narrows_the_selection_which_travels_and_comes_back(page, project):
    name = project.entities()["name"][1]
    page.locator(".st-key-pick-entity-1 button").last.click()
    counts(page, project.select(Selection(entity=name)))
    settle(page)  # The chart is drawn after the count.

    chart = page.locator(".js-plotly-plot .nsewdrag").first
    expect(chart).to_be_visible()
    box = chart.bounding_box()
    page.mouse.move(box["x"] + 0.2 * box["width"], box["y"] + 20)
    page.mouse.down()
    page.mouse.move(box["x"] + 0.7 * box["width"], box["y"] + 30, steps=6)
    page.mouse.up()
    page.wait_for_url(re.compile("until="))
    days = dict(re.findall(r"(since|until)=([\d-]+)", page.url))
    brushed = project.select(Selection(entity=name, **days))
    assert 0 < len(brushed) < len(project.select(Selection(entity=name)))
    counts(page, brushed)

    visit(page, "Articles")
    expect(page.get_by_text(f"{len(brushed)} articles. Click")).to_be_visible()
    page.go_back()
    counts(page, brushed)
    page.locator(".st-key-pick-chip-since button").last.click()
    expect(page).not_to_have_url(re.compile("since="))  # The count may stay the same.
    counts(page, project.select(Selection(entity=name, until=days["until"])))
    page.go_back()
    page.reload()
    counts(page, brushed)


def test_a_faulty_search_has_no_count_and_a_sound_one_can_be_saved(page, project):
    search(page, '"profit')
    expect(page.get_by_role("alert")).to_contain_text("not closed")
    expect(page.locator(".nl-total")).to_have_count(0)
    search(page, "profit*")
    press(page, "Saved")
    page.get_by_label("Save this search as").fill("$a **b** $")
    press(page, re.compile("^Save$"))
    expect(page.locator(".st-key-pick-saved-0")).to_contain_text("$a **b** $")
    page.keyboard.press("Escape")
    search(page, "")
    press(page, "Saved")
    page.locator(".st-key-pick-saved-0 button").last.click()
    expect(page.get_by_role("textbox", name="Search")).to_have_value("profit*")


def test_merging_hiding_and_watching(page, project):
    first, second, third = project.entities()["name"][:3]
    press(page, "Merge")
    page.get_by_role("combobox", name="Other names").fill(second)
    page.get_by_role("option", name=second).first.click()
    page.get_by_text("Other names for it").click()
    press(page, "Merge them")
    assert project.entity_edits.choices.merged == {second: first}
    counts(page, project.select(Selection(entity=first)))
    press(page, "Hide")
    expect(page.locator(".st-key-picked-entity-0")).to_contain_text(third)

    press(page, "Watchlist", "tab")
    file = {"name": "w.csv", "mimeType": "text/csv", "buffer": b"<b>Fuel</b>,crude\n"}
    page.locator("input[type=file]").set_input_files(file)
    page.get_by_text("w.csv").wait_for()
    settle(page)
    press(page, "Add to the watchlist")
    page.locator("[class*=st-key-pick-watched] button").last.click()
    counts(page, project.search("crude"))
    expect(page.get_by_role("heading", name="<b>Fuel</b>")).to_be_visible()
