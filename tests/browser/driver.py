"""The app in a process of its own, and a Chromium tab on it."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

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
def browsing(width=1400, height=900, scheme="light"):
    """Yields a Playwright page."""
    with sync_playwright() as playwright:
        arguments = [*_QUIET, "--enable-unsafe-swiftshader"]  # WebGL without a graphics card
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=arguments)
        page = browser.new_page(viewport={"width": width, "height": height}, color_scheme=scheme)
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


def visit(page, title):
    page.locator(".st-key-menu").get_by_role("link", name=title).click()
    settle(page)


def choose(page, label, option):
    """Pick from a select box."""
    page.get_by_test_id("stSelectbox").filter(has_text=label).get_by_role("combobox").first.click()
    page.get_by_role("option", name=option).first.click()
    settle(page)


def map_points(page):
    """The place on the screen of each point of the map, by its row."""
    page.locator(".js-plotly-plot canvas").first.wait_for()
    return page.evaluate(
        """() => {
            const plot = document.querySelector('.st-key-map .js-plotly-plot');
            const box = plot.getBoundingClientRect(), {xaxis, yaxis} = plot._fullLayout;
            return plot._fullData.filter(trace => trace.customdata).flatMap(trace =>
                Array.from(trace.customdata, (row, i) => [
                    row,
                    box.x + xaxis._offset + xaxis.l2p(trace.x[i]),
                    box.y + yaxis._offset + yaxis.l2p(trace.y[i]),
                ]));
        }"""
    )


def click_point(page, x, y):
    """Plotly takes a click only on a point that it has seen hovered."""
    page.mouse.move(x - 1, y - 1)
    page.mouse.move(x, y)
    page.locator(".hovertext").first.wait_for()
    page.mouse.click(x, y)
    settle(page)


def lasso(page, corners):
    page.get_by_text("Lasso", exact=True).click()
    settle(page)
    page.wait_for_function(
        "document.querySelector('.js-plotly-plot')._fullLayout.dragmode == 'lasso'"
    )
    page.mouse.move(*corners[0])
    page.mouse.down()
    for corner in corners[1:]:
        page.mouse.move(*corner, steps=4)
    page.mouse.up()
    settle(page)
