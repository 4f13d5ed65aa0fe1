"""A deposit form on another origin calls the API, as far as `--cors-origin` lets the browser."""

from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from tests.servers import hyans_server
from tests.service.page.actions import ABSTRACT, KEY, TITLE

# The key and the JSON body each make the browser ask first, with a preflight request.
POST_RECORD = """async ({ url, key, record }) => {
  const headers = { "Content-Type": "application/json", Authorization: `Bearer ${key}` };
  try {
    const response = await fetch(url, { method: "POST", headers, body: JSON.stringify(record) });
    return { body: await response.json(), requestId: response.headers.get("X-Request-ID") };
  } catch {
    return "blocked";
  }
}"""


class DepositForm(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(b"<!doctype html><title>Deposit</title>")


@contextmanager
def repository_site():
    """The origin of a web site on a loopback port of its own."""
    with ThreadingHTTPServer(("127.0.0.1", 0), DepositForm) as site:
        Thread(target=site.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{site.server_port}"
        finally:
            site.shutdown()


@pytest.fixture(scope="module")
def origin():
    with repository_site() as origin:
        yield origin


@pytest.fixture(scope="module")
def open_server(browser, origin):
    flags = ["--cors-origin", origin, "--cors-origin", "https://deposit.example.org"]
    with hyans_server(*flags, api_key=KEY) as server:
        yield server


def post(form, server, key=KEY, **record):
    arguments = {"url": f"{server.url}/keyphrases", "key": key, "record": record}
    return form.evaluate(POST_RECORD, arguments)


def test_a_form_on_a_named_origin_reads_results_and_their_headers(visit, origin, open_server):
    answer = post(visit(origin), open_server, title=TITLE, abstract=ABSTRACT)
    assert answer["body"]["keyphrases"] and answer["requestId"]


def test_a_form_on_a_named_origin_reads_problems_too(visit, origin, open_server):
    form = visit(origin)
    assert post(form, open_server, key="wrong", title=TITLE)["body"]["code"] == "unauthorized"
    assert post(form, open_server, title="<p></p>")["body"]["code"] == "no_text"


def test_a_form_on_any_other_origin_is_blocked(visit, open_server):
    with repository_site() as other_origin:
        assert post(visit(other_origin), open_server, title=TITLE) == "blocked"


def test_without_the_flag_every_other_origin_is_blocked(visit, origin, server):
    assert post(visit(origin), server, title=TITLE) == "blocked"
