"""Lets web pages on other origins call the API (cross-origin resource sharing)."""

from collections.abc import Sequence

from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp

READABLE_HEADERS = ("Retry-After", "Server-Timing", "X-Cache", "X-Request-ID")


def allow_origins(app: ASGIApp, origins: Sequence[str]) -> ASGIApp:
    """Wraps the whole app, so that preflights need no key and pages can read every error."""
    if not origins:
        return app
    return CORSMiddleware(
        app,
        allow_origins=origins,
        allow_methods=("GET", "POST"),
        allow_headers=("*",),
        allow_private_network=True,  # A public deposit form may call a server on the campus.
        expose_headers=READABLE_HEADERS,
    )
