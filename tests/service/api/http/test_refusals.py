"""Every refusal is a problem document that names the cause and quotes no value."""

import http.client
import json
import urllib.error
import urllib.request

import pytest

from service.api.http.bodies import decode_json
from service.api.problems import ProblemError
from tests.service.api.calls import BATCH, JSON, RECORD, SINGLE, problem_of

SECRET = "confidential"


@pytest.mark.parametrize("route", [SINGLE, BATCH])
@pytest.mark.parametrize(
    ("body", "named"),
    [
        (b"", "line 1, column 1"),
        (b'{"title": "confidential', "line 1, column 11"),
        (b'{"title": "confidential\xe9"}', "byte 23 is not UTF-8"),
        ('{"title": "confidential"}'.encode("utf-16"), "UTF-8"),
        (b'{"abstract": NaN}', "Send null"),
        (b'{"id": -Infinity}', "Send null"),
        pytest.param(b"[" * 15_000, "JSON", id="deep"),
        pytest.param(b'{"id": %b}' % (b"9" * 5000), "too long", id="digits"),
    ],
)
def test_what_is_not_json_gets_400(client, route, body, named):
    response = client.post(route, content=body, headers=JSON)
    assert problem_of(response) == (400, "invalid_json")
    assert named in response.json()["detail"]
    assert SECRET not in response.text


@pytest.mark.parametrize(
    ("route", "body", "named"),
    [
        (SINGLE, [SECRET], "the body: must be a JSON object"),
        (SINGLE, {"titel": SECRET}, "titel: unknown field; the fields are id, title"),
        (SINGLE, {"<b>\n" + "x" * 99: 1}, "?b??" + "x" * 36 + ": unknown field"),
        (SINGLE, {"\ud800": 1}, "surrogate"),
        (SINGLE, {"max_present": 1}, "max_present: unknown field; it belongs in options"),
        (SINGLE, {"title": [SECRET]}, "title: must be a valid string"),
        (SINGLE, {"id": 1.5}, "id: must be a string, an integer or null"),
        (SINGLE, {"options": SECRET}, "options: must be a JSON object"),
        (SINGLE, {"options": {"top_k": 1}}, "options.top_k: unknown option"),
        (SINGLE, {"options": {"max_present": 101}}, "options.max_present: must be less than"),
        (SINGLE, {"options": {"beam_width": "3"}}, "options.beam_width"),
        (SINGLE, {"options": {"min_score": 10**400}}, "options.min_score"),
        (SINGLE, {"options": {"offset_unit": SECRET}}, "'codepoint' or 'utf16'"),
        (SINGLE, {"options": {"exclude": [SECRET] * 1001}}, "exclude: must have at most 1000"),
        (SINGLE, {"options": {"exclude": ["\ud800"]}}, "options.exclude.0"),
        (BATCH, {}, "records: is required"),
        (BATCH, {"records": SECRET}, "records: must be a JSON array"),
        (BATCH, {"records": [], "options": {"explain": 1}}, "options.explain"),
    ],
)
def test_a_wrong_field_is_refused_by_name(client, route, body, named):
    response = client.post(route, content=json.dumps(body), headers=JSON)
    assert problem_of(response) == (422, "invalid_request")
    assert named in response.json()["detail"]
    assert SECRET not in response.text


@pytest.mark.parametrize("record", [{}, {"id": 1, "title": None}, {"abstract": "<p> </p>"}])
def test_a_record_without_words_gets_422(client, record):
    assert problem_of(client.post(SINGLE, json=record)) == (422, "no_text")


@pytest.mark.parametrize(
    "headers", [{}, {"Content-Type": "text/plain"}, JSON | {"Content-Encoding": "gzip"}]
)
def test_other_media_get_415(client, headers):
    response = client.post(SINGLE, content=json.dumps(RECORD), headers=headers)
    assert problem_of(response) == (415, "unsupported_media_type")


def test_each_limit_has_its_413(client):
    wide = {
        "records": [{"title": f"Graph {n}"} for n in range(256)],
        "options": {"beam_width": 120},
    }
    responses = {
        "record_too_long": client.post(SINGLE, json={"title": "x", "text": "x" * 1_000_000}),
        "too_many_records": client.post(BATCH, json={"records": [RECORD] * 257}),
        "too_much_work": client.post(BATCH, json=wide),
        "body_too_large": client.post(SINGLE, content=iter([b" " * 2**20] * 9), headers=JSON),
    }
    for code, response in responses.items():
        assert problem_of(response) == (413, code)


def test_a_client_that_sends_everything_before_it_reads_still_sees_the_413(server):
    request = urllib.request.Request(server.url + SINGLE, b" " * 30_000_000, JSON)
    with pytest.raises(urllib.error.HTTPError) as caught:
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)
    with caught.value as response:
        assert json.load(response)["code"] == "body_too_large"


def test_a_connection_whose_body_was_never_asked_for_is_not_used_again(server):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=10)
    headers = JSON | {"Content-Length": "30000000", "Expect": "100-continue"}
    connection.request("POST", SINGLE, headers=headers)
    with connection.getresponse() as response:
        assert (response.status, response.headers["Connection"]) == (413, "close")


@pytest.mark.parametrize("filler", [b"[]", b"0", b'""', b"[[[[[[[[{}]]]]]]]]"])
def test_a_swarm_of_tiny_values_is_refused_unparsed(filler):
    with pytest.raises(ProblemError, match="more than 100 JSON values"):
        decode_json(b"[" + b",".join([filler] * 101), max_values=100)


def test_brackets_and_quotes_in_text_are_not_values():
    record = {"title": "\\", "text": '\\frac{a}{b}, ["c"], \\"' * 1000}
    assert decode_json(json.dumps(record).encode(), max_values=10) == record


def test_wrong_routes_and_methods_are_problems_too(client):
    assert problem_of(client.get("/keywords")) == (404, "not_found")
    assert problem_of(client.get("/docs/assets/none.js")) == (404, "not_found")
    assert problem_of(response := client.get(SINGLE)) == (405, "method_not_allowed")
    assert response.headers["allow"] == "POST"
