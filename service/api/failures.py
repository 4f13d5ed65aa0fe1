"""Turns whatever ends a request early into a problem document."""

import asyncio
import logging
from collections.abc import Mapping
from contextlib import suppress

import orjson
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from service.api import metrics
from service.api.intake import BODY_ENDED
from service.api.observer import CLIENT_LEFT, LOG_FIELDS
from service.api.problems import HEADERS_BY_STATUS, MEDIA_TYPE, Refusal

LINGER_SECONDS = 2.0

log = logging.getLogger("hyans")


class ProblemResponse(Response):
    """Answers at once, then lets an unfinished upload run out.

    Closing on a client that is still sending resets the connection, and the answer is lost.
    """

    def __init__(self, refusal: Refusal, headers: Mapping[str, str] | None = None) -> None:
        headers = headers or HEADERS_BY_STATUS.get(refusal.status)
        super().__init__(orjson.dumps(refusal.problem()), refusal.status, headers, MEDIA_TYPE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_unread = scope["method"] == "POST" and not scope.get(BODY_ENDED)
        if is_unread and b"expect" in dict(scope["headers"]):
            # The body may never come, and the next request would be taken for it.
            self.headers["Connection"] = "close"
        start = {"status": self.status_code, "headers": self.raw_headers}
        await send({"type": "http.response.start", **start})
        await send({"type": "http.response.body", "body": self.body, "more_body": True})
        if is_unread:
            with suppress(TimeoutError):
                async with asyncio.timeout(LINGER_SECONDS):
                    while (await receive()).get("more_body"):
                        pass
        await send({"type": "http.response.body"})


async def respond_to_failure(request: Request, error: Exception) -> Response:
    if isinstance(error, ClientDisconnect):
        return Response(status_code=CLIENT_LEFT)
    if isinstance(error, HTTPException):
        code = "method_not_allowed" if error.status_code == 405 else "not_found"
        return ProblemResponse(Refusal(code), error.headers)
    log_fields = request.scope[LOG_FIELDS]
    if not isinstance(error, Refusal):
        log.error("A request failed", exc_info=error, extra=log_fields)
        error = Refusal("internal_error")
    log_fields["code"] = error.code
    if request.method == "POST" and error.code in metrics.REJECTION_REASONS:
        metrics.REJECTIONS.labels(error.code).inc()
    return ProblemResponse(error)
