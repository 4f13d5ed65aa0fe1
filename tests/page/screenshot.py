"""`python -m tests.page.screenshot` retakes the README's picture with the bundled model."""

from pathlib import Path

from tests.page.browser import chromium
from tests.servers import hyans_server

PICTURE = Path(__file__).resolve().parents[2] / "docs" / "try-it.png"


def main():
    with hyans_server() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1240, "height": 700}, device_scale_factor=1.5)
        page.goto(server.url)
        page.get_by_label("Include less likely phrases").check()
        page.get_by_role("button", name="Plain text").click()
        page.locator(".phrase").first.click()
        page.mouse.move(0, 0)
        page.screenshot(path=PICTURE, full_page=True)
    print(f"Wrote {PICTURE}")


if __name__ == "__main__":
    main()
