"""Good, malformed, oversized and abandoned requests, all at once."""

import json
import random
import socket
import struct
import time

from tests.resilience.load import (
    OPTIONS,
    ask,
    assert_back_to_normal,
    assert_own_result,
    in_parallel,
    post,
    record,
)
from tests.servers import hyans_server

LIMITS = {"max_body_bytes": 30_000, "max_record_chars": 10_000, "max_batch_records": 16}
MALFORMED = [
    b"",
    b'{"title": "Cut off',
    b"\xff\xfe\x00not UTF-8",
    b"[" * 10_000,
    b"null",
    b"{}",
    b'{"title": 7}',
    b'{"titel": "A typo"}',
    b'{"title": "Graphs", "options": {"min_score": NaN}}',
    b'{"title": "Graphs", "options": {"beam_width": 1e400}}',
    b'{"\\ud800": "A lone surrogate"}',
]
# Few enough that callers, staying or leaving, often wait for the same record.
RECORD_NUMBERS = range(40)


def good(port, chance):
    assert ask(port, *chance.choices(RECORD_NUMBERS, k=chance.choice([1, 1, 5]))).status == 200


def good_among_bad(port, chance):
    sent = record(chance.choice(RECORD_NUMBERS))
    records = [7, {"title": "x" * 10_001}, sent, {}, {"titel": "A typo"}]
    results = post(port, "/keyphrases/batch", {"records": records, "options": OPTIONS}).json()
    assert_own_result(sent, results["results"].pop(2))
    assert [result["status"] for result in results["results"]] == ["error"] * 4


def malformed(port, chance):
    path = chance.choice(["/keyphrases", "/keyphrases/batch"])
    assert_problem(post(port, path, chance.choice(MALFORMED)), 400, 422)


def wrong_type(port, chance):
    assert_problem(post(port, "/keyphrases", b"title=Graphs", content_type="text/plain"), 415)


def oversized(port, chance):
    path, body = chance.choice(
        [
            ("/keyphrases", {"text": "word " * 7_000}),
            ("/keyphrases", {"text": "word " * 3_000}),
            ("/keyphrases", iter([b" " * 8_000] * 4)),
            ("/keyphrases/batch", {"records": [record(0)] * 17}),
        ]
    )
    assert_problem(post(port, path, body), 413)


def abandoned(port, chance):
    """Leaves within the headers, within the body or while waiting; politely or with a reset."""
    records = [record(number) for number in chance.choices(RECORD_NUMBERS, k=4)]
    body = json.dumps({"records": records, "options": OPTIONS})
    request = (
        "POST /keyphrases/batch HTTP/1.1\r\nHost: localhost\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n{body}"
    )
    with socket.create_connection(("127.0.0.1", port)) as connection:
        if chance.random() < 0.5:
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        connection.sendall(request[: chance.choice([40, -40, None, None])].encode())
        time.sleep(chance.uniform(0, 0.03))


def assert_problem(answer, *statuses):
    assert answer.status in statuses, answer.body
    assert answer.headers["Content-Type"] == "application/problem+json"


def test_no_request_spoils_another():
    def act(seed):
        chance = random.Random(seed)
        behaviours = [good, good_among_bad, malformed, wrong_type, oversized, abandoned]
        [behave] = chance.choices(behaviours, weights=[6, 1, 4, 1, 2, 4])
        behave(server.port, chance)

    with hyans_server(cache_bytes=0, **LIMITS) as server:
        in_parallel(act, range(500), clients=16)
        assert server.metric("hyans_requests_total", status="499") > 0
        assert_back_to_normal(server)
