"""Starting, deadlines, a worker in trouble, and stopping."""

import socket
import subprocess

import pytest

from tests.servers import HYANS, environment, wait_until
from tests.service.api.calls import BATCH, SINGLE, Call, fresh, problem_of, wait_for_metric
from tests.service.api.rigged import rigged_server


def refusal_to_start(*flags, **settings):
    command = [*HYANS, "serve", "--device", "cpu", *map(str, flags)]
    run = subprocess.run(
        command, env=environment(**settings), capture_output=True, text=True, timeout=60
    )
    assert run.returncode == 2
    assert "Traceback" not in run.stderr
    return run.stderr


def health(server):
    return [server.client.get(f"/health/{probe}").status_code for probe in ("live", "ready")]


def test_a_busy_port_is_named_and_a_flag_beats_its_variable(server):
    assert str(server.port) in refusal_to_start("--port", server.port, port=0)


def test_a_work_limit_too_small_for_one_record_is_refused():
    assert "HYANS_MAX_WORK_IN_FLIGHT must be" in refusal_to_start(port=0, max_work_in_flight=10)


def test_a_missing_thesaurus_is_named(tmp_path):
    assert "none.ttl" in refusal_to_start("--thesaurus", f"a={tmp_path / 'none.ttl'}", port=0)


class TestImpatientServer:
    """These run in order, since the last one ends the worker."""

    @pytest.fixture(scope="class")
    @classmethod
    def impatient(cls):
        with rigged_server(request_timeout_seconds=1, stall_seconds=0.5, cache_bytes=0) as server:
            yield server

    def test_a_size_of_0_turns_the_cache_off(self, impatient):
        record = fresh()
        outcomes = [impatient.client.post(SINGLE, json=record).headers["x-cache"] for _ in range(2)]
        assert outcomes == ["miss", "miss"]

    def test_a_slow_model_or_upload_gets_504_and_the_server_stays_live(self, impatient):
        with socket.create_connection(("127.0.0.1", impatient.port)) as upload:
            upload.sendall(
                b"POST /keyphrases HTTP/1.1\r\nHost: hyans\r\nContent-Length: 99\r\n"
                b"Content-Type: application/json\r\n\r\n{"
            )
            with impatient.rig.gate_shut():
                response = impatient.client.post(SINGLE, json=fresh())
                assert health(impatient) == [200, 200]
            assert upload.recv(12) == b"HTTP/1.1 504"
        assert problem_of(response) == (504, "deadline_exceeded")
        assert impatient.metric("hyans_work_in_flight") == 0
        assert impatient.client.post(SINGLE, json=fresh()).is_success

    def test_a_stuck_worker_fails_liveness_until_it_moves(self, impatient):
        with impatient.rig.gate_shut():
            call = Call(impatient, fresh("MUTE"))
            wait_for_metric(impatient, "hyans_worker_up", 0)
            assert health(impatient) == [503, 503]
            assert problem_of(impatient.client.post(SINGLE, json=fresh())) == (503, "not_ready")
        call.leave()
        wait_until(lambda: health(impatient) == [200, 200], "the worker to recover")

    def test_a_dead_worker_fails_liveness_and_keeps_nobody_waiting(self, impatient):
        response = impatient.client.post(SINGLE, json=fresh("FATAL"))
        assert problem_of(response) == (503, "not_ready")
        assert response.headers["retry-after"] == "1"
        assert health(impatient) == [503, 503]
        assert impatient.client.post(BATCH, json={"records": [fresh()]}).status_code == 503
        assert impatient.stop() == 0


def test_sigterm_loses_no_accepted_request():
    def port_is_closed():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", server.port)) != 0

    with rigged_server(drain_seconds=1) as server:
        with server.rig.gate_shut():
            calls = [Call(server, running := fresh())]
            server.rig.wait_for(running["title"])
            calls.append(Call(server, {"records": [fresh(), fresh()]}))
            wait_for_metric(server, "hyans_queue_depth", 2)
            server.process.terminate()
            wait_until(lambda: health(server) == [200, 503], "readiness to fail")
            calls.append(Call(server, fresh()))
            wait_until(port_is_closed, "the drain to end")
        assert [call.answer()[0] for call in calls] == [200, 200, 200]
        assert server.process.wait(60) == 0


def test_requests_leave_nothing_for_the_garbage_collector(rigged):
    def send_good_and_bad():
        for body in (fresh(), {"title": "Graph colouring"}, {"unknown": 1}):
            rigged.client.post(SINGLE, json=body)

    send_good_and_bad()
    rigged.client.get("/new/garbage")
    for _ in range(10):
        send_good_and_bad()
    assert rigged.client.get("/new/garbage").json() < 100  # A cycle would leave 40 a request.
