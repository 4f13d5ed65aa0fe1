"""The OpenAPI document: what FastAPI cannot see in routes that handle their own bodies."""

from itertools import groupby

from fastapi import FastAPI
from fastapi.responses import PlainTextResponse
from pydantic import TypeAdapter

from service.api.problems import HEADERS_BY_STATUS, KINDS, MEDIA_TYPE, Problem, Refusal
from service.api.schemas import (
    BatchRecord,
    BatchRequest,
    BatchResponse,
    Health,
    Json,
    KeyphrasesRequest,
)
from service.engine.results import Keyphrase, Result, Span, answered, failed

SCHEMAS = "#/components/schemas/"
ROUTING_CODES = {"not_found", "method_not_allowed"}
RESPONSE_HEADERS = {
    "X-Request-ID": "The id under which the request is logged.",
    "Server-Timing": "Milliseconds: `total`, and on a miss `queue` and `compute`.",
    "X-Cache": "`hit` if every result came from the cache, else `miss`.",
    "Retry-After": "Seconds to wait before trying again.",
    "WWW-Authenticate": "Always `Bearer`.",
}
REQUEST_ID = {
    "name": "X-Request-ID",
    "in": "header",
    "description": "Echoed and logged if it is 1 to 128 letters, digits and `_.:=+/@-`.",
    "schema": {"type": "string"},
}

_RECORD = {
    "id": "oai:example.org:123",
    "title": "Graph colouring with <i>GNNs</i>",
    "abstract": "<jats:p>We train graph neural networks for graph colouring.</jats:p>",
}
_MODEL = "hyans-h-3f9c1e7a52b4"
_SPANS = [Span(field="title", start=0, end=15), Span(field="abstract", start=43, end=58)]
_PHRASE = Keyphrase(
    text="graph colouring", key="graph colour", kind="present", score=0.71, spans=_SPANS
)
_RESULT = answered(_RECORD["id"], _MODEL, [_PHRASE], [])
_FAILURE = failed(124, _MODEL, "no_text", KINDS["no_text"].meaning)


def _headers(*names: str) -> Json:
    return {
        name: {"description": RESPONSE_HEADERS[name], "schema": {"type": "string"}}
        for name in ("X-Request-ID", "Server-Timing", *names)
    }


def _problem_response(status: int, codes: list[str]) -> Json:
    examples = {code: {"value": Refusal(code).problem()} for code in codes}
    return {
        "description": " ".join(f"`{code}`: {KINDS[code].meaning}" for code in codes),
        "headers": _headers(*HEADERS_BY_STATUS.get(status, ())),
        "content": {MEDIA_TYPE: {"schema": {"$ref": f"{SCHEMAS}Problem"}, "examples": examples}},
    }


def _post(summary: str, body: type, reply: type, *, without: set[str]) -> Json:
    codes = [code for code in KINDS if code not in ROUTING_CODES | without]
    by_status = groupby(codes, key=lambda code: KINDS[code].status)
    responses = {status: _problem_response(status, list(group)) for status, group in by_status}
    content = {"schema": {"$ref": SCHEMAS + body.__name__}}
    return {
        "summary": summary,
        "tags": ["keyphrases"],
        "response_model": reply,
        "responses": {200: {"description": "Done.", "headers": _headers("X-Cache")}} | responses,
        "openapi_extra": {
            "parameters": [REQUEST_ID],
            "requestBody": {"required": True, "content": {"application/json": content}},
        },
    }


POSTS = {
    "/keyphrases": _post("One record", KeyphrasesRequest, Result, without={"too_many_records"}),
    "/keyphrases/batch": _post(
        "Many records", BatchRequest, BatchResponse, without={"record_too_long", "no_text"}
    ),
}
HEALTH: Json = {
    "tags": ["status"],
    "response_model": Health,
    "responses": {503: _problem_response(503, ["not_ready"])},
}
INFO: Json = {"tags": ["status"]}
METRICS: Json = {"tags": ["status"], "response_class": PlainTextResponse}

_EXAMPLES = {  # Of a request and its response.
    "/keyphrases": (_RECORD | {"options": {"max_absent": 2}}, _RESULT),
    "/keyphrases/batch": (
        {"records": [_RECORD, {"id": 124, "title": ""}], "options": {"max_absent": 2}},
        {"results": [_RESULT, _FAILURE]},
    ),
}


def complete_document(app: FastAPI, *, needs_key: bool) -> None:
    """The document is built when it is first asked for, which spares the start."""
    generate = app.openapi

    def openapi() -> Json:
        if app.openapi_schema is None:
            document = generate()
            _add_schemas(document["components"]["schemas"])
            _add_examples_and_security(document, needs_key=needs_key)
        return generate()

    app.openapi = openapi  # type: ignore[method-assign]


def _add_schemas(schemas: Json) -> None:
    for body in (KeyphrasesRequest, BatchRequest, BatchRecord, Problem):
        schema = TypeAdapter(body).json_schema(ref_template=SCHEMAS + "{model}")
        schemas |= schema.pop("$defs", {}) | {body.__name__: schema}
    schemas["BatchRequest"]["properties"]["records"]["items"] = {"$ref": f"{SCHEMAS}BatchRecord"}
    schemas["Problem"]["properties"]["code"]["examples"] = list(KINDS)


def _add_examples_and_security(document: Json, *, needs_key: bool) -> None:
    scheme = {"type": "http", "scheme": "bearer", "description": "HYANS_API_KEY, if it is set."}
    document["components"]["securitySchemes"] = {"apiKey": scheme}
    for path, (request, response) in _EXAMPLES.items():
        operation = document["paths"][path]["post"]
        operation["security"] = [{"apiKey": []}] if needs_key else [{}, {"apiKey": []}]
        operation["requestBody"]["content"]["application/json"]["example"] = request
        operation["responses"]["200"]["content"]["application/json"]["example"] = response
