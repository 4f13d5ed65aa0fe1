"""What the two POST routes answer to sound requests."""

import json

import pytest

from tests.service.api.calls import BATCH, JSON, RECORD, SINGLE, Call, fresh

FRENCH = (
    "Nous présentons une nouvelle méthode pour la coloration des graphes, et nous montrons "
    "qu'elle est plus rapide que les méthodes connues sur des exemples de grande taille."
)


def phrases(client, record=RECORD, **options):
    response = client.post(SINGLE, json=record | {"options": options})
    assert response.status_code == 200, response.text
    return response.json()["keyphrases"]


def test_a_record_gets_its_phrases_best_first(client):
    result = client.post(SINGLE, json=RECORD | {"options": {"min_score": 0}}).json()
    assert list(result) == ["id", "status", "keyphrases", "warnings", "error", "model"]
    assert (result["id"], result["status"], result["error"]) == (RECORD["id"], "ok", None)
    assert result["model"] == client.get("/info").json()["model"]
    assert "graph colouring" in [phrase["text"] for phrase in result["keyphrases"]]
    order = [(-phrase["score"], phrase["key"]) for phrase in result["keyphrases"]]
    assert order == sorted(order)


@pytest.mark.parametrize("sent", ["x", "", 'é"\n', "\ud800", 0, -1, 2**127, None])
def test_any_id_is_echoed(client, sent):
    response = client.post(SINGLE, content=json.dumps(RECORD | {"id": sent}), headers=JSON)
    assert response.json()["id"] == sent


def test_the_options_reach_the_model(client):
    ranking = phrases(client, min_score=0, max_absent=0)
    assert len(ranking) > 1
    assert phrases(client, min_score=0, max_absent=0, max_present=1) == ranking[:1]
    remaining = phrases(client, min_score=0, exclude=[ranking[0]["text"].upper()])
    assert ranking[0]["key"] not in [phrase["key"] for phrase in remaining]
    assert all(phrase["evidence"] for phrase in phrases(client, min_score=0, explain=True))
    assert not any("evidence" in phrase for phrase in ranking)


@pytest.mark.parametrize(("unit", "start"), [("codepoint", 4), ("utf16", 5)])
def test_half_a_surrogate_pair_keeps_the_offsets(client, unit, start):
    record = RECORD | {"title": "😀 \ud83d Graph colouring"}
    body = json.dumps(record | {"options": {"min_score": 0, "offset_unit": unit}})
    found = client.post(SINGLE, content=body, headers=JSON).json()["keyphrases"]
    (phrase,) = (phrase for phrase in found if phrase["text"] == "graph colouring")
    assert phrase["spans"][0] == {"field": "title", "start": start, "end": start + 15}


def test_foreign_text_is_skipped_unless_the_check_is_off(client):
    result = client.post(SINGLE, json={"abstract": FRENCH}).json()
    assert (result["status"], result["keyphrases"]) == ("skipped", [])
    assert "unsupported_language" in [warning["code"] for warning in result["warnings"]]
    unchecked = {"abstract": FRENCH, "options": {"check_language": False}}
    assert client.post(SINGLE, json=unchecked).json()["status"] == "ok"


def test_a_long_record_is_answered_with_a_warning(client):
    record = {"text": "We train neural networks for graph colouring. " * 2000}
    result = client.post(SINGLE, json=record).json()
    assert result["status"] == "ok"
    assert [warning["code"] for warning in result["warnings"]] == ["truncated"]


def test_a_bad_record_fails_alone(client):
    bad = [7, None, [], {"id": True}, {"id": 1, "title": 5}, {"id": 2, "titel": "x"}, {"id": 3}]
    too_long = {"id": 4, "text": "x" * 1_000_001}
    records = [RECORD, *bad, too_long, last := fresh()]
    results = client.post(BATCH, json={"records": records}).json()["results"]
    assert results[0] == client.post(SINGLE, json=RECORD).json()
    assert (results[-1]["id"], results[-1]["status"]) == (last["id"], "ok")
    assert [(result["id"], result["error"]["code"]) for result in results[1:-1]] == [
        *[(None, "invalid_record")] * 4,
        (1, "invalid_record"),
        (2, "invalid_record"),
        (3, "no_text"),
        (4, "record_too_long"),
    ]
    assert not any(result["error"]["retryable"] for result in results[1:-1])


def test_batches_from_empty_to_full_keep_their_order(client):
    assert client.post(BATCH, json={"records": []}).json() == {"results": []}
    records = [fresh() for _ in range(256)]
    results = client.post(BATCH, json={"records": records, "options": None}).json()["results"]
    assert [(r["id"], r["status"]) for r in results] == [(r["id"], "ok") for r in records]


def test_the_cache_ignores_the_id_but_not_the_fields_or_options(client):
    record = fresh()
    first = client.post(SINGLE, json=record)
    again = client.post(SINGLE, json=record | {"id": 2, "text": None, "options": {"max_absent": 5}})
    assert (first.headers["x-cache"], again.headers["x-cache"]) == ("miss", "hit")
    assert again.json() == first.json() | {"id": 2}
    for other in ({"abstract": record["title"]}, record | {"options": {"max_absent": 4}}):
        assert client.post(SINGLE, json=other).headers["x-cache"] == "miss"


def test_a_batch_is_a_hit_only_as_a_whole(client):
    records = [fresh(), fresh()]
    client.post(SINGLE, json=records[0])
    outcomes = [client.post(BATCH, json={"records": records}).headers["x-cache"] for _ in range(2)]
    assert outcomes == ["miss", "hit"]


def test_timing_is_in_a_header(client):
    (header,) = client.post(SINGLE, json=fresh()).headers.get_list("server-timing")
    timings = dict(part.split(";dur=") for part in header.split(", "))
    assert list(timings) == ["queue", "compute", "total"]
    assert 0 < float(timings["compute"]) <= float(timings["total"])


@pytest.mark.parametrize("media_type", ["Application/JSON; charset=utf-8", "application/ld+json"])
def test_chunks_a_byte_order_mark_and_other_json_types_are_taken(client, media_type):
    chunks = iter([b"\xef\xbb\xbf", json.dumps(RECORD).encode()])
    assert client.post(SINGLE, content=chunks, headers={"Content-Type": media_type}).is_success


def test_javas_offer_of_http2_is_declined_without_losing_the_body(server):
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": ""}
    assert Call(server, RECORD, JSON | offer).answer()[0] == 200
    assert "upgrade" not in server.log()
