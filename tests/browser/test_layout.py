"""Nothing is cut off or overprinted, and what a click opens is in view."""

import pytest
from playwright.sync_api import expect

from pages.parts.navigation import PAGES
from tests.browser.driver import browsing, clipped, map_points, serving, settle

LONG = "Results, forecasts and warnings of airlines"
MORE = (
    "polarity?tab=Over time",
    "articles?tab=Imports",
    "learn?lesson=stack",
    "learn?lesson=dreams",
    "stories?story=1",
    "similar?q=profit",
)


@pytest.mark.parametrize("size", [(1280, 720), (390, 844)])
def test_no_page_cuts_or_overprints_its_text(project, size):
    project.answers().units.layer("topics").rename(0, LONG)
    with serving(project.folder.parent) as (_, url), browsing(*size) as page:
        for view in (*PAGES, *MORE):
            page.goto(f"{url}/{view.removeprefix('overview')}")
            settle(page)
            if view == "map":
                map_points(page)
            settle(page)
            assert clipped(page) == [], view

        page.get_by_test_id("stMainBlockContainer").evaluate(
            """main => main.insertAdjacentHTML("afterbegin", `
                <p style="width: 20px; overflow: hidden">Overlong</p>
                <p style="margin: 0">One</p><p style="margin-top: -1.5em">Two</p>`)"""
        )
        assert clipped(page) == ["cut: Overlong", "overprinted: One / Two"]


def test_a_pages_main_answer_is_above_the_fold(trained):
    with serving(trained.folder.parent) as (_, url), browsing(1280, 720) as page:
        page.goto(f"{url}/train")
        expect(page.locator(".js-plotly-plot")).to_have_count(6)
        expect(page.locator(".js-plotly-plot").last).to_be_in_viewport(ratio=0.99)

        page.set_viewport_size({"width": 390, "height": 844})
        page.goto(f"{url}/similar?q=profit")
        expect(page.locator(".nl-facts:has(.nl-score)").first).to_be_in_viewport(ratio=0.99)
        page.goto(f"{url}/learn")
        expect(page.locator(".nl-diagram svg")).to_be_in_viewport(ratio=0.8)
        page.wait_for_function("document.querySelector('.nl-diagram svg').getScreenCTM().a > 0.95")


def test_a_long_cell_of_the_preview_wraps_and_opens(tmp_path):
    long = "<b>Acme</b> said that its profit rose. " * 20 + "The end."
    rows = "title,text\n" + "".join(f"{LONG} {number},{long}\n" for number in range(3))
    with serving(tmp_path) as (_, url), browsing(390, 844) as page:
        page.goto(f"{url}/articles?tab=Add")
        settle(page)
        file = {"name": "news.csv", "mimeType": "text/csv", "buffer": rows.encode()}
        page.locator("input[type=file]").first.set_input_files(file)
        cell = page.locator("td[data-column=text]").first
        expect(cell).not_to_contain_text("The end.", use_inner_text=True)
        cell.locator("summary").click()
        expect(cell).to_contain_text("its profit rose. The end.", use_inner_text=True)
        settle(page)
        assert clipped(page) == []


def test_a_download_says_that_it_is_being_prepared(trained):
    with serving(trained.folder.parent) as (_, url), browsing() as page:
        page.goto(url)
        page.get_by_role("button", name="Report").click()
        button = page.get_by_role("button", name="Download the report")
        settle(page)
        button.evaluate(
            """button => {
                window.said = [];
                const note = () => said.push(getComputedStyle(document.body, "::after").content);
                new MutationObserver(note).observe(button, {attributeFilter: ["disabled"]});
            }"""
        )
        with page.expect_download():
            button.click()
        expect(button).to_be_enabled()
        assert page.evaluate("said") == ['"Preparing the download…"', "none"]


@pytest.mark.parametrize("size", [(1280, 500), (390, 844)])
def test_an_article_chosen_at_the_foot_of_a_list_opens_in_view(trained, size):
    with serving(trained.folder.parent) as (_, url), browsing(*size) as page:
        for view in ("articles", "polarity?tab=Guesses", "stories?story=1&told=all"):
            page.goto(f"{url}/{view}")
            settle(page)
            page.locator("[class*=st-key-pick-] button").last.click()
            opened = page.locator("[class*=st-key-article-]")
            expect(opened.locator(".nl-facts").first).to_be_in_viewport()
            page.go_back()
            expect(opened).to_have_count(0)


def test_a_link_to_the_same_page_and_a_lists_next_part_start_at_the_top(trained):
    with serving(trained.folder.parent) as (_, url), browsing(1280, 500) as page:
        page.goto(f"{url}/similar")
        settle(page)
        page.get_by_role("link", name="Its neighbours").last.click()
        settle(page)
        expect(page.get_by_role("heading", name="Similar")).to_be_in_viewport()

        page.get_by_role("link", name="Stories").click()
        settle(page)
        page.get_by_test_id("stPagination").get_by_text("2", exact=True).click()
        first = page.locator(".nl-story-row").first
        expect(first.locator("> span").first).to_have_text("41")
        expect(first).to_be_in_viewport()
