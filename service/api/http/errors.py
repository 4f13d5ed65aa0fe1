"""Turns whatever ends a request early into a problem document."""

from http import HTTPStatus

import orjson
from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from service.api.http.validation import describe_faults
from service.api.problems import MEDIA_TYPE, PROBLEM_TYPES, ProblemError
from service.api.telemetry import metrics
from service.api.telemetry.middleware import CLIENT_LEFT, LOG_FIELDS

HANDLED_ERRORS = (HTTPException, RequestValidationError, ClientDisconnect, Exception)


async def respond_to_error(request: Request, error: Exception) -> Response:
    if isinstance(error, ClientDisconnect):
        return Response(status_code=CLIENT_LEFT)
    problem = _as_problem(error)
    request.scope[LOG_FIELDS]["code"] = problem.code
    if request.method == "POST" and problem.code in metrics.REJECTION_REASONS:
        metrics.REJECTIONS.labels(problem.code).inc()
    body = orjson.dumps(problem.document())
    return Response(body, problem.status_code, problem.headers, MEDIA_TYPE)


def _as_problem(error: Exception) -> ProblemError:
    if isinstance(error, ProblemError):
        return error
    if isinstance(error, RequestValidationError):
        return ProblemError("invalid_request", describe_faults(error.errors()))
    if isinstance(error, HTTPException):
        return _keeping_status(error)
    return ProblemError("internal_error")


def _keeping_status(error: HTTPException) -> ProblemError:
    """Makes a problem of a plain HTTP error. Its code is the status's name: `not_found`."""
    status = HTTPStatus(error.status_code)
    code, detail = status.name.lower(), str(error.detail or status.phrase)
    if detail == status.phrase and code in PROBLEM_TYPES:
        detail = PROBLEM_TYPES[code].meaning
    return ProblemError(code, detail, status.value, error.headers)
