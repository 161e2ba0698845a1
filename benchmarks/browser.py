"""The page actions that `scale` times, in Chromium.

A time runs on the browser's own clock, from the click or key to the first frame after which the
page has nothing more to do.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from playwright.sync_api import Page
from playwright.sync_api import TimeoutError as PlaywrightTimeout

from benchmarks.actions import QUERY
from benchmarks.measuring import cell, peak_memory, timed
from pages.parts.navigation import PAGES
from tests.browser import driver

# Follows every frame. A page is at rest once it has been busy, and then quiet for a while.
_WATCH = """{
    const find = selector => document.querySelector(selector);
    const watch = window.watch = {began: 0, ended: 0, busy: true};
    const running = () => !find("[data-test-script-state=notRunning]");
    const begin = event => Object.assign(watch, {began: event.timeStamp, ended: 0, shown: 0});
    for (const kind of ["pointerup", "keydown"]) addEventListener(kind, begin, {capture: true});
    new MutationObserver(() => { watch.busy ||= running(); })
        .observe(document, {subtree: true, attributeFilter: ["data-test-script-state"]});
    const look = () => {
        if (watch.busy) watch.ended = performance.now();
        watch.busy = Boolean(running() || find("[data-testid=stSkeleton], .nl-map:not([data-lit])")
            || !find("[data-testid=stMainBlockContainer] [data-testid=stElementContainer]"));
        if (watch.leaving && !watch.leaving.isConnected) watch.shown ||= performance.now();
        watch.resting = !watch.busy && watch.ended && performance.now() - watch.ended > 700;
        requestAnimationFrame(look);
    };
    requestAnimationFrame(look);
}"""
_OPENED_WITH_LABELS = ("map", "polarity", "evaluate")


class _Visitor:
    def __init__(self, page: Page, url: str) -> None:
        self.page, self.url = page, url
        page.add_init_script(_WATCH)

    def _rest(self) -> float:
        self.page.wait_for_function("watch.ended > watch.began && watch.resting")
        if (errors := self.page.get_by_test_id("stException")).count():
            raise RuntimeError(errors.first.inner_text())
        return float(self.page.evaluate("(watch.ended - watch.began) / 1000"))

    def start(self) -> float:
        self.page.goto(self.url)
        return self._rest()

    def open(self, name: str) -> float:
        self.page.locator(".st-key-menu").get_by_role("link", name=name.title()).click()
        return self._rest()

    def click(self, name: str, place: int = 0) -> float:
        """A button or a link."""
        button, link = (self.page.get_by_role(role, name=name) for role in ("button", "link"))
        button.or_(link).nth(place).click()
        return self._rest()

    def point(self) -> float:
        self.page.wait_for_selector(".nl-map[data-lit]")
        x, y = self.page.evaluate(
            """() => {
                const map = document.querySelector(".nl-map").live, {lit, lefts, tops} = map.view;
                const {x, y} = map.stage.getBoundingClientRect(), row = lit[lit.length >> 1];
                return [x + lefts[row], y + tops[row]];
            }"""
        )
        self.page.mouse.click(x, y)
        return self._rest()

    def search(self) -> float:
        self.page.get_by_role("textbox", name="Search").fill(QUERY)
        self.page.keyboard.press("Enter")
        return self._rest()

    def label(self) -> float:
        """Until the next article shows. The guesses are refitted behind it."""
        self.page.locator(".nl-facts").first.evaluate("facts => { watch.leaving = facts; }")
        self.page.get_by_role("button", name="Negative").first.click()
        self.page.wait_for_function("watch.shown")
        seconds = float(self.page.evaluate("(watch.shown - watch.began) / 1000"))
        with suppress(PlaywrightTimeout):  # The refit would slow the next action.
            self._rest()
        return seconds

    def report(self) -> float:
        def download() -> None:
            with self.page.expect_download() as saved:
                self.page.get_by_role("button", name="Download the report").click()
            saved.value.path()

        self.start()
        self.page.get_by_role("button", name="Report").first.click()
        self.page.get_by_role("button", name="Download the report").hover()
        return timed(download)[0]

    def actions(self, labelled: bool) -> Iterator[tuple[str, Callable[[], float]]]:
        within: dict[str, dict[str, Callable[[], float]]] = {
            "stories": {
                "Open a story": partial(self.click, "Open the story"),
                "Read an article": partial(self.click, "Read it", 1),
                "Back to all stories": partial(self.click, "All stories"),
            },
            "map": {"Click a point": self.point},
            "similar": {"Another article's neighbours": partial(self.click, "Its neighbours")},
            "polarity": {"Give a label": self.label},
            "learn": {"Step a lesson": partial(self.click, "Step")},
        }
        yield "Open Overview, with the app just started", self.start
        # Entities is last, since the name that is chosen there follows one to other pages.
        rest = [name for name in PAGES if name not in ("overview", "entities")]
        for name in _OPENED_WITH_LABELS if labelled else [*rest, "entities"]:
            yield f"Open {name.title()}", partial(self.open, name)
            yield from within.get(name, {}).items()
        if not labelled:
            yield "Open an entity", partial(self.click, "Choose", 1)
            yield "Search", self.search
            yield "Download the report", self.report


def _in_time(action: Callable[[], float]) -> float:
    try:
        return action()
    except PlaywrightTimeout as error:
        raise TimeoutError from error


def page_actions(folder: Path, labelled: bool, patience: float) -> Iterator[tuple[str, str]]:
    """Each action's first time, in turn, in one visit."""
    with (
        driver.serving(folder.parent) as (app, url),
        peak_memory(app.pid) as peak,
        driver.browsing(1280, 720) as page,
    ):
        page.set_default_timeout(1000 * patience)
        for name, action in _Visitor(page, url).actions(labelled):
            yield name, cell(partial(_in_time, action), patience)
    yield "The app's peak memory (GB)", f"{peak.result():.2f}"
