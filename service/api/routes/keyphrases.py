"""The two routes that take records.

They validate their own bodies and write their own JSON: FastAPI's way would fail a batch for one
record, and validate each cached result a second time.
"""

from fastapi import FastAPI, Request, Response

from model.record import Record
from service.api.encoded_result import EncodedResult
from service.api.http.bodies import read_json
from service.api.http.openapi import prediction_route
from service.api.http.schemas import BatchRecord, BatchRequest, BatchResponse, KeyphrasesRequest
from service.api.http.validation import RejectedRecord, read_batch, read_single
from service.api.problems import PROBLEM_TYPES, ProblemError
from service.api.routes.context import context_of, results_response
from service.api.telemetry.middleware import LOG_FIELDS
from service.engine.options import Options
from service.engine.results import Keyphrase, Result, Span, answered, failed

BODIES = (KeyphrasesRequest, BatchRequest, BatchRecord)

_RECORD = {
    "id": "oai:example.org:123",
    "title": "Graph colouring with <i>GNNs</i>",
    "abstract": "<jats:p>We train graph neural networks for graph colouring.</jats:p>",
}
_OPTIONS = {"options": {"max_absent": 2}}
_MODEL = "hyans-h-0123456789ab"
_SPANS = [Span(field="title", start=0, end=15), Span(field="abstract", start=43, end=58)]
_PHRASE = Keyphrase(
    text="graph colouring", key="graph coloring", kind="present", score=0.71, spans=_SPANS
)
_RESULT = answered(_RECORD["id"], _MODEL, [_PHRASE], [])
_FAILURE = failed(124, _MODEL, "no_text", PROBLEM_TYPES["no_text"].meaning)
_SINGLE_DOCS = prediction_route(
    KeyphrasesRequest,
    Result,
    examples=(_RECORD | _OPTIONS, _RESULT),
    problems=("invalid_json", "invalid_request", "record_too_long", "no_text"),
)
_BATCH_DOCS = prediction_route(
    BatchRequest,
    BatchResponse,
    examples=(
        {"records": [_RECORD, {"id": 124, "title": ""}], **_OPTIONS},
        {"results": [_RESULT, _FAILURE]},
    ),
    problems=("invalid_json", "invalid_request", "too_many_records"),
)


def add_routes(app: FastAPI) -> None:
    """Adds the routes to the app itself, because those of an included router are matched twice."""
    app.post("/keyphrases", summary="One record", tags=["keyphrases"], **_SINGLE_DOCS)(keyphrases)
    app.post("/keyphrases/batch", summary="Many records", tags=["keyphrases"], **_BATCH_DOCS)(
        keyphrases_batch
    )


async def keyphrases(request: Request) -> Response:
    """The present and absent keyphrases of one record, and its subjects if asked for."""
    context = context_of(request)
    record, options = read_single(await read_json(request, context.settings), context.settings)
    (result,) = await context.predict(request, [record], options)
    if result.error:
        code = result.error["code"]
        known_code = code if code in PROBLEM_TYPES else "invalid_request"
        raise ProblemError(known_code, result.error["message"])
    return results_response(request, result.to_json(record.id), [result])


async def keyphrases_batch(request: Request) -> Response:
    """One result for each record, in the same order. A bad record fails alone."""
    context = context_of(request)
    items, options = read_batch(await read_json(request, context.settings), context.settings)
    records = [item for item in items if isinstance(item, Record)]
    predicted = iter(await context.predict(request, records, options))
    model = context.engine.fingerprint
    results = [
        next(predicted) if isinstance(item, Record) else _rejection(item, options, model)
        for item in items
    ]
    request.scope[LOG_FIELDS]["records"] = len(items)
    encoded = (result.to_json(item.id) for result, item in zip(results, items, strict=True))
    return results_response(request, b'{"results":[%b]}' % b",".join(encoded), results)


def _rejection(record: RejectedRecord, options: Options, model: str) -> EncodedResult:
    result = failed(None, model, record.code, record.message)
    if options.thesaurus is not None:
        result["subjects"] = []
    return EncodedResult.of(result)
