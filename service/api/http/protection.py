"""The dependencies of the whole app: the API key, and the size that a body declares."""

import hashlib
import hmac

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
    if settings.api_key is None:
        return [Depends(check_declared_size)]
    key_digest = _digest(settings.api_key.get_secret_value().encode())

    # One dependency rather than two, since FastAPI takes longer to solve one than these to run.
    async def check_key_and_size(request: Request) -> None:
        if request.scope["route"].path not in OPEN_ROUTES and not _has_key(request, key_digest):
            raise ProblemError("unauthorized", "Send the API key as `Authorization: Bearer <key>`.")
        await check_declared_size(request)

    return [Depends(check_key_and_size)]


async def check_declared_size(request: Request) -> None:
    """Refuses a body that is too large, or has no room, before any of it is read."""
    declared = int(request.headers.get("content-length", 0))  # h11 has checked its form.
    request.scope[TRANSFER].check_body_size(declared)


def _has_key(request: Request, key_digest: bytes) -> bool:
    # Starlette decodes headers as Latin-1, so this gives back the bytes that were sent.
    scheme, _, sent = request.headers.get("authorization", "").encode("latin-1").partition(b" ")
    # Digests are all of one length, so the time taken does not tell the key's either.
    matches = hmac.compare_digest(_digest(sent.strip()), key_digest)
    return matches and scheme.lower() == b"bearer"


def _digest(key: bytes) -> bytes:
    return hashlib.sha256(key).digest()
