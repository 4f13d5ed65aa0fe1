"""Why a request fails: the stable codes, and their form under RFC 9457."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import NamedTuple

from starlette.exceptions import HTTPException
from typing_extensions import TypedDict

MEDIA_TYPE = "application/problem+json"
RETRY_AFTER = {"Retry-After": "1"}
HEADERS_BY_STATUS = {401: {"WWW-Authenticate": "Bearer"}, 429: RETRY_AFTER, 503: RETRY_AFTER}


class ProblemType(NamedTuple):
    status: int
    meaning: str


PROBLEM_TYPES = {
    "invalid_json": ProblemType(400, "The body is not JSON in UTF-8."),
    "bad_request": ProblemType(400, "A form or a parameter is malformed or has a wrong value."),
    "unauthorized": ProblemType(401, "The API key is missing or wrong."),
    "forbidden": ProblemType(403, "The server does not allow this operation."),
    "not_found": ProblemType(404, "There is no such route or project; /docs lists the routes."),
    "method_not_allowed": ProblemType(405, "Use a method that the Allow header names."),
    "body_too_large": ProblemType(413, "The body is past its limit."),
    "too_many_records": ProblemType(413, "The batch is past its limit."),
    "record_too_long": ProblemType(413, "The record is past its limit."),
    "too_much_work": ProblemType(413, "The request holds more work than could meet the deadline."),
    "unsupported_media_type": ProblemType(415, "The body is compressed, or of another media type."),
    "invalid_request": ProblemType(422, "A field or an option is unknown, or has a wrong value."),
    "no_text": ProblemType(422, "None of title, abstract and text holds words."),
    "queue_full": ProblemType(429, "The server is full; try again after Retry-After seconds."),
    "internal_error": ProblemType(500, "The server failed; its log has the cause."),
    "not_ready": ProblemType(
        503, "This server cannot take work now; try again, or try another replica."
    ),
    "deadline_exceeded": ProblemType(504, "The request was not answered within its deadline."),
}


class Problem(TypedDict):
    """A failed request (RFC 9457). Act on `code`, which is stable; `detail` is for people."""

    type: str
    title: str
    status: int
    code: str
    detail: str


class ProblemError(HTTPException):
    """Ends a request with a problem document. The detail never quotes a value that was sent."""

    def __init__(
        self,
        code: str,
        detail: str | None = None,
        status: int | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        """A code that is not in `PROBLEM_TYPES` needs both its detail and its status."""
        self.code = code
        status = status or PROBLEM_TYPES[code].status
        detail = detail or PROBLEM_TYPES[code].meaning
        super().__init__(status, detail, headers or HEADERS_BY_STATUS.get(status))

    def document(self) -> Problem:
        return Problem(
            type="about:blank",
            title=HTTPStatus(self.status_code).phrase,
            status=self.status_code,
            code=self.code,
            detail=self.detail,
        )
