"""The class plan, followed in Chromium on a projector's screen."""

import re
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from newsloom import Project
from newsloom.lessons.material import SECTORS
from tests.browser.driver import CHROMIUM, browsing, choose, serving, settle, visit
from tests.lessons.industries import found

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not installed")

HOSTILE = "![x](nowhere.png) **$AAPL$** <img src=nowhere.png>"
# The lowest edge of anything on the page, and whether an equation is cut off.
FIT = """() => {
  const all = (selector) => [...document.querySelectorAll(`[data-testid=stMain] ${selector}`)];
  const ends = all("[data-testid=stElementContainer]").map((e) => e.getBoundingClientRect().bottom);
  const cut = all(".katex-display").some((e) => e.scrollWidth > e.clientWidth + 2);
  return [Math.max(...ends), cut || all(".katex-error").length > 0];
}"""


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    home = tmp_path_factory.mktemp("learn")
    with serving(home) as (_, url):
        yield home, url


def press(page, name, role="button"):
    page.get_by_test_id("stMain").get_by_role(role, name=name).first.click()
    settle(page)


def switch(page, name):
    page.get_by_test_id("stButtonGroup").get_by_text(name, exact=True).click()
    settle(page)
    fits(page)


def fits(page):
    bottom, cut = page.evaluate(FIT)
    assert bottom <= 720
    assert not cut


def says(page, words):
    expect(page.locator(".nl-lesson")).to_contain_text(words)
    fits(page)


def step_through(page, *titles):
    for title in titles:
        press(page, "Step")
        says(page, title)


def play(page):
    """To about update 60."""
    page.get_by_role("button", name="Play").click()
    expect(page.get_by_text(re.compile(r"words, at update ([5-9]\d|\d{3})$"))).to_have_count(1)
    press(page, "Pause")
    says(page, "Training")
    return [
        line.split(maxsplit=1)[1].split(", ") for line in page.locator(".nl-unit").all_inner_texts()
    ]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_class_plan_needs_no_project_no_scrolling_and_no_other_host(app, scheme):
    with browsing(1280, 720, scheme) as page:
        hosts = set()
        page.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
        page.goto(f"{app[1]}/learn")
        settle(page)
        says(page, "1 of 6")
        start = page.locator(".nl-units").inner_text()
        for name, stage in (("Wake-sleep", "Wake 2 of 4"), ("CD-1", "2 of 6")):  # the warm-up
            switch(page, name)
            step_through(page, stage)
        assert found(play(page)) == set(SECTORS)
        step_through(page, *(f"{stage} of 6" for stage in range(1, 7)))
        trained = page.locator(".nl-units").inner_text()
        assert trained != start
        page.go_back()
        says(page, "5 of 6")
        page.go_forward()
        page.reload()
        says(page, "6 of 6")
        expect(page.locator(".nl-units")).to_have_text(trained, use_inner_text=True)
        press(page, "Rewind")
        expect(page.locator(".nl-units")).to_have_text(start, use_inner_text=True)

        switch(page, "By hand")
        choose(page, "Gibbs steps", "20")
        says(page, "20,000 chains")

        switch(page, "Wake-sleep")
        assert found(play(page)) == set(SECTORS)
        step_through(
            page, *(f"{phase} {n} of 4" for phase in ("Wake", "Sleep") for n in (1, 2, 3, 4))
        )
        for phases in ("Wake only", "Sleep only"):
            press(page, "Rewind")
            choose(page, "Phases", phases)
            assert found(play(page)) != set(SECTORS)

        switch(page, "Dreams")
        page.locator(".nl-diagram [data-key='2']").click()
        page.wait_for_url("**lit=0-2*")
        settle(page)
        dreamt = page.locator(".nl-dream").inner_text()
        press(page, "Dream again")
        expect(page.locator(".nl-dream")).not_to_have_text(dreamt)
        fits(page)

        for name in ("Through the stack", "Replay the codes", "Code", "Replay the topics"):
            switch(page, name)
        says(page, "Random start")
        for name in (
            "Experiments",
            "Too few, too many units",
            "Counts or binary",
            "Reweighting",
            "A poor optimum",
        ):
            switch(page, name)
        switch(page, "A spare unit")
        switch(page, "A bag of words")
        says(page, "a cosine of 1.00")
    assert hosts <= {"127.0.0.1", None}


def test_a_link_reproduces_a_lesson(app):
    with browsing(1280, 720) as page:
        page.goto(f"{app[1]}/learn")
        settle(page)
        for label, option in (("Units", "10"), ("Inputs", "Counts"), ("Seed", "3")):
            choose(page, label, option)
        step_through(page, "2 of 6", "3 of 6", "4 of 6")
        seen = page.locator(".nl-diagram").inner_html()
        page.goto(page.url)
        says(page, "4 of 6")
        assert page.locator(".nl-diagram").inner_html() == seen


def test_a_project_is_taught_with_as_it_is_and_left_as_it_was(app, trained):
    home, url = app
    folder = shutil.copytree(trained.folder, home / "news")
    project = Project(folder)
    project.name_unit(5, HOSTILE)

    def stored():
        return {path: path.read_bytes() for path in (folder / "runs").rglob("*") if path.is_file()}

    before = stored()
    with browsing(1280, 720) as page:
        page.goto(f"{url}/learn?lesson_on=sample")
        settle(page)
        visit(page, "Units")
        choose(page, "Unit", "5 · ")
        press(page, "Dream with it", "link")
        expect(page.locator(".nl-diagram [data-key='5']")).to_contain_text("5 · ![x](nowhere.png)")
        page.wait_for_url("**lit=5*")
        assert page.get_by_test_id("stMain").locator("img").count() == 0
        choose(page, "Layer", "RBM 3")
        fits(page)
        for name in ("Through the stack", "Replay the codes", "Replay the topics", "CD-1"):
            switch(page, name)
        step_through(page, "2 of 6")
    assert stored() == before
    shutil.rmtree(folder)
