"""The map's speed as a user sees it, in Chromium, on projects that are already trained.

Each time runs on the browser's own clock, from the release of the mouse button to the first frame
that shows the result.
"""

import argparse
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Page

from benchmarks import output
from tests.browser import driver

_CLICKS = 7
_LOOKING = 500  # milliseconds before each click
_POINTS = "document.querySelector('.nl-map')?.dataset.lit"
_ARTICLE = "document.querySelector('[class*=st-key-article] .nl-text')?.textContent"
# Resolves to the seconds from the next release of the button until a new `value` has been painted.
_WATCH = """value => { window.timed = new Promise(resolve => {
    const before = eval(value);
    addEventListener("pointerup", event => {
        const look = () => eval(value) && eval(value) !== before
            ? setTimeout(() => resolve((performance.now() - event.timeStamp) / 1000))
            : requestAnimationFrame(look);
        requestAnimationFrame(look);
    }, {once: true, capture: true});
}) }"""


def _seconds(page: Page, click: Callable[[], None], value: str) -> float:
    page.wait_for_timeout(_LOOKING)
    page.evaluate(_WATCH, value)
    click()
    seconds = float(page.evaluate("window.timed"))
    driver.settle(page)
    return seconds


def _open_map(page: Page, url: str) -> float:
    page.goto(f"{url}/train")
    driver.settle(page)
    return _seconds(page, page.locator(".st-key-menu a", has_text="Map").click, _POINTS)


def _measure(folder: Path) -> None:
    with TemporaryDirectory() as home:
        shutil.copytree(folder, Path(home, "project"))
        with driver.serving(home) as (_, url):
            with driver.browsing(1280, 720) as page:
                started = _open_map(page, url)
            with driver.browsing(1280, 720) as page:
                first = _open_map(page, url)
                points = driver.map_points(page)
                clicks = [
                    _seconds(page, partial(page.mouse.click, x, y), _ARTICLE)
                    for x, y in points.sample(_CLICKS, random_state=0).to_numpy()
                ]
                hiding = _seconds(page, page.locator(".nl-legend button").first.click, _POINTS)
    times = (started, first, median(clicks), max(clicks), hiding)
    output.row(folder.name, f"{len(points):,}", *(f"{seconds:.2f}" for seconds in times))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", type=Path, nargs="+", metavar="PROJECT_FOLDER")
    folders = parser.parse_args().projects
    output.table(
        "The map in Chromium: seconds",
        *("Project", "Points", "First drawing, app just started", "First drawing, new browser"),
        *(f"A click, median of {_CLICKS}", "The slowest click", "Hiding a class"),
    )
    for folder in folders:
        _measure(folder)


if __name__ == "__main__":
    main()
