"""Check an installed command from an empty folder: `python -m tests.browser.installed PATH`."""

import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from playwright.sync_api import expect

from pages.parts.navigation import PAGES
from tests.browser.driver import browsing, serving, visit


def check(command):
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        chdir(folder),
        serving(Path(folder, "home"), [command]) as (_, url),
        browsing() as page,
    ):
        page.goto(url)
        page.get_by_role("button", name="Train on the sample").click()
        expect(page.get_by_text("Run 1 was trained on")).to_be_visible(timeout=600_000)
        for name in PAGES:
            visit(page, name.title())
        expect(page.get_by_role("button", name="Deploy")).to_have_count(0)  # Our config was read.
    print("The installed app trained the sample and opened every page.")


if __name__ == "__main__":
    check(Path(sys.argv[1]).absolute())
