"""From the briefing to a story, its articles and its edits, and back."""

from playwright.sync_api import expect

from tests.browser.driver import browsing, serving, settle, visit

NAME = "**$A/$B** <img src=trap.png>"


def press(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()
    settle(page)


def test_a_story_can_be_read_renamed_and_merged(project):
    top, second = project.stories().head(2).to_dict("records")
    with serving(project.folder.parent) as (_, url), browsing(1280, 720) as page:
        page.goto(url)
        settle(page)
        page.get_by_label("Your notes").fill(NAME)
        page.get_by_label("Your notes").blur()
        settle(page)
        press(page, "Open the story", "link")
        expect(page.get_by_role("heading", name=top["name"])).to_be_visible()
        expect(page.get_by_text("First report")).to_be_visible()
        press(page, "Read it")
        expect(page.get_by_role("link", name="Its story")).to_be_visible()

        press(page, "Rename")
        page.get_by_role("textbox", name="Name").fill(NAME)
        press(page, "Save the name")
        expect(page.get_by_role("heading", name=NAME)).to_be_visible()
        press(page, "Merge")
        page.get_by_test_id("stMultiSelect").get_by_role("combobox").fill(second["name"])
        page.get_by_role("option", name=second["name"]).first.click()
        page.get_by_text("Stories to bring into this one").click()
        press(page, "Merge them")
        expect(page.get_by_text(f"{top['total'] + second['total']} articles ·")).to_be_visible()
        press(page, "Undo")
        expect(page.get_by_text(f"{top['total']} articles ·")).to_be_visible()

        press(page, "All stories")
        expect(page.locator(".nl-story-row").first).to_contain_text(NAME)
        page.go_back()
        expect(page.get_by_role("heading", name=NAME)).to_be_visible()
        visit(page, "Overview")
        expect(page.get_by_label("Your notes")).to_have_value(NAME)
        press(page, "Report")
        expect(page.get_by_text("It holds:")).to_be_visible()
        with page.expect_download() as download:
            page.get_by_role("button", name="Download the report").click()
        assert "&lt;img src=trap.png&gt;" in download.value.path().read_text(encoding="utf-8")
        assert page.locator("img[src*=trap]").count() == 0
