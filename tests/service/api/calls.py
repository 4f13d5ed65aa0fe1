"""Ways to call a server, and records to call it with."""

import http.client
import itertools
import json
from contextlib import contextmanager
from pathlib import Path

from tests.servers import wait_until

SINGLE, BATCH = "/keyphrases", "/keyphrases/batch"
JSON = {"Content-Type": "application/json"}
THESAURUS = Path(__file__).with_name("topics.ttl")
RECORD = {
    "id": "oai:example.org:123",
    "title": "Graph colouring with <i>neural networks</i>",
    "abstract": "<jats:p>We train neural networks for graph colouring. On random graphs, neural "
    "networks solve graph colouring faster than simulated annealing.</jats:p>",
}

_serials = itertools.count()


def fresh(order=""):
    """A record that no cache has seen."""
    title = f"{order} Graph colouring with neural networks, part {next(_serials)}".strip()
    return {"id": title, "title": title}


def problem_of(response):
    """The status and code of a response that must be a problem document."""
    assert response.headers["content-type"] == "application/problem+json"
    problem = response.json()
    assert problem.keys() == {"type", "title", "status", "code", "detail"}
    assert problem["status"] == response.status_code
    return response.status_code, problem["code"]


class Call:
    """A request that has been sent, and whose answer can be read later or never."""

    def __init__(self, server, body, headers=JSON):
        self.connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
        self.connection.request(
            "POST", BATCH if "records" in body else SINGLE, json.dumps(body), headers
        )

    def answer(self):
        response = self.connection.getresponse()
        answer = response.status, json.load(response)
        self.leave()
        return answer

    def leave(self):
        self.connection.close()


def wait_for_metric(server, name, value, **labels):
    wait_until(lambda: server.metric(name, **labels) == value, f"{name} to be {value}")


@contextmanager
def worker_busy(server):
    """Whatever is sent to a rigged server meanwhile stays in the queue."""
    record = fresh()
    with server.rig.gate_shut():
        call = Call(server, record)
        server.rig.wait_for(record["title"])
        yield
    assert call.answer()[0] == 200
