"""Subjects from a thesaurus, on the server's own routes."""

import pytest

from tests.service.api.calls import BATCH, RECORD, SINGLE, problem_of

TOPICS = {"thesaurus": "topics", "min_score": 0}


def test_info_lists_each_thesaurus(client):
    (thesaurus,) = client.get("/info").json()["thesauri"]
    assert (thesaurus["name"], thesaurus["size"]) == ("topics", 4)
    assert thesaurus["fingerprint"]


def test_a_result_has_subjects_only_when_a_thesaurus_is_named(client):
    subjects = client.post(SINGLE, json=RECORD | {"options": TOPICS}).json()["subjects"]
    (subject,) = (subject for subject in subjects if subject["label"] == "Graph colouring")
    assert (subject["uri"], subject["notation"]) == ("http://example.org/topics/colouring", "05C15")
    assert subject["spans"][0] == {"field": "title", "start": 0, "end": 15}
    assert "subjects" not in client.post(SINGLE, json=RECORD).json()


def test_every_result_of_a_batch_has_its_list_of_subjects(client):
    body = {"records": [RECORD, {}, 7], "options": TOPICS | {"max_subjects": 2}}
    results = client.post(BATCH, json=body).json()["results"]
    assert [len(result["subjects"]) for result in results] == [2, 0, 0]


@pytest.mark.parametrize(("route", "body"), [(SINGLE, RECORD), (BATCH, {"records": []})])
def test_an_unknown_thesaurus_is_refused_with_the_known_names(client, route, body):
    response = client.post(route, json=body | {"options": {"thesaurus": "confidential"}})
    assert problem_of(response) == (422, "invalid_request")
    assert "topics" in response.json()["detail"]
    assert "confidential" not in response.text


def test_a_server_without_thesauri_says_how_to_load_one(rigged):
    assert rigged.client.get("/info").json()["thesauri"] == []
    response = rigged.client.post(SINGLE, json=RECORD | {"options": TOPICS})
    assert "--thesaurus NAME=PATH" in response.json()["detail"]
