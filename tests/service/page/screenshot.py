"""`python -m tests.service.page.screenshot` retakes the README's picture with the bundled model."""

from pathlib import Path

from tests.servers import hyans_server
from tests.service.page.browser import chromium

PICTURE = Path(__file__).resolve().parents[3] / "docs" / "try-it.png"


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
