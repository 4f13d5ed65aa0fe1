"""Bounded traffic for servers on loopback, and a check that an answer went to the right record."""

import http.client
import itertools
import json
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from typing import NamedTuple

from tests.servers import wait_until

TOPICS = [
    "support vector machines",
    "wireless sensor networks",
    "genetic algorithms",
    "information retrieval",
    "image segmentation",
    "fuzzy logic",
    "reinforcement learning",
    "cloud computing",
    "speech recognition",
    "finite element method",
]
OPTIONS = {"min_score": 0, "max_present": 3, "max_absent": 1, "beam_width": 5}
MOST_REQUESTS = 20_000


class HttpReply(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    def json(self):
        return json.loads(self.body)


def post(port, path, body, content_type="application/json"):
    """One request on a connection of its own. A dict is sent as JSON, an iterator in chunks."""
    body = json.dumps(body).encode() if isinstance(body, dict) else body
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.request("POST", path, body, {"Content-Type": content_type})
        response = connection.getresponse()
        return HttpReply(response.status, response.headers, response.read())


def record(number):
    method, field = random.Random(number).sample(TOPICS, 2)
    abstract = f"Study {number} applies {method} to {field}, and shows that {method} can help."
    return {"id": number, "title": f"Using {method} in {field}", "abstract": abstract}


def ask(port, *numbers):
    """Posts these records, as a batch if there are several, and checks any results."""
    records = [record(number) for number in numbers]
    if len(records) == 1:
        answer = post(port, "/keyphrases", records[0] | {"options": OPTIONS})
    else:
        answer = post(port, "/keyphrases/batch", {"records": records, "options": OPTIONS})
    if answer.status == 200:
        for sent, result in zip(
            records, answer.json().get("results", [answer.json()]), strict=True
        ):
            assert_own_result(sent, result)
    return answer


def assert_own_result(sent, result):
    """The spans of another record's phrases would point at other words."""
    present = [phrase for phrase in result["keyphrases"] if phrase["kind"] == "present"]
    assert (result["id"], result["status"]) == (sent["id"], "ok")
    assert present
    for phrase in present:
        found = [sent[span["field"]][span["start"] : span["end"]] for span in phrase["spans"]]
        assert phrase["text"].lower() in map(str.lower, found)


def in_parallel(action, items, clients):
    with ThreadPoolExecutor(clients) as pool:
        return list(pool.map(action, items))


@contextmanager
def steady_traffic(port, clients=4):
    """Yields the growing list of statuses. Each record is sent twice, so that some are cached."""
    statuses, numbers, finished = [], itertools.count(), threading.Event()

    def keep_asking():
        while not finished.wait(0.05) and (number := next(numbers)) < MOST_REQUESTS:
            statuses.append(ask(port, number // 40 * 20 + number % 20).status)

    with ThreadPoolExecutor(clients) as pool:
        running = [pool.submit(keep_asking) for _ in range(clients)]
        try:
            yield statuses
        finally:
            finished.set()
            for client in running:
                client.result()


def assert_back_to_normal(server):
    """No room stays taken, nothing has crashed, and new records are served."""
    for gauge in ("hyans_queue_depth", "hyans_work_in_flight", "hyans_bytes_in_flight"):
        wait_until(lambda gauge=gauge: server.metric(gauge) == 0, f"{gauge} to reach 0", seconds=20)
    assert server.metric("hyans_requests_total", status="500") == 0
    assert "Traceback" not in server.log()
    assert server.client.get("/health/live").status_code == 200
    assert {ask(server.port, -number).status for number in range(1, 11)} == {200}
