"""The page's examples, with the bundled model and the default options."""

from playwright.sync_api import expect

from tests.service.page.actions import press


def test_every_example_shows_an_absent_phrase(page):
    expect(page.locator(".example")).not_to_have_count(0)
    without_one = []
    for name in page.locator(".example").all_text_contents():
        press(page, name)
        if not page.locator("#absent .phrase").count():
            without_one.append(name)
    assert not without_one
