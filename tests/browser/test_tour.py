"""An analyst's whole morning in Chromium, with hostile text wherever text can go."""

import csv
import re

from playwright.sync_api import expect

from newsloom import Project
from pages.parts.navigation import PAGES
from tests.browser.driver import (
    browsing,
    choose,
    lasso,
    map_points,
    serving,
    settle,
    visit,
)

# The addresses are relative, so that a slip would be seen without any other host being asked.
HOSTILE = "=![x](trap.png) <img src=trap.png> **$A/$B** 3~5% or 7~9% ../x"


def click(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()
    settle(page)


def test_a_new_user_trains_the_sample_through_a_reload_and_stops_a_second_run(tmp_path):
    with serving(tmp_path) as (_, url), browsing() as page:
        page.goto(url)
        page.get_by_role("button", name="Train on the sample").click()
        expect(page.get_by_role("button", name="Stop")).to_be_visible()
        page.reload()
        expect(page.get_by_role("link", name="Read the units")).to_be_visible(timeout=240_000)
        expect(page.locator(".js-plotly-plot")).to_have_count(6)
        expect(page.get_by_text("This sample is synthetic")).to_be_visible()

        page.get_by_role("button", name="Advanced").click()
        page.get_by_role("spinbutton", name="Epochs").fill("100000")
        page.keyboard.press("Enter")
        page.keyboard.press("Escape")
        click(page, re.compile(r"Train$"))
        expect(page.get_by_text(re.compile("Run 2 · Training RBM 1.* left"))).to_be_visible()
        visit(page, "Similar")
        expect(page.get_by_role("link", name="Its neighbours")).to_have_count(10)
        visit(page, "Train")
        click(page, "Stop")
        expect(page.get_by_text("Run 2 was stopped")).to_be_visible()
        expect(page.get_by_role("button", name="Start it again")).to_be_visible()


def test_a_full_tour_keeps_text_as_text_and_asks_no_other_host(project, news):
    project.rename(HOSTILE)
    hostile = news[:20].assign(
        id=HOSTILE + news["id"], title=HOSTILE.replace("<img", "<x"), label=HOSTILE
    )
    hostile[HOSTILE] = HOSTILE
    project.add(
        hostile, text_column="text", title_column="title", label_column="label", id_column="id"
    )
    article = project.ids[-1]
    with serving(project.folder.parent) as (_, url), browsing() as page:
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        page.on("websocket", lambda socket: asked.append(socket.url))

        page.goto(f"{url}/units?layer=topics&unit=3")  # a cold deep link
        settle(page)
        expect(page.get_by_text(f"Topic 3 · {project.units()['name'][3]}")).to_be_visible()
        click(page, "Name it")
        page.get_by_role("textbox", name="Name").fill(HOSTILE[:55])
        click(page, "Save")
        page.keyboard.press("Escape")
        expect(page.get_by_text(f"Topic 3 · {HOSTILE[:55]}")).to_be_visible()
        for tab in ("Articles", "Connections", "Over time", "All units", "An article's units"):
            click(page, tab, "tab")

        visit(page, "Map")
        points = map_points(page)
        page.mouse.move(*points.loc[len(project.ids) - 1])
        expect(page.get_by_role("tooltip")).to_be_visible()
        left, right = points["x"].min() - 5, points["x"].median()
        low, high = points["y"].min() - 5, points["y"].max() + 5
        lasso(page, [(left, high), (right, high), (right, low), (left, low)])
        expect(page).to_have_url(re.compile("lasso="))
        heading = page.locator(".st-key-beside").get_by_text(re.compile(r"^\d+ articles$"))
        settle(page)
        selected = int(heading.inner_text().split()[0])
        assert 200 < selected < 320
        for colouring in ("Topic", "Column: =", "A unit"):
            choose(page, "Colour by", colouring)
            expect(heading).to_have_text(f"{selected} articles")
        page.locator("[class*=st-key-download-selection]").get_by_role("button").first.click()
        with page.expect_download() as download:
            page.get_by_role("button", name="CSV").click()
        with download.value.path().open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.reader(file))
        assert len(rows) == selected + 1 and f"'{HOSTILE}" in rows[0]
        page.keyboard.press("Escape")

        visit(page, "Similar")
        expect(page.get_by_text(f"Looking among {selected} of")).to_be_visible()
        click(page, "Drop the lasso")
        page.get_by_role("textbox", name="Search").fill(article)
        page.keyboard.press("Enter")
        expect(page).to_have_url(re.compile("article=[^&]*trap"))
        expect(page.locator(".nl-label", has_text=HOSTILE).first).to_be_visible()
        page.reload()
        best = project.similar(article)["id"]
        expect(page.get_by_role("link", name="Its neighbours")).to_have_count(10)
        expect(
            page.locator(".nl-facts", has=page.locator(".nl-score")).filter(has_text=best[0]).first
        ).to_be_visible()

        visit(page, "Polarity")
        click(page, "Negative")
        expect(page.get_by_text("Your labels (1)")).to_be_visible()
        assert Project(project.folder).article_table.labelling.log["label"].tolist() == ["negative"]
        click(page, "Undo")
        expect(page.get_by_text("Your labels")).to_have_count(0)
        for tab in ("Guesses", "Leaning", "Over time"):
            click(page, tab, "tab")

        for name in PAGES:
            visit(page, name.title())
            assert page.locator("img[src*=trap]").count() == 0
            assert page.get_by_role("alert").filter(has_text="damaged").count() == 0
        visit(page, "Overview")
        expect(page.get_by_role("heading", name=HOSTILE)).to_be_visible()

    own = re.compile(rf"(blob:)?(http|ws)://{url.removeprefix('http://')}/|data:")
    assert [each for each in asked if not own.match(each) or each.endswith("trap.png")] == []
