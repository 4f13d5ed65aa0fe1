"""The OpenAPI document: what FastAPI cannot see in routes that read their own bodies."""

import json
from collections.abc import Iterable
from itertools import groupby

from fastapi import FastAPI
from pydantic import BaseModel, TypeAdapter

from service.api.http.bodies import JSON
from service.api.http.protection import OPEN_ROUTES
from service.api.http.schemas import Json
from service.api.problems import HEADERS_BY_STATUS, MEDIA_TYPE, PROBLEM_TYPES, Problem, ProblemError

SCHEMAS = "#/components/schemas/"
EXAMPLE_AS_TEXT = "x-example"  # FastAPI would strip the nulls from an example given as values.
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
PROBLEMS_OF_ANY_PREDICTION = (
    "unauthorized",
    "body_too_large",
    "too_much_work",
    "unsupported_media_type",
    "queue_full",
    "internal_error",
    "not_ready",
    "deadline_exceeded",
)


def problem_responses(*codes: str) -> dict[int | str, Json]:
    """Describes these problems by status, for the `responses` of a route."""
    in_order = [code for code in PROBLEM_TYPES if code in codes]
    by_status = groupby(in_order, key=lambda code: PROBLEM_TYPES[code].status)
    return {status: _problem_response(status, list(group)) for status, group in by_status}


def prediction_route(
    body: type,
    reply: object,
    examples: tuple[object, object],
    problems: Iterable[str],
    media_type: str = JSON,
    query: type[BaseModel] | None = None,
) -> Json:
    """Describes a route that takes records, as arguments for its decorator.

    The examples are of a request and its response. `body` must be given to `complete_document`.
    """
    request_example, response_example = examples
    done = {
        "description": "Done.",
        "headers": _headers("X-Cache"),
        EXAMPLE_AS_TEXT: json.dumps(response_example),
    }
    content = {"schema": {"$ref": SCHEMAS + body.__name__}, "example": request_example}
    return {
        "response_model": reply,
        "responses": {200: done} | problem_responses(*PROBLEMS_OF_ANY_PREDICTION, *problems),
        "openapi_extra": {
            "parameters": [REQUEST_ID, *(_query_parameters(query) if query else [])],
            "requestBody": {"required": True, "content": {media_type: content}},
        },
    }


def complete_document(app: FastAPI, bodies: Iterable[type], *, needs_key: bool) -> None:
    """Makes the app add the bodies' schemas and the API key when its document is first built."""
    generate = app.openapi

    def openapi() -> Json:
        if app.openapi_schema is None:
            document = generate()
            _add_schemas(document["components"]["schemas"], bodies)
            _correct_responses(document)
            _add_security(document, needs_key=needs_key)
        return generate()

    app.openapi = openapi  # type: ignore[method-assign]


def _query_parameters(query: type[BaseModel]) -> list[Json]:
    fields = query.model_json_schema()["properties"]
    return [{"name": name, "in": "query", "schema": schema} for name, schema in fields.items()]


def _headers(*names: str) -> Json:
    return {
        name: {"description": RESPONSE_HEADERS[name], "schema": {"type": "string"}}
        for name in ("X-Request-ID", "Server-Timing", *names)
    }


def _problem_response(status: int, codes: list[str]) -> Json:
    examples = {code: {"value": ProblemError(code).document()} for code in codes}
    return {
        "description": " ".join(f"`{code}`: {PROBLEM_TYPES[code].meaning}" for code in codes),
        "headers": _headers(*HEADERS_BY_STATUS.get(status, ())),
        "content": {MEDIA_TYPE: {"schema": {"$ref": f"{SCHEMAS}Problem"}, "examples": examples}},
    }


def _add_schemas(schemas: Json, bodies: Iterable[type]) -> None:
    for body in (*bodies, Problem):
        schema = TypeAdapter(body).json_schema(ref_template=SCHEMAS + "{model}")
        schemas |= schema.pop("$defs", {}) | {body.__name__: schema}
    schemas["BatchRequest"]["properties"]["records"]["items"] = {"$ref": f"{SCHEMAS}BatchRecord"}
    schemas["Problem"]["properties"]["code"]["examples"] = list(PROBLEM_TYPES)


def _correct_responses(document: Json) -> None:
    """Puts the examples in place, and removes FastAPI's form of a 422, which is never sent."""
    for name in ("HTTPValidationError", "ValidationError"):
        document["components"]["schemas"].pop(name, None)
    for operations in document["paths"].values():
        for operation in operations.values():
            responses = operation["responses"]
            if "422" in responses and MEDIA_TYPE not in responses["422"]["content"]:
                del responses["422"]
            done = responses.get("200", {})
            if EXAMPLE_AS_TEXT in done:
                done["content"][JSON]["example"] = json.loads(done.pop(EXAMPLE_AS_TEXT))


def _add_security(document: Json, *, needs_key: bool) -> None:
    scheme = {"type": "http", "scheme": "bearer", "description": "HYANS_API_KEY, if it is set."}
    document["components"]["securitySchemes"] = {"apiKey": scheme}
    for path, operations in document["paths"].items():
        if path not in OPEN_ROUTES:
            for operation in operations.values():
                operation["security"] = [{"apiKey": []}] if needs_key else [{}, {"apiKey": []}]
