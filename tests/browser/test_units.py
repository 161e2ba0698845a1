"""The Units page in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.browser.driver import CHROMIUM, browsing, serving, settle

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not installed")


def click_first_unit(page):
    """Each of the page's three lists is drawn when it is ready, not always the first one first."""
    expect(page.get_by_test_id("data-grid-canvas")).to_have_count(3)
    page.get_by_test_id("stDataFrame").first.click(position={"x": 40, "y": 50})
    settle(page)


def test_from_an_article_to_its_units_and_down_to_a_feeder(trained):
    units, article = trained.answers().units, trained.ids[3]
    with serving(trained.folder.parent) as (_, url), browsing(1280, 720) as page:
        page.goto(f"{url}/units?article={article}&tab=An article's units")
        settle(page)
        first = units.switched_on(article).iloc[0]
        for _ in range(2):  # The same row opens again after Back.
            click_first_unit(page)
            expect(
                page.get_by_text(f"RBM 1 unit {first['unit']} · {first['name']}")
            ).to_be_visible()
            expect(page.get_by_test_id("stPlotlyChart")).to_be_in_viewport(ratio=1)
            page.go_back()
            settle(page)

        page.goto(f"{url}/units?layer=rbm-2&unit=0&tab=Connections")
        settle(page)
        click_first_unit(page)
        feeder = units.layer("rbm-2").feeders(0).iloc[0]
        expect(page.get_by_text(f"RBM 1 unit {feeder['unit']} · {feeder['name']}")).to_be_visible()

        page.goto(f"{url}/units?layer=code&low=1")
        expect(page.get_by_text(units.layer("code").end_name(0, low_end=True))).to_be_visible()
