"""`python -m tests.service.page.screenshot` retakes the README's picture with the bundled model."""

from pathlib import Path

from tests.servers import hyans_server
from tests.service.page.browser import chromium

PICTURE = Path(__file__).resolve().parents[3] / "docs" / "try-it.png"
WIDTH = 1240


def main():
    with hyans_server() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": WIDTH, "height": 700}, device_scale_factor=1.5)
        page.goto(server.url)
        page.locator(".example").first.click()
        page.locator(".phrase").first.wait_for()
        absent = page.locator("#absent .phrase")  # These have the most need of explaining.
        (absent if absent.count() else page.locator(".phrase")).first.click()
        page.mouse.move(0, 0)
        # A window as tall as the page, or the explanation would float over the record.
        height = page.evaluate("document.documentElement.scrollHeight")
        page.set_viewport_size({"width": WIDTH, "height": height})
        page.screenshot(path=PICTURE)
    print(f"Wrote {PICTURE}")


if __name__ == "__main__":
    main()
