"""The app in a process of its own, and a Chromium tab on it."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pandas as pd
from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]

expect.set_options(timeout=60_000)


@contextmanager
def serving(home, command=(sys.executable, "-m", "newsloom")):
    """Yields the app's process and its address."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    environment = os.environ | {"NEWSLOOM_HOME": os.fspath(home)}
    server = subprocess.Popen([*command, "--no-browser", "--port", str(port)], env=environment)
    try:
        for _ in range(1200):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            assert server.poll() is None, "The app did not start."
            time.sleep(0.05)
        yield server, f"http://127.0.0.1:{port}"
    finally:
        server.kill()
        server.wait()


@contextmanager
def browsing(width=1400, height=900, scheme="light", has_touch=False):
    """Yields a Playwright page."""
    with sync_playwright() as playwright:
        arguments = [*_QUIET, "--enable-unsafe-swiftshader"]  # WebGL without a graphics card
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=arguments)
        size = {"width": width, "height": height}
        page = browser.new_page(viewport=size, color_scheme=scheme, has_touch=has_touch)
        page.set_default_timeout(60_000)
        yield page
        browser.close()


def settle(page):
    """Wait until the script has run, and check that it raised nothing."""
    page.wait_for_timeout(300)
    page.locator(
        "[data-testid=stMainBlockContainer] [data-testid=stElementContainer]:visible"
    ).first.wait_for()
    page.locator("[data-test-script-state=notRunning]").wait_for()
    expect(page.get_by_test_id("stSkeleton")).to_have_count(0)
    assert page.get_by_test_id("stException").count() == 0


def clipped(page):
    """The texts that are cut off or overprinted."""
    return page.evaluate(Path(__file__).with_name("clipping.js").read_text(encoding="utf-8"))


def visit(page, title):
    page.locator(".st-key-menu").get_by_role("link", name=title).click()
    settle(page)


def choose(page, label, option):
    """Pick from a select box."""
    box = page.get_by_test_id("stSelectbox").filter(has_text=label).get_by_role("combobox").first
    wanted = page.get_by_role("option", name=option).first
    for _ in range(10):  # A rerun or a scroll that is still under way closes the list.
        box.click()
        with suppress(PlaywrightTimeout):
            wanted.click(timeout=3000)
            break
        page.keyboard.press("Escape")
    else:
        raise AssertionError(f"{label} does not offer {option}.")
    settle(page)


def map_points(page):
    """The `row`, `x` and `y` on the screen of each lit point of the map, once it is at rest."""
    page.wait_for_function(
        """() => {
            const map = document.querySelector('.nl-map[data-lit]')?.live;
            return map && !map.resting && map.data === map.latest && map.parts.headlines;
        }"""
    )
    points = page.evaluate(
        """() => {
            const map = document.querySelector('.nl-map').live;
            const {x, y} = map.stage.getBoundingClientRect(), {lit, lefts, tops} = map.view;
            return lit.map(row => [row, x + lefts[row], y + tops[row]]);
        }"""
    )
    return pd.DataFrame(points, columns=["row", "x", "y"]).set_index("row")


def lasso(page, corners):
    page.keyboard.down("Shift")
    page.mouse.move(*corners[0])
    page.mouse.down()
    for corner in corners[1:]:
        page.mouse.move(*corner, steps=2)
    page.mouse.up()
    page.keyboard.up("Shift")
    settle(page)


def touch(page, *paths, pause=0.0):
    """Move a finger along each path at once, `pause` seconds after putting them down."""
    session, began = page.context.new_cdp_session(page), time.time()
    steps = [
        ("touchMove" if index else "touchStart", places)
        for index, places in enumerate(zip(*paths, strict=True))
    ]
    for index, (kind, places) in enumerate([*steps, ("touchEnd", [])]):
        fingers = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(places)]
        when = began + 0.02 * index + pause * (index > 0)
        event = {"type": kind, "touchPoints": fingers, "timestamp": when}
        session.send("Input.dispatchTouchEvent", event)
    settle(page)
