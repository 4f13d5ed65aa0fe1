"""The OpenAPI document, and whether the server keeps to it."""

import subprocess
import sys

import jsonschema_rs
import pytest

from tests.service.api.calls import BATCH, SINGLE

# The schema cannot say that a record needs words, which thesauri are loaded, or that a bad record
# in a batch is still a 200.
SCHEMATHESIS_CONFIG = """
[[operations]]
include-path = "/keyphrases"
checks.positive_data_acceptance.expected-statuses = [200, 422]

[[operations]]
include-path = "/keyphrases/batch"
checks.positive_data_acceptance.expected-statuses = [200, 422]
checks.negative_data_rejection.enabled = false
"""


@pytest.fixture(scope="module")
def document(client):
    return client.get("/openapi.json").json()


def test_each_operation_has_a_name_fit_for_a_client(document):
    operations = [operation for path in document["paths"].values() for operation in path.values()]
    names = {operation["operationId"] for operation in operations}
    ours = {"keyphrases", "keyphrases_batch", "info", "live", "ready", "metrics"}
    annifs_lists = {"annif_info", "list_vocabs", "list_projects", "show_project"}
    assert names == ours | annifs_lists | {"suggest", "suggest_batch", "learn"}
    assert all(operation["description"] for operation in operations)


@pytest.mark.parametrize("route", [SINGLE, BATCH])
def test_every_status_is_described_with_examples_that_fit(client, document, route):
    operation = document["paths"][route]["post"]
    assert sorted(map(int, operation["responses"])) == [
        200,
        400,
        401,
        413,
        415,
        422,
        429,
        500,
        503,
        504,
    ]
    for part in (operation["requestBody"], *operation["responses"].values()):
        (media,) = part["content"].values()
        named = media.get("examples") or {"": {"value": media["example"]}}
        for example in named.values():
            schema = media["schema"] | {"components": document["components"]}
            jsonschema_rs.validate(schema, example["value"])
    example = operation["requestBody"]["content"]["application/json"]["example"]
    assert client.post(route, json=example).is_success


def test_schemathesis_finds_nothing(server, tmp_path):
    (tmp_path / "schemathesis.toml").write_text(SCHEMATHESIS_CONFIG)
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"]
    command += ["--seed", "1", "--max-examples", "15", "--exclude-operation-id", "learn"]
    command += ["--phases", "examples,coverage,fuzzing", "--suppress-health-check", "all"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert run.returncode == 0, run.stdout + run.stderr
    assert "Tested: 12" in run.stdout
