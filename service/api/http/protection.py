"""The dependencies of the whole app: the API key, the size of a body and the deadline."""

import asyncio
import hashlib
import hmac
from collections.abc import AsyncIterator

from fastapi import Depends, Request, params

from service.api.http.transfers import TRANSFER
from service.api.problems import ProblemError
from service.api.settings import Settings

# These routes hold no user data. Every other one, and so any new one, needs the key.
OPEN_ROUTES = frozenset(
    {"/", "/static/{name}", "/docs", "/info", "/health/live", "/health/ready", "/metrics"}
)


def protection(settings: Settings) -> list[params.Depends]:
    """Lists the dependencies that run before every route."""
    api_key = settings.api_key.get_secret_value() if settings.api_key else None
    seconds = settings.request_timeout_seconds

    async def require_key(request: Request) -> None:
        if request.scope["route"].path not in OPEN_ROUTES and not _has_key(request, api_key or ""):
            raise ProblemError("unauthorized", "Send the API key as `Authorization: Bearer <key>`.")

    async def enforce_limits(request: Request) -> AsyncIterator[None]:
        request.scope[TRANSFER].check_body_size(_declared_length(request))
        try:
            async with asyncio.timeout(seconds):
                yield
        except TimeoutError:
            detail = f"No answer within {seconds:g} s. Try again, or send less at once."
            raise ProblemError("deadline_exceeded", detail) from None

    # With this scope the deadline ends when the route returns, before the answer is sent.
    limits = Depends(enforce_limits, scope="function")
    return [Depends(require_key), limits] if api_key else [limits]


def _has_key(request: Request, api_key: str) -> bool:
    # Starlette decodes headers as Latin-1, so this gives back the bytes that were sent.
    scheme, _, sent = request.headers.get("authorization", "").encode("latin-1").partition(b" ")
    # Digests are all of one length, so the time taken does not tell the key's either.
    matches = hmac.compare_digest(_digest(sent.strip()), _digest(api_key.encode()))
    return matches and scheme.lower() == b"bearer"


def _digest(key: bytes) -> bytes:
    return hashlib.sha256(key).digest()


def _declared_length(request: Request) -> int:
    return int(request.headers.get("content-length", 0))  # h11 has checked its form.
