"""A real browser for the tests of pages. Import the fixture into a folder's conftest.py."""

import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")  # only one Playwright can run in a thread at a time
def browser():
    """The system's Chromium, or else the one from `playwright install chromium`."""
    with sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("chromium-browser")
        yield playwright.chromium.launch(executable_path=path)
