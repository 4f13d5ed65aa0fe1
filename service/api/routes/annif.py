"""Annif's REST API, so that the programs that call Annif can call hyans.

Each thesaurus is a project, and one more project gives free keyphrases.
"""

import json
from collections.abc import Sequence
from typing import Annotated, TypeVar
from urllib.parse import quote

from fastapi import APIRouter, Depends, Path, Request, Response
from pydantic import BaseModel, ValidationError

from model.record import Record
from service.api.encoded_result import EncodedResult
from service.api.http.bodies import FORM, read_form, read_json
from service.api.http.openapi import prediction_route, problem_responses
from service.api.http.schemas import BatchRecord
from service.api.http.validation import check_batch_size, describe_faults, to_record
from service.api.problems import ProblemError
from service.api.routes import annif_schemas as annif
from service.api.routes.context import AppContext, context_of, results_response
from service.api.settings import KEYPHRASE_PROJECT
from service.api.telemetry.middleware import LOG_FIELDS
from service.engine.options import Options

BODIES = (annif.SuggestForm, annif.SuggestBatchRequest)
KEYPHRASE_URN = "urn:hyans:keyphrase:"
MOST_SUGGESTIONS = 100

Schema = TypeVar("Schema", bound=BaseModel)

_TEXT = "We train graph neural networks for graph colouring."
_SUGGESTION = annif.AnnifSuggestion(
    uri=f"{KEYPHRASE_URN}graph%20coloring", label="graph colouring", notation=None, score=0.71
)
_SUGGEST_DOCS = prediction_route(
    annif.SuggestForm,
    annif.AnnifSuggestions,
    examples=({"text": _TEXT, "limit": 1}, {"results": [_SUGGESTION]}),
    problems=("bad_request", "not_found", "record_too_long"),
    media_type=FORM,
)
_SUGGEST_BATCH_DOCS = prediction_route(
    annif.SuggestBatchRequest,
    list[annif.DocumentSuggestions],
    examples=(
        {"documents": [{"document_id": "123", "text": _TEXT}]},
        [{"document_id": "123", "results": [_SUGGESTION]}],
    ),
    problems=("invalid_json", "bad_request", "not_found", "record_too_long", "too_many_records"),
    query=annif.SuggestParameters,
)

router = APIRouter(prefix="/v1", tags=["annif"], responses=problem_responses("unauthorized"))


async def _known_project(
    project_id: Annotated[str, Path(examples=[KEYPHRASE_PROJECT])], request: Request
) -> str:
    if project_id not in (known := _project_ids(context_of(request))):
        raise ProblemError("not_found", f"Project not found. The projects are {', '.join(known)}.")
    return project_id


ProjectId = Annotated[str, Depends(_known_project)]


@router.get("/")
async def annif_info(request: Request) -> annif.AnnifInfo:
    """The name of this API, and the version of hyans."""
    return annif.AnnifInfo(title="Annif REST API, served by hyans", version=request.app.version)


@router.get("/vocabs")
async def list_vocabs(request: Request) -> annif.AnnifVocabularies:
    """The loaded thesauri."""
    context = context_of(request)
    return {"vocabs": [_vocabulary(context, name) for name in context.engine.thesauri]}


@router.get("/projects")
async def list_projects(request: Request) -> annif.AnnifProjects:
    """A project for each thesaurus, and `keyphrases` for free phrases."""
    context = context_of(request)
    return {"projects": [_project(context, name) for name in _project_ids(context)]}


@router.get("/projects/{project_id}", responses=problem_responses("not_found"))
async def show_project(project: ProjectId, request: Request) -> annif.AnnifProject:
    """One project."""
    context = context_of(request)
    return _project(context, project)


@router.post("/projects/{project_id}/suggest", **_SUGGEST_DOCS)
async def suggest(project: ProjectId, request: Request) -> Response:
    """Subjects or keyphrases for one text, best first."""
    context = context_of(request)
    form = _validate(annif.SuggestForm, await read_form(request))
    record = to_record(BatchRecord(title=form.metadata_title, text=form.text), context.settings)
    results = await _predict(request, context, project, [record], form)
    reply = annif.AnnifSuggestions(results=_suggestions(results[0], form.limit))
    return results_response(request, json.dumps(reply).encode(), results)


@router.post("/projects/{project_id}/suggest-batch", **_SUGGEST_BATCH_DOCS)
async def suggest_batch(project: ProjectId, request: Request) -> Response:
    """Subjects or keyphrases for up to 32 texts, in the same order."""
    context = context_of(request)
    settings = context.settings
    parameters = _validate(annif.SuggestParameters, dict(request.query_params))
    documents = _validate(annif.SuggestBatchRequest, await read_json(request, settings)).documents
    check_batch_size("documents", len(documents), settings)
    records = [
        to_record(BatchRecord(title=document.metadata.get("title"), text=document.text), settings)
        for document in documents
    ]
    results = await _predict(request, context, project, records, parameters)
    reply = [
        annif.DocumentSuggestions(
            results=_suggestions(result, parameters.limit), document_id=document.document_id
        )
        for result, document in zip(results, documents, strict=True)
    ]
    request.scope[LOG_FIELDS]["records"] = len(documents)
    return results_response(request, json.dumps(reply).encode(), results)


@router.post(
    "/projects/{project_id}/learn",
    status_code=403,
    responses=problem_responses("forbidden", "not_found"),
    response_class=Response,
)
async def learn(project: ProjectId) -> None:
    """Always refused: a running server learns nothing."""
    raise ProblemError("forbidden", "A running server learns nothing. Use `hyans learn`.")


def _project_ids(context: AppContext) -> list[str]:
    return [*context.engine.thesauri, KEYPHRASE_PROJECT]


def _vocabulary(context: AppContext, name: str) -> annif.AnnifVocabulary:
    size = None if name == KEYPHRASE_PROJECT else context.engine.thesauri[name].size
    return annif.AnnifVocabulary(vocab_id=name, languages=["en"], size=size, loaded=True)


def _project(context: AppContext, name: str) -> annif.AnnifProject:
    return annif.AnnifProject(
        project_id=name,
        name="Free keyphrases" if name == KEYPHRASE_PROJECT else name,
        language="en",
        backend={"backend_id": "hyans"},
        vocab=_vocabulary(context, name),
        vocab_language="en",
        is_trained=True,  # Clients offer only trained projects, and ours need no training.
        modification_time=None,
    )


def _validate(schema: type[Schema], value: object) -> Schema:
    """Validates a part of a request. Annif answers 400 where our own routes answer 422."""
    try:
        return schema.model_validate(value)
    except ValidationError as error:
        raise ProblemError("bad_request", describe_faults(error.errors())) from None


async def _predict(
    request: Request,
    context: AppContext,
    project: str,
    records: Sequence[Record],
    parameters: annif.SuggestParameters,
) -> list[EncodedResult]:
    limit, threshold = min(parameters.limit, MOST_SUGGESTIONS), parameters.threshold
    if project == KEYPHRASE_PROJECT:
        options = Options(max_present=limit, max_absent=limit, min_score=threshold)
    else:
        options = Options(
            max_present=0, max_absent=0, thesaurus=project, max_subjects=limit, min_score=threshold
        )
    results = await context.predict(request, records, options)
    for result in results:
        # Annif's shapes have no place for an error, and an empty list would hide it.
        if result.error and result.error["retryable"]:
            raise ProblemError(result.error["code"], result.error["message"])
    return results


def _suggestions(encoded: EncodedResult, limit: int) -> list[annif.AnnifSuggestion]:
    result = encoded.decode()
    if "subjects" in result:
        return [
            annif.AnnifSuggestion(
                uri=subject["uri"],
                label=subject["label"],
                notation=subject["notation"],
                score=subject["score"],
            )
            for subject in result["subjects"]
        ]
    return [
        annif.AnnifSuggestion(
            uri=KEYPHRASE_URN + quote(phrase["key"], safe=""),
            label=phrase["text"],
            notation=None,
            score=phrase["score"],
        )
        for phrase in result["keyphrases"][: min(limit, MOST_SUGGESTIONS)]
    ]
