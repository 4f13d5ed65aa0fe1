"""Annif's routes, called by Annif's own client where it can make the call."""

import pytest
import requests
from annif_client import AnnifClient

from tests.service.api.calls import SINGLE, fresh, problem_of

TEXT = "We train neural networks for graph colouring, and compare them with simulated annealing."
SUGGEST = "/v1/projects/topics/suggest"
SUGGEST_BATCH = "/v1/projects/topics/suggest-batch"
FORM = {"Content-Type": "application/x-www-form-urlencoded"}


@pytest.fixture
def annif(server, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return AnnifClient(api_base=f"{server.url}/v1/")  # Its default is a public server.


def test_each_thesaurus_is_a_project_and_so_are_free_keyphrases(annif, client):
    assert annif.api_info["version"] == client.get("/info").json()["version"]
    assert [project["project_id"] for project in annif.projects] == ["topics", "keyphrases"]
    project = annif.get_project("topics")
    assert (project["language"], project["is_trained"]) == ("en", True)
    assert client.get("/v1/vocabs").json() == {"vocabs": [project["vocab"]]}
    assert project["vocab"] == {
        "vocab_id": "topics",
        "languages": ["en"],
        "size": 4,
        "loaded": True,
    }


def test_suggestions_are_the_subjects_that_our_own_route_gives(annif, client):
    body = {"text": TEXT, "options": {"thesaurus": "topics", "min_score": 0}}
    subjects = client.post(SINGLE, json=body).json()["subjects"]
    suggestions = annif.suggest("topics", TEXT)
    assert "Graph colouring" in [suggestion["label"] for suggestion in suggestions]
    assert suggestions == [
        {name: subject[name] for name in ("uri", "label", "notation", "score")}
        for subject in subjects
    ]


@pytest.mark.parametrize("project", ["topics", "keyphrases"])
def test_limit_and_threshold_cut_one_ranking(annif, project):
    ranking = annif.suggest(project, TEXT, limit=1000)
    scores = [suggestion["score"] for suggestion in ranking]
    assert len(scores) >= 3
    assert scores == sorted(scores, reverse=True)
    assert annif.suggest(project, TEXT) == ranking[:10]
    assert annif.suggest(project, TEXT, limit=2) == ranking[:2]
    assert annif.suggest(project, TEXT, limit=0) == []
    above = annif.suggest(project, TEXT, threshold=scores[1])
    assert above == [suggestion for suggestion in ranking if suggestion["score"] >= scores[1]]


def test_a_keyphrase_keeps_its_urn_through_case_and_inflection(annif):
    def uri_of(label, text):
        suggestions = annif.suggest("keyphrases", text, limit=100)
        (uri,) = (one["uri"] for one in suggestions if one["label"].lower() == label)
        return uri

    uri = uri_of("neural networks", TEXT)
    assert uri.startswith("urn:hyans:keyphrase:")
    assert " " not in uri
    assert uri_of("neural network", "A Neural Network for Graph Colouring") == uri


def test_a_batch_keeps_its_order_and_ids_and_an_empty_text_gets_nothing(annif):
    documents = [{"document_id": "a", "text": TEXT}, {"text": ""}, {"text": TEXT, "metadata": {}}]
    expected = annif.suggest("topics", TEXT, limit=2)
    assert annif.suggest_batch("topics", documents, limit=2) == [
        {"document_id": "a", "results": expected},
        {"document_id": None, "results": []},
        {"document_id": None, "results": expected},
    ]
    assert annif.suggest("topics", "") == []
    assert annif.suggest_batch("topics", []) == []


def test_a_title_in_the_metadata_is_read(annif, client):
    form = {"text": TEXT, "metadata_title": "Minimum wages", "metadata_author": "Ignored"}
    results = client.post(SUGGEST, data=form).json()["results"]
    (same,) = annif.suggest_batch(
        "topics", [{"text": TEXT, "metadata": {"title": "Minimum wages"}}]
    )
    assert same["results"] == results != annif.suggest("topics", TEXT)


def test_an_unknown_project_is_not_found_and_learning_is_forbidden(annif):
    for call in (
        lambda: annif.get_project("yso-en"),
        lambda: annif.suggest("yso-en", TEXT),
        lambda: annif.suggest_batch("yso-en", []),
        lambda: annif.learn("yso-en", []),
    ):
        with pytest.raises(ValueError, match="The projects are topics, keyphrases"):
            call()
    with pytest.raises(requests.HTTPError, match="403"):
        annif.learn("topics", [{"text": TEXT, "subjects": [{"uri": "http://example.org/1"}]}])


@pytest.mark.parametrize(
    ("form", "named"),
    [
        (b"limit=3", "text: is required"),
        (b"text=a&limit=-1", "limit"),
        (b"text=a&limit=many", "limit"),
        (b"text=a&threshold=1.5", "threshold"),
        (b"text=a&threshold=nan", "threshold"),
        (b"text=a&language=fi", "language"),
        (b"text=Gr%FC%DFe", "UTF-8"),
    ],
)
def test_a_wrong_form_gets_annifs_400(client, form, named):
    response = client.post(SUGGEST, content=form, headers=FORM)
    assert problem_of(response) == (400, "bad_request")
    assert named in response.json()["detail"]


@pytest.mark.parametrize(
    ("query", "body"),
    [
        ("?limit=-1", {"documents": []}),
        ("", {"documents": [{"text": "a"}] * 33}),
        ("", {"documents": [{"document_id": "a"}]}),
        ("", []),
    ],
)
def test_a_wrong_batch_gets_annifs_400(client, query, body):
    assert problem_of(client.post(SUGGEST_BATCH + query, json=body)) == (400, "bad_request")


def test_the_limits_are_those_of_the_other_routes(client):
    too_long = client.post(SUGGEST, data={"text": "x" * 1_000_001})
    assert problem_of(too_long) == (413, "record_too_long")
    assert problem_of(client.post(SUGGEST, json={"text": TEXT})) == (415, "unsupported_media_type")


def test_a_form_is_cached_and_counted_whether_or_not_it_is_percent_encoded(server):
    labels = {"route": "/v1/projects/{project_id}/suggest", "status": "200"}
    before = server.metric("hyans_requests_total", **labels)
    text = f"Gödel on {fresh()['title']}"
    encoded = server.client.post(SUGGEST, data={"text": text})
    as_curl_sends = server.client.post(SUGGEST, content=f"text={text}".encode(), headers=FORM)
    assert (encoded.headers["x-cache"], as_curl_sends.headers["x-cache"]) == ("miss", "hit")
    assert server.metric("hyans_requests_total", **labels) == before + 2


def test_a_failure_of_the_model_is_no_empty_list(rigged):
    form = {"text": TEXT, "metadata_title": "POISON"}
    response = rigged.client.post("/v1/projects/keyphrases/suggest", data=form)
    assert problem_of(response) == (500, "internal_error")
