"""How the try-it page and the reference are served."""

import re

import pytest

from tests.service.api.calls import problem_of


@pytest.mark.parametrize("page", ["/", "/docs"])
def test_a_page_needs_only_this_server(client, page):
    html = client.get(page).text
    links = re.findall(r'<(?:script|link)[^>]* (?:src|href)="(?!data:)([^"]+)"', html)
    assert links
    assert not any("//" in link for link in links)
    assert all(client.get(link).is_success for link in links)


def test_the_try_it_page_runs_only_its_own_files(client):
    policy = client.get("/").headers["content-security-policy"]
    assert "default-src 'none'; script-src 'self';" in policy
    assert "unsafe" not in policy
    for name in ("none.js", "..%2Fsettings.py", "%00"):
        assert problem_of(client.get(f"/static/{name}")) == (404, "not_found")
