"""The API key, the limits and CORS, on the server's routes and on newly added ones."""

import pytest

from tests.servers import wait_until
from tests.service.api.calls import BATCH, RECORD, SINGLE, problem_of
from tests.service.api.rigged import rigged_server

ORIGIN = "https://deposit.example.org"
KEY = {"Authorization": "bearer sesame"}


@pytest.fixture(scope="module")
def guarded():
    settings = {"max_body_bytes": 10_000, "request_timeout_seconds": 3, "cors_origin": ORIGIN}
    with rigged_server(api_key="sesame", log_level="debug", **settings) as server:
        yield server


@pytest.mark.parametrize(("route", "body"), [(SINGLE, RECORD), (BATCH, {"records": [RECORD]})])
def test_sending_records_needs_the_key(guarded, route, body):
    client = guarded.client
    for wrong in (b"", b"sesame", b"Bearer sesam", b"Basic sesame", b"Bearer s\xe9same"):
        response = client.post(route, json=body, headers={"Authorization": wrong})
        assert problem_of(response) == (401, "unauthorized")
        assert response.headers["www-authenticate"] == "Bearer"
    assert client.post(route, content=b"{").status_code == 401
    assert client.post(route, json=body, headers=KEY).is_success
    operation = client.get("/openapi.json").json()["paths"][route]["post"]
    assert operation["security"] == [{"apiKey": []}]
    assert "sesame" not in guarded.log()


def test_annifs_routes_need_the_key(guarded):
    suggest, form = "/v1/projects/keyphrases/suggest", {"text": RECORD["title"]}
    assert problem_of(guarded.client.get("/v1/projects")) == (401, "unauthorized")
    assert problem_of(guarded.client.post(suggest, data=form)) == (401, "unauthorized")
    assert guarded.client.post(suggest, data=form, headers=KEY).is_success


def test_the_routes_without_user_data_stay_open(guarded):
    pages = ("/", "/static/icon.svg", "/docs", "/docs/assets/swagger-ui.css")
    for route in (*pages, "/health/live", "/health/ready", "/metrics"):
        assert guarded.client.get(route).is_success
    assert guarded.client.get("/info").json()["auth_required"] is True


def test_a_new_route_needs_the_key_and_may_take_a_form(guarded):
    client, form = guarded.client, {"text": "Grüße"}
    assert problem_of(client.get("/new/status/200")) == (401, "unauthorized")
    assert problem_of(client.post("/new/form", data=form)) == (401, "unauthorized")
    assert client.post("/new/form", data=form, headers=KEY).json() == 5


def test_a_new_route_has_the_body_limit_and_the_deadline(guarded):
    headers = KEY | {"Content-Type": "application/x-www-form-urlencoded"}
    response = guarded.client.post("/new/form", content=iter([b"x" * 4000] * 3), headers=headers)
    assert problem_of(response) == (413, "body_too_large")
    assert problem_of(guarded.client.get("/new/slow", headers=KEY)) == (504, "deadline_exceeded")


@pytest.mark.parametrize(
    ("status", "code"), [(400, "bad_request"), (409, "conflict"), (502, "bad_gateway")]
)
def test_an_http_error_keeps_its_status(guarded, status, code):
    assert problem_of(guarded.client.get(f"/new/status/{status}", headers=KEY)) == (status, code)


def test_the_frameworks_own_failures_are_problems_that_quote_nothing(guarded):
    invalid = guarded.client.get("/new/status/confidential", headers=KEY)
    bug = guarded.client.get("/new/bug", headers=KEY)
    assert problem_of(invalid) == (422, "invalid_request")
    assert problem_of(bug) == (500, "internal_error")
    wait_until(lambda: "KeyError" in guarded.log(), "the log entry")
    assert "confidential" not in invalid.text + bug.text + guarded.log()


def test_a_preflight_needs_no_key_and_passes_for_the_named_origin_only(guarded):
    def preflight(origin):
        headers = {
            "Origin": origin,
            "Access-Control-Request-Method": "POST",
            "Access-Control-Request-Headers": "authorization, content-type",
        }
        return guarded.client.options(SINGLE, headers=headers)

    allowed, other = preflight(ORIGIN), preflight("https://other.example.org")
    assert (allowed.status_code, allowed.headers["access-control-allow-origin"]) == (200, ORIGIN)
    assert "authorization" in allowed.headers["access-control-allow-headers"]
    assert "access-control-allow-origin" not in other.headers


def test_a_page_on_that_origin_can_read_results_and_failures(guarded):
    client, origin = guarded.client, {"Origin": ORIGIN}
    responses = [
        client.post(SINGLE, json=RECORD, headers=origin | KEY),
        client.post(SINGLE, json=RECORD, headers=origin),
        client.get("/nowhere", headers=origin),
        client.get("/new/bug", headers=origin | KEY),
    ]
    assert [response.status_code for response in responses] == [200, 401, 404, 500]
    for response in responses:
        assert response.headers["access-control-allow-origin"] == ORIGIN
        assert "Retry-After" in response.headers["access-control-expose-headers"]


def test_no_origin_is_allowed_by_default(client):
    response = client.post(SINGLE, json=RECORD, headers={"Origin": ORIGIN})
    assert "access-control-allow-origin" not in response.headers
