"""Takes the POST routes past FastAPI's own layers, which would double the cost of a cache hit."""

from collections.abc import Awaitable, Callable, Mapping

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from service.api.failures import respond_to_failure

Endpoint = Callable[[Request], Awaitable[Response]]


class Shortcut:
    def __init__(self, app: ASGIApp, posts: Mapping[str, Endpoint]) -> None:
        self._app = app
        self._posts = posts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "POST" or scope["path"] not in self._posts:
            await self._app(scope, receive, send)
            return
        request = Request(scope, receive)
        try:
            response = await self._posts[scope["path"]](request)
        except Exception as error:
            response = await respond_to_failure(request, error)
        await response(scope, receive, send)
