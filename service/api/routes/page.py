"""The try-it page and its files."""

from pathlib import Path

from fastapi import APIRouter, Response

from service.api.problems import ProblemError

FOLDER = Path(__file__).parent.parent / "static"
MEDIA_TYPES = {  # Not the system's table, which may be missing or wrong.
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".png": "image/png",
    ".svg": "image/svg+xml",
}
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "connect-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}
# A name from a request only ever picks from this table, so it never becomes a path.
FILES = {path.name: path for path in FOLDER.glob("*") if path.suffix in MEDIA_TYPES}

router = APIRouter(include_in_schema=False)


@router.get("/static/{name}")
async def static(name: str) -> Response:
    if (path := FILES.get(name)) is None:
        raise ProblemError("not_found")
    return Response(path.read_bytes(), headers=HEADERS, media_type=MEDIA_TYPES[path.suffix])


@router.get("/")
async def page() -> Response:
    return await static("index.html")
