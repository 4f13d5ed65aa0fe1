"""What an operator sees: /info, the API key, the log, the metrics and the pages."""

import re

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.servers import hyans_server, wait_until
from tests.service.api.calls import BATCH, JSON, RECORD, SINGLE, fresh, problem_of


def test_info_lists_the_defaults_and_the_limits(client):
    info = client.get("/info").json()
    assert (info["device"], info["auth_required"]) == ("cpu", False)
    assert (info["defaults"]["max_present"], info["defaults"]["max_absent"]) == (10, 5)
    assert 1 <= info["defaults"]["beam_width"] <= 120
    assert info["limits"] == {
        "max_body_bytes": 8 * 2**20,
        "max_batch_records": 256,
        "max_record_chars": 1_000_000,
        "max_windows": 16,
        "request_timeout_seconds": 30,
        "max_work_in_flight": 15_000,
        "max_bytes_in_flight": 32 * 2**20,
    }


def test_a_key_guards_the_two_post_routes_only():
    with hyans_server(api_key="sesame", log_level="debug") as server:
        client = server.client
        for route, body in ((SINGLE, RECORD), (BATCH, {"records": [RECORD]})):
            for wrong in (b"", b"sesame", b"Bearer sesam", b"Basic sesame", b"Bearer s\xe9same"):
                response = client.post(route, json=body, headers={"Authorization": wrong})
                assert problem_of(response) == (401, "unauthorized")
                assert response.headers["www-authenticate"] == "Bearer"
            assert client.post(route, content=b"{").status_code == 401
            assert client.post(
                route, json=body, headers={"Authorization": "bearer sesame"}
            ).is_success
        for route in ("/", "/docs", "/health/live", "/health/ready", "/metrics"):
            assert client.get(route).is_success
        assert client.get("/info").json()["auth_required"] is True
        assert client.get("/openapi.json").json()["paths"][SINGLE]["post"]["security"] == [
            {"apiKey": []}
        ]
        assert "sesame" not in server.log()


def test_probes_may_use_head(client):
    response = client.head("/health/live")
    assert (response.status_code, response.content) == (200, b"")


def test_a_request_is_logged_under_its_id_without_its_text(server):
    record = {"id": "unspeakable", "title": "Unspeakable graphs"}
    server.client.post("/unspeakable?q=unspeakable", json=record)
    server.client.post(SINGLE, json=record | {"unspeakable": 1})
    response = server.client.post(SINGLE, json=record, headers={"X-Request-ID": "job-7/2"})
    assert response.headers["x-request-id"] == "job-7/2"
    wait_until(lambda: "job-7/2" in server.log(), "the log entry")
    expected = {"request_id": "job-7/2", "route": SINGLE, "status": 200, "cache": "miss"}
    assert expected.items() <= server.log_entries()[-1].items()
    assert "unspeakable" not in server.log().lower() + server.client.get("/metrics").text


@pytest.mark.parametrize("sent", [b"", b'a"b', b"<b>", b"a b", b"\xe9", b"x" * 129])
def test_an_unsound_request_id_is_replaced(client, sent):
    echoed = client.get("/nowhere", headers={"X-Request-ID": sent}).headers["x-request-id"]
    assert re.fullmatch("[0-9a-f]{32}", echoed)


def test_metrics_count_what_happened(server):
    rises = [
        ("hyans_requests_total", {"route": BATCH, "status": "200"}, 2),
        ("hyans_request_seconds_count", {"route": SINGLE}, 1),
        ("hyans_rejections_total", {"reason": "invalid_json"}, 1),
        ("hyans_records_total", {"status": "ok"}, 4),
        ("hyans_records_total", {"status": "error"}, 2),
        ("hyans_warnings_total", {"code": "title_only"}, 4),
        ("hyans_cache_lookups_total", {"outcome": "miss"}, 2),
        ("hyans_cache_lookups_total", {"outcome": "hit"}, 2),
        ("hyans_batch_size_sum", {}, 2),
        ("hyans_compute_seconds_count", {}, 1),
        ("hyans_queue_seconds_count", {}, 2),
        ("hyans_phrases_per_record_count", {"kind": "absent"}, 2),
    ]
    expected = [server.metric(name, **labels) + rise for name, labels, rise in rises]
    batch = {"records": [fresh(), fresh(), 7]}
    server.client.post(BATCH, json=batch)
    server.client.post(BATCH, json=batch)
    server.client.post(SINGLE, content=b"{", headers=JSON)
    assert [server.metric(name, **labels) for name, labels, _ in rises] == expected


def test_every_metric_is_ours_and_the_model_is_named(server):
    families = text_string_to_metric_families(server.client.get("/metrics").text)
    assert all(family.name.startswith("hyans_") for family in families)
    assert server.metric("hyans_model_info", model=server.client.get("/info").json()["model"]) == 1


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
