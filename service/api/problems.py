"""Why a request fails: the stable codes, and their form under RFC 9457."""

from http import HTTPStatus
from typing import NamedTuple

from typing_extensions import TypedDict

MEDIA_TYPE = "application/problem+json"
RETRY_AFTER = {"Retry-After": "1"}
HEADERS_BY_STATUS = {401: {"WWW-Authenticate": "Bearer"}, 429: RETRY_AFTER, 503: RETRY_AFTER}


class Kind(NamedTuple):
    status: int
    meaning: str


KINDS = {
    "invalid_json": Kind(400, "The body is not JSON in UTF-8."),
    "unauthorized": Kind(401, "The API key is missing or wrong."),
    "not_found": Kind(404, "There is no such route; /docs lists them."),
    "method_not_allowed": Kind(405, "Use a method that the Allow header names."),
    "body_too_large": Kind(413, "The body is past its limit."),
    "too_many_records": Kind(413, "The batch is past its limit."),
    "record_too_long": Kind(413, "The record is past its limit."),
    "too_much_work": Kind(413, "The request holds more work than could meet the deadline."),
    "unsupported_media_type": Kind(415, "The body is not sent as uncompressed application/json."),
    "invalid_request": Kind(422, "A field or an option is unknown, or has a wrong value."),
    "no_text": Kind(422, "None of title, abstract and text holds words."),
    "queue_full": Kind(429, "The server is full; try again after Retry-After seconds."),
    "internal_error": Kind(500, "The server failed; its log has the cause."),
    "not_ready": Kind(503, "This server cannot take work now; try again, or try another replica."),
    "deadline_exceeded": Kind(504, "The request was not answered within its deadline."),
}


class Problem(TypedDict):
    """A failed request (RFC 9457). Act on `code`, which is stable; `detail` is for people."""

    type: str
    title: str
    status: int
    code: str
    detail: str


class Refusal(Exception):
    """Ends a request with a problem. The detail never quotes a value that was sent."""

    def __init__(self, code: str, detail: str | None = None) -> None:
        self.code = code
        self.status = KINDS[code].status
        self.detail = detail or KINDS[code].meaning
        super().__init__(self.detail)

    def problem(self) -> Problem:
        title = HTTPStatus(self.status).phrase
        return Problem(
            type="about:blank", title=title, status=self.status, code=self.code, detail=self.detail
        )
