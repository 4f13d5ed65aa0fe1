"""Clients that keep the server waiting, by not sending or by not reading."""

import json
import re
import select
import socket
import sys
import time
from contextlib import ExitStack, closing

import pytest

from tests.servers import hyans_server, wait_until
from tests.service.api.calls import BATCH, RECORD, SINGLE, Call, fresh, problem_of, wait_for_metric
from tests.service.api.rigged import rigged_server

DROPPED = "hyans_connections_dropped_total"
BYTES = "hyans_bytes_in_flight"
HALF_HEADER = b"POST /keyphrases HTTP/1.1\r\nHost: hy"
NO_BODY = HALF_HEADER + b"\r\nContent-Type: application/json\r\nContent-Length: 99\r\n\r\n"
WHOLE_RANKING = {"min_score": 0, "max_present": 100, "max_absent": 100, "explain": True}
LARGE_ANSWER = {"records": [RECORD] * 64, "options": WHOLE_RANKING}
WITH_256_FILES = (
    sys.executable,
    "-c",
    "import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256)); "
    "from service.cli import main; main()",
)


@pytest.fixture(scope="module")
def strict():
    limits = {"idle_seconds": 3, "max_body_bytes": 2**20, "max_bytes_in_flight": 8 * 2**20}
    with hyans_server(**limits) as server:
        server.client.headers["Connection"] = "close"  # Or these would be idle connections too.
        yield server


def connect(server, sending=b""):
    connection = socket.socket()
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 32_768)
    connection.settimeout(30)
    connection.connect(("127.0.0.1", server.port))
    connection.sendall(sending)
    return connection


def request_for_large_answer():
    return request(BATCH, LARGE_ANSWER, "close")


def request(route, value, connection="keep-alive"):
    body = json.dumps(value).encode()
    head = f"POST {route} HTTP/1.1\r\nHost: hyans\r\nConnection: {connection}\r\n"
    head += f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
    return head.encode() + body


def test_silence_and_half_a_header_are_timed_out_however_they_trickle(strict):
    def trickle_is_cut():
        try:
            trickling.sendall(b"a")
        except OSError:
            return True

    after_an_answer = b"GET /health/live HTTP/1.1\r\nHost: hyans\r\n\r\n" + HALF_HEADER
    with (
        connect(strict) as silent,
        connect(strict, HALF_HEADER) as half,
        connect(strict, after_an_answer) as trickling,
    ):
        wait_until(trickle_is_cut, "the server to hang up")
        assert silent.recv(1) == half.recv(1) == b""
    assert strict.metric(DROPPED, reason="idle") >= 3


def test_unread_answers_are_counted_and_their_readers_dropped(strict):
    size = len(strict.client.post(BATCH, json=LARGE_ANSWER).content)
    assert size > 400_000
    with ExitStack() as stack:
        readers = [
            stack.enter_context(connect(strict, request_for_large_answer())) for _ in range(20)
        ]
        statuses = [reader.recv(12)[-3:] for reader in readers]
        assert set(statuses) == {b"200", b"429"}
        assert size <= strict.metric(BYTES) <= 6 * 2**20
        assert strict.client.post(SINGLE, json=fresh()).is_success
        wait_for_metric(strict, DROPPED, statuses.count(b"200"), reason="stalled")
        wait_for_metric(strict, BYTES, 0)
    assert strict.client.post(BATCH, json=LARGE_ANSWER).is_success


def test_a_slow_but_steady_reader_gets_its_whole_answer(strict):
    expected = strict.client.post(BATCH, json=LARGE_ANSWER).content
    received = b""
    with connect(strict, request_for_large_answer()) as reader:
        while piece := reader.recv(65_536):
            received += piece
            time.sleep(5 * len(piece) / len(expected))  # Five seconds in all, against three.
    assert received.endswith(expected)


def test_an_answers_head_and_body_arrive_together(server):
    with connect(server) as client:
        for _ in range(20):
            client.sendall(request(SINGLE, RECORD))
            assert json.loads(client.recv(65_536).partition(b"\r\n\r\n")[2])["status"] == "ok"


def test_pipelined_requests_of_any_size_are_answered_in_order(server):
    records = [{"id": size, "title": "Graph colouring" + " " * size} for size in (0, 70_000, 1) * 6]
    pipeline = b"".join(request(SINGLE, record) for record in records)
    with connect(server, pipeline + request(SINGLE, fresh() | {"id": 2}, "close")) as client:
        answers = client.makefile("rb").read()
    assert re.findall(rb'{"id":(\d+),', answers) == [b"0", b"70000", b"1"] * 6 + [b"2"]


def test_a_pipeline_is_read_no_faster_than_it_is_answered(server):
    sent = 0
    with connect(server) as client, client.makefile("rb") as answers:
        client.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 65_536)
        client.sendall(b"".join(request(SINGLE, fresh()) for _ in range(80)))
        filler = request(SINGLE, RECORD) * 2000
        for _ in range(80):
            while b"HTTP/1.1 200" not in answers.readline():
                pass
            while select.select([], [client], [], 0)[1]:
                sent += client.send(filler[sent % len(filler) :])
    assert sent < 8 * 2**20  # The kernel's buffers hold up to 6 MiB.


def test_more_clients_than_descriptors_fail_no_probe_and_no_request():
    with hyans_server(command=WITH_256_FILES) as server, ExitStack() as stack:
        server.client.headers["Connection"] = "close"
        server.client.get("/health/live")
        for sending in [b"", HALF_HEADER, NO_BODY] * 100:
            stack.enter_context(connect(server, sending))
        assert server.client.get("/health/live").is_success
        late_imports = {"title": r"The $\alpha$-\emph{stable} laws of G\"odel"}
        assert server.client.post(SINGLE, json=late_imports).is_success
        assert server.client.get("/docs/assets/swagger-ui.css").is_success
        assert server.metric("hyans_connections") <= 64
        assert server.metric(DROPPED, reason="evicted") >= 300 - 64
        assert "allows only 64 connections" in server.log()


def test_requests_that_wait_for_the_model_are_kept_and_leave_room_for_probes():
    with rigged_server(max_connections=8) as server:
        with server.rig.gate_shut(), ExitStack() as stack:
            calls = [Call(server, fresh()) for _ in range(6)]
            wait_for_metric(server, "hyans_cache_lookups_total", 6, outcome="miss")
            assert problem_of(server.client.post(SINGLE, json=fresh())) == (429, "queue_full")
            for _ in range(10):
                stack.enter_context(connect(server))
            with closing(connect(server, b"GET /health/live HTTP/1.0\r\n\r\n")) as probe:
                assert probe.recv(12).endswith(b"200")
        assert [call.answer()[0] for call in calls] == [200] * 6
