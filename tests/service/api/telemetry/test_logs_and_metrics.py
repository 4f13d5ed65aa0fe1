"""What an operator sees in the log and the metrics."""

import os
import re
import subprocess

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from service.api.telemetry.log_writer import MOST_WAITING_LINES, LogWriter
from service.api.telemetry.metrics import REGISTRY
from tests.servers import HYANS, environment, free_port, wait_until
from tests.service.api.calls import BATCH, JSON, SINGLE, fresh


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


def test_a_path_is_counted_under_its_template(rigged):
    for path in ("/new/status/418", "/new/status/402", "/new/nowhere", "/static/icon.svg"):
        rigged.client.get(path)
    assert rigged.metric("hyans_requests_total", route="/new/status/{status}", status="418") == 1
    exposed = rigged.client.get("/metrics").text
    assert not any(part in exposed for part in ("status/418", "nowhere", "/static"))


def test_a_full_stderr_pipe_freezes_neither_requests_nor_sigterm():
    port = free_port()
    env = environment(port=port, device="cpu", threads=1)
    with subprocess.Popen([*HYANS, "serve"], env=env, stderr=subprocess.PIPE) as process:
        try:
            assert b"Serving" in process.stderr.readline()
            with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as client:
                for _ in range(400):  # Over 100 KB of log, which nobody reads.
                    client.get("/nowhere", headers={"X-Request-ID": "x" * 128}, timeout=30)
                assert client.post(SINGLE, json=fresh(), timeout=30).is_success
                assert client.get("/health/live", timeout=30).is_success
            process.terminate()
            assert process.wait(30) == 0
        finally:
            process.kill()


def test_lines_past_the_queue_are_dropped_and_counted_and_the_rest_arrive_whole():
    def dropped():
        return REGISTRY.get_sample_value("hyans_log_lines_dropped_total")

    before, line = dropped(), b"x" * 100_000 + b"\n"  # More than a pipe holds.
    reading, writing = os.pipe()
    writer = LogWriter(writing)
    writer.start()
    writer.write(line)
    for _ in range(MOST_WAITING_LINES + 6):
        writer.write(b"short\n")
    with os.fdopen(reading, "rb") as pipe:
        lines = [pipe.readline() for _ in range(MOST_WAITING_LINES)]
    os.close(writing)
    assert lines == [line] + [b"short\n"] * (MOST_WAITING_LINES - 1)
    assert dropped() == before + 7
