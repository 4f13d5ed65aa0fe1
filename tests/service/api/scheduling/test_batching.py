"""The queue, seen through a gate that holds the model still."""

import pytest

from service.api.scheduling.preparation import CHARACTERS_AHEAD
from tests.servers import wait_until
from tests.service.api.calls import (
    BATCH,
    SINGLE,
    Call,
    fresh,
    problem_of,
    wait_for_metric,
    worker_busy,
)

DEPTH = "hyans_queue_depth"
LONG_TEXT = "We train neural networks for graph colouring. " * 2000


@pytest.fixture(autouse=True)
def nothing_is_left_behind(rigged):
    yield
    for gauge in (DEPTH, "hyans_work_in_flight", "hyans_bytes_in_flight"):
        wait_for_metric(rigged, gauge, 0)


def send_and_wait(server, body, until_depth):
    call = Call(server, body)
    wait_for_metric(server, DEPTH, until_depth)
    return call


def test_64_clients_share_one_batch_and_each_gets_its_own_answer(rigged):
    records = [fresh() for _ in range(64)]
    with worker_busy(rigged):
        calls = [Call(rigged, record) for record in records]
        wait_for_metric(rigged, DEPTH, 64)
    assert [call.answer()[1]["id"] for call in calls] == [record["id"] for record in records]
    assert [len(batch) for batch in rigged.rig.batches()] == [1, 64]


def test_a_small_request_overtakes_a_large_batch_and_a_long_record(rigged):
    with worker_busy(rigged):
        calls = [send_and_wait(rigged, {"records": [fresh() for _ in range(70)]}, 70)]
        calls += [send_and_wait(rigged, fresh() | {"text": LONG_TEXT}, 71)]
        calls += [send_and_wait(rigged, small := fresh(), 72)]
        assert rigged.client.get("/health/live").is_success
    assert [call.answer()[0] for call in calls] == [200] * 3
    assert rigged.rig.batches()[1] == [small["title"]]


def test_small_requests_do_not_starve_an_older_batch(rigged):
    batch = [fresh() for _ in range(10)]
    with worker_busy(rigged):
        calls = [send_and_wait(rigged, {"records": batch}, 10)]
        calls += [Call(rigged, fresh()) for _ in range(130)]
        wait_for_metric(rigged, DEPTH, 140)
    assert {call.answer()[0] for call in calls} == {200}
    assert rigged.rig.batches()[2][:10] == [record["title"] for record in batch]


@pytest.mark.parametrize("characters", [50_000, 250_000])
def test_long_records_are_prepared_only_a_few_ahead_of_the_model(rigged, characters):
    ahead = CHARACTERS_AHEAD // characters
    records = [fresh() | {"text": " " * characters} for _ in range(ahead + 3)]
    with worker_busy(rigged):
        calls = [send_and_wait(rigged, {"records": records}, ahead)]
        calls += [send_and_wait(rigged, small := fresh() | {"text": " " * 5000}, ahead + 1)]
    assert [call.answer()[0] for call in calls] == [200, 200]
    assert small["title"] in rigged.rig.batches()[1]


def test_nothing_is_computed_for_a_client_that_has_left(rigged):
    left = rigged.metric("hyans_requests_total", status="499")
    with worker_busy(rigged):
        send_and_wait(rigged, {"records": [fresh(), fresh()]}, 2).leave()
        wait_for_metric(rigged, DEPTH, 0)
    rigged.client.post(SINGLE, json=fresh())
    assert [len(batch) for batch in rigged.rig.batches()] == [1, 1]
    assert rigged.metric("hyans_requests_total", status="499") == left + 1


def test_a_running_batch_stops_when_its_last_client_leaves(rigged):
    first, second = fresh(), fresh()
    with rigged.rig.gate_shut():
        leaver = Call(rigged, first)
        rigged.rig.wait_for(first["title"])
        stayer = Call(rigged, second)
        leaver.leave()
        rigged.rig.wait_for(second["title"])  # With the gate shut, only an abort lets it in.
    assert stayer.answer()[0] == 200


@pytest.mark.parametrize("text", [None, LONG_TEXT], ids=["short", "long"])
def test_identical_records_are_computed_once_whoever_leaves(rigged, text):
    record = fresh() | {"text": text}
    shared = rigged.metric("hyans_cache_lookups_total", outcome="shared")
    left = rigged.metric("hyans_requests_total", status="499")
    with worker_busy(rigged):
        first = send_and_wait(rigged, record, 1)
        second = Call(rigged, record | {"id": 2})
        batch = Call(rigged, {"records": [record | {"id": 3}, record | {"id": 4}]})
        wait_for_metric(rigged, "hyans_cache_lookups_total", shared + 3, outcome="shared")
        first.leave()
        wait_for_metric(rigged, "hyans_requests_total", left + 1, status="499")
    results = [second.answer()[1], *batch.answer()[1]["results"]]
    assert [(result["id"], result["status"]) for result in results] == [
        (n, "ok") for n in (2, 3, 4)
    ]
    assert rigged.rig.titles().count(record["title"]) == 1


@pytest.mark.parametrize("order", ["POISON", "UNCLEAN"])
def test_a_record_that_breaks_the_engine_fails_alone_and_stays_out_of_the_log(rigged, order):
    records = [fresh(), culprit := fresh(order), fresh()]
    results = rigged.client.post(BATCH, json={"records": records}).json()["results"]
    assert [result["status"] for result in results] == ["ok", "error", "ok"]
    assert (results[1]["error"]["code"], results[1]["error"]["retryable"]) == (
        "internal_error",
        True,
    )

    lookups = rigged.metric("hyans_cache_lookups_total", outcome="miss")
    assert problem_of(rigged.client.post(SINGLE, json=culprit)) == (500, "internal_error")
    assert rigged.metric("hyans_cache_lookups_total", outcome="miss") == lookups + 1
    assert rigged.client.get("/health/live").is_success
    wait_until(lambda: "traceback" in rigged.log(), "the log entry")
    assert order not in rigged.log()


def test_a_full_queue_refuses_large_requests_first_and_recovers(rigged):
    def wide(count):
        return {"records": [fresh() for _ in range(count)], "options": {"beam_width": 120}}

    cached = fresh()
    rigged.client.post(SINGLE, json=cached)
    with worker_busy(rigged):
        filler = send_and_wait(rigged, wide(220), 220)  # Nearly all that large requests may take.
        refused = rigged.client.post(BATCH, json=wide(2))
        small = send_and_wait(rigged, fresh(), 221)
        assert rigged.client.post(SINGLE, json=cached).is_success
        filler.leave()
        wait_for_metric(rigged, DEPTH, 1)
    assert problem_of(refused) == (429, "queue_full")
    assert refused.headers["retry-after"] == "1"
    assert small.answer()[0] == 200
    assert rigged.client.post(BATCH, json=wide(2)).is_success


def test_bytes_in_flight_are_bounded_too(rigged):
    def heavy():
        return fresh() | {"id": "x" * 8_000_000}

    with worker_busy(rigged):
        calls = [send_and_wait(rigged, heavy(), depth) for depth in (1, 2, 3)]
        assert problem_of(rigged.client.post(SINGLE, json=heavy())) == (429, "queue_full")
        small = send_and_wait(rigged, fresh(), 4)
        for call in calls:
            call.leave()
        wait_until(lambda: rigged.metric("hyans_bytes_in_flight") < 1000, "the bytes to be freed")
    assert small.answer()[0] == 200
