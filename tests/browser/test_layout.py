"""Nothing is cut off or overprinted, and what a click opens is in view."""

import pytest
from playwright.sync_api import expect

from pages.parts.navigation import PAGES
from tests.browser.driver import browsing, clipped, map_points, serving, settle

LONG = "Results, forecasts and warnings of airlines"
MORE = ("polarity?tab=Over time", "articles?tab=Imports", "learn?lesson=stack", "stories?story=1")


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
