import pytest
from playwright.sync_api import expect

from tests.servers import hyans_server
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
