"""The Evaluate page and the report in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.browser.driver import CHROMIUM, browsing, serving, settle

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not installed")

MARKUP = "</script><img src=nowhere.png> **$AAPL$**"


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    settle(page)


def test_from_the_verdict_to_a_suggested_number_of_topics(project):
    with serving(project.folder.parent) as (_, url), browsing() as page:
        page.goto(f"{url}/evaluate")
        settle(page)
        expect(page.get_by_text(project.evaluate().verdict())).to_be_visible()
        expect(page.get_by_test_id("stPlotlyChart")).to_have_count(2)
        for name, words in (
            ("Topics against labels", "Do the topics follow the labels?"),
            ("Without labels", "Neighbours kept by the map"),
            ("Compare runs", "There is only one run."),
            ("How many topics?", "Does each topic return?"),
        ):
            open_tab(page, name)
            expect(page.get_by_text(words)).to_be_visible()
        page.get_by_role("button", name="Try several numbers").click()
        link = page.get_by_role("link", name="Suggested")
        suggested = link.inner_text().split()[-2]
        link.click()
        expect(page.get_by_role("spinbutton", name="Topics")).to_have_value(suggested)

        project.read_again(1, label_column="")
        page.goto(f"{url}/evaluate")
        settle(page)
        expect(page.get_by_text("There is no telling yet")).to_be_visible()
        expect(page.get_by_text("Topic diversity")).to_be_visible()


def test_the_report_draws_offline_and_keeps_text_as_text(project, tmp_path):
    project.rename(MARKUP)
    project.name_unit(0, MARKUP)
    project.report(report := tmp_path / "report.html")
    with browsing() as page:
        asked, errors, faults = [], [], ("error", "trace")  # Plotly warns by a trace.
        page.on("request", lambda request: asked.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda line: line.type in faults and errors.append(line.text))
        page.goto(report.as_uri())
        figures = page.locator("script.figure").count()
        expect(page.locator(".js-plotly-plot")).to_have_count(figures)
        expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
        expect(page.locator(".legendtext", has_text="</script><img").first).to_be_visible()
        assert figures >= 8
        assert (asked, errors, page.locator("img").count()) == ([report.as_uri()], [], 0)
