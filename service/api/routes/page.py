"""The try-it page and its files."""

from pathlib import Path

from fastapi import FastAPI, Response

from service.api.problems import Refusal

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


def add_page_routes(app: FastAPI) -> None:
    # A name from a request only ever picks from this table, so it never becomes a path.
    files = {path.name: path for path in FOLDER.glob("*") if path.suffix in MEDIA_TYPES}

    @app.get("/static/{name}", include_in_schema=False)
    async def static(name: str) -> Response:
        if (path := files.get(name)) is None:
            raise Refusal("not_found")
        return Response(path.read_bytes(), headers=HEADERS, media_type=MEDIA_TYPES[path.suffix])

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return await static("index.html")
