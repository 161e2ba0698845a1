"""Similar and Train keep their whole view through Back and a reload."""

import re

from playwright.sync_api import expect

from newsloom.training.job import Job
from tests.browser.driver import browsing, choose, serving, settle, visit


def test_the_address_holds_the_query_the_list_and_the_run_on_show(project, news):
    Job.create(project, project.settings("chang-zhang")).end("stopped")
    with serving(project.folder.parent) as (_, url), browsing(1280, 720) as page:

        def click(name):
            page.get_by_role("button", name=name).first.click()
            settle(page)

        page.goto(f"{url}/similar?project=news&run=1")
        listed, added = page.get_by_role("link", name="Its neighbours"), page.get_by_text("Also in")
        expect(listed).to_have_count(10)
        click("Add to the query")
        expect(added).to_have_count(1)
        page.get_by_role("textbox", name="Search").fill("said OR the")
        page.keyboard.press("Enter")
        expect(page.get_by_text(re.compile(r"1 to 50 of \d+ found"))).to_be_visible()
        expect(added).to_have_count(0)
        page.go_back()
        expect(added).to_have_count(1)

        page.get_by_text("Pasted text").click()
        page.get_by_role("textbox", name="Text").fill(news["text"][3])
        click("Find similar articles")
        click("Show more")
        choose(page, "Order", "Oldest first")
        visit(page, "Train")
        expect(page.get_by_text("Run 2 was stopped")).to_be_visible()
        choose(page, "Run to show", "Run 1")
        page.get_by_role("tab", name="Settings").click()
        settle(page)
        page.reload()
        expect(page.get_by_text("Run 1 was trained on")).to_be_visible()
        expect(page.get_by_role("tab", name="Settings")).to_have_attribute("aria-selected", "true")

        page.go_back()
        page.go_back()
        expect(page.get_by_text("Run 2 was stopped")).to_be_visible()
        page.go_back()
        expect(page.get_by_role("textbox", name="Text")).to_have_value(news["text"][3])
        expect(listed).to_have_count(25)
        facts = " ".join(page.locator(".nl-facts:has(.nl-score)").all_inner_texts())
        days = re.findall(r"\d{4}-\d\d-\d\d", facts)[-25:]
        assert len(days) == 25 and days == sorted(days)

        page.goto(f"{url}/similar?project=news&run=1&since=1990-01-01&until=1990-12-31")
        expect(page.get_by_text("No other article passes the filters")).to_be_visible()
