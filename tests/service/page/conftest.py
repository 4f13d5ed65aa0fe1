import pytest
from playwright.sync_api import expect

from tests.servers import hyans_server
from tests.service.page.actions import KEY
from tests.service.page.browser import chromium

expect.set_options(timeout=30_000)  # Milliseconds: a busy machine must not fail a test.


@pytest.fixture(scope="package")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def server(browser):
    with hyans_server() as server:
        yield server


@pytest.fixture(scope="package")
def strict_server(browser):
    """A server that needs a key, reads one window, and refuses a long record."""
    with hyans_server(api_key=KEY, max_windows=1, max_record_chars=20_000) as server:
        yield server


@pytest.fixture
def visit(browser):
    """Opens a URL in a fresh window. A script error or a breach of the CSP fails the test."""
    contexts, faults = [], []

    def visit(url, **device):
        contexts.append(browser.new_context(reduced_motion="reduce", **device))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.goto(url)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(visit, server):
    return visit(server.url, permissions=["clipboard-read", "clipboard-write"])


@pytest.fixture
def strict_page(visit, strict_server):
    page = visit(strict_server.url)
    page.get_by_label("API key").fill(KEY)
    return page
