import os

import pytest

from tests.browser.driver import CHROMIUM


@pytest.fixture(scope="session", autouse=True)
def _chromium():
    if CHROMIUM is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
