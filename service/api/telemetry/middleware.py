"""The outermost layer: every request gets an id, is counted, and is logged."""

import logging
import random
import re
import time
from functools import cache

from prometheus_client import Counter, Histogram
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from service.api.telemetry import metrics
from service.api.telemetry.logs import write_entry

VALID_REQUEST_ID = re.compile(rb"[\w.:=+/@-]{1,128}")
CLIENT_LEFT = 499

# Keys of the ASGI scope, under which a route adds to the log entry and to Server-Timing.
LOG_FIELDS = "hyans.log_fields"
TIMINGS = "hyans.timings"

log = logging.getLogger("hyans")


class TelemetryMiddleware:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started, status, request_id = time.perf_counter(), CLIENT_LEFT, _request_id(scope)
        scope[LOG_FIELDS] = {"request_id": request_id.decode(), "method": scope["method"]}
        if scope["method"] == "HEAD":  # uvicorn, which keeps the original, leaves out the body.
            scope = {**scope, "method": "GET"}

        async def send_with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [
                    *message["headers"],
                    (b"x-request-id", request_id),
                    (b"x-content-type-options", b"nosniff"),
                    (b"server-timing", _server_timing(scope, started)),
                ]
            await send(message)

        try:
            await self._app(scope, receive, send_with_headers)
        except Exception:
            # The app has answered 500. Raised further, the error would also cost the connection.
            log.exception("A request failed", extra=scope[LOG_FIELDS])
        finally:
            self._record(scope, status, time.perf_counter() - started)

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        route = _route_label(scope)
        requests, latency = _series(route, status)
        requests.inc()
        latency.observe(seconds)
        level = _level(scope["method"], status)
        if log.isEnabledFor(level):
            fields = {"route": route, "status": status, "duration_ms": round(1000 * seconds, 1)}
            write_entry(logging.getLevelName(level).lower(), "request", scope[LOG_FIELDS] | fields)


def _route_label(scope: Scope) -> str:
    """Gives the matched route's template. The path itself is the caller's text, and unbounded."""
    route = scope.get("route")
    if isinstance(route, Route) and not route.path.startswith("/static/"):
        return route.path
    return "other"


def _request_id(scope: Scope) -> bytes:
    for name, value in scope["headers"]:
        if name == b"x-request-id" and VALID_REQUEST_ID.fullmatch(value):
            return bytes(value)
    return b"%032x" % random.getrandbits(128)  # No secret, and so not worth a system call.


def _server_timing(scope: Scope, started: float) -> bytes:
    timings = scope.get(TIMINGS, {}) | {b"total": time.perf_counter() - started}
    return b", ".join(
        [b"%b;dur=%.1f" % (name, 1000 * seconds) for name, seconds in timings.items()]
    )


@cache
def _series(route: str, status: int) -> tuple[Counter, Histogram]:
    return metrics.REQUESTS.labels(route, status), metrics.REQUEST_SECONDS.labels(route)


def _level(method: str, status: int) -> int:
    """Chooses the log level, so that passing probes and scrapes do not drown the rest."""
    if status >= 500:
        return logging.WARNING
    return logging.INFO if method == "POST" or status >= 400 else logging.DEBUG
