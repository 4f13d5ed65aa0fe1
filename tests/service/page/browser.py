"""The system's Chromium, headless."""

from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.needs import needs_program


@contextmanager
def chromium():
    program = needs_program("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        try:
            yield browser
        finally:
            browser.close()
