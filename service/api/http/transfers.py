"""Keeps each request's deadline, and counts its bytes until its answer has been sent.

This is a middleware because it must cover the upload however a route reads its body: FastAPI
reads a declared form before it runs any dependency.
"""

import asyncio
from contextlib import suppress

from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from service.api.http.errors import respond_to_error
from service.api.problems import ProblemError
from service.api.scheduling.admission import Capacity
from service.api.settings import Settings
from service.api.telemetry import metrics

SMALL_BODY_BYTES = 64 * 1024
PIECE_BYTES = 64 * 1024  # uvicorn takes the next piece only when the socket has taken the last.
LINGER_SECONDS = 2.0
TRANSFER = "hyans.transfer"  # The key of the request's `Transfer` in the ASGI scope.


class TransferMiddleware:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._max_body_bytes = settings.max_body_bytes
        self._seconds = settings.request_timeout_seconds
        self._bytes = Capacity(settings.max_bytes_in_flight, SMALL_BODY_BYTES)
        metrics.BYTES_IN_FLIGHT.set_function(lambda: self._bytes.taken)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        transfer = Transfer(scope, receive, send, self._bytes, self._max_body_bytes)
        scope[TRANSFER] = transfer
        try:
            if not await self._run_within_deadline(scope, transfer):
                detail = f"No answer within {self._seconds:g} s. Try again, or send less at once."
                problem = ProblemError("deadline_exceeded", detail)
                response = await respond_to_error(Request(scope), problem)
                await response(scope, transfer.receive, transfer.send)
        finally:
            transfer.release()
            del scope[TRANSFER]  # A reference cycle would leave each request to the collector.

    async def _run_within_deadline(self, scope: Scope, transfer: "Transfer") -> bool:
        """Runs the app, and tells whether it began its answer in time."""

        async def send(message: Message) -> None:
            if message["type"] == "http.response.start":
                deadline.reschedule(None)  # The connection's own limits deal with a slow reader.
            await transfer.send(message)

        try:
            async with asyncio.timeout(self._seconds) as deadline:
                await self._app(scope, transfer.receive, send)
        except TimeoutError:
            if not deadline.expired():
                raise
        return not deadline.expired()


class Transfer:
    """One request's body and answer. It holds room for the larger of the two."""

    def __init__(
        self, scope: Scope, receive: Receive, send: Send, room: Capacity, max_body_bytes: int
    ) -> None:
        self._receive, self._send = receive, send
        self._headers = scope["headers"]
        self._room = room
        self._max_body_bytes = max_body_bytes
        self._is_uploading = scope["method"] == "POST"
        self._received = 0
        self._held = 0

    def check_body_size(self, size: int) -> None:
        """Refuses a body that is too large, or has no room now. It takes no room yet."""
        if size > self._max_body_bytes:
            raise ProblemError(
                "body_too_large",
                f"The body is over the limit of {self._max_body_bytes:,} bytes. Send less at once.",
            )
        if missing := self._room_missing_for(size):
            self._room.check(missing, already_held=self._held)

    def reserve(self, size: int) -> None:
        """Makes room for the request to hold this many bytes, or refuses it."""
        if missing := self._room_missing_for(size):
            self._room.check(missing, already_held=self._held)
            self._hold(size)

    def release(self) -> None:
        self._room.release(self._held)
        self._held = 0

    async def wait_for_disconnect(self) -> None:
        while (await self._receive())["type"] != "http.disconnect":
            pass

    async def receive(self) -> Message:
        message = await self._receive()
        self._is_uploading = message.get("more_body", False)
        self._received += len(message.get("body", b""))
        self.check_body_size(self._received)
        self._hold(self._received)
        return message

    async def send(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            if self._is_uploading and b"expect" in dict(self._headers):
                # The body may never come, and the next request would be taken for it.
                message["headers"] = [*message["headers"], (b"connection", b"close")]
            await self._send(message)
        elif self._is_uploading or len(message.get("body", b"")) > PIECE_BYTES:
            await self._send_in_pieces(message.get("body", b""))
            if not message.get("more_body"):
                await self._finish()
        else:
            await self._send(message)

    async def _send_in_pieces(self, body: bytes) -> None:
        self._hold(len(body))
        for start in range(0, len(body), PIECE_BYTES):
            piece = body[start : start + PIECE_BYTES]
            await self._send({"type": "http.response.body", "body": piece, "more_body": True})

    async def _finish(self) -> None:
        """Ends the answer, after letting an unfinished upload run out.

        Closing on a client that is still sending resets the connection, and the answer is lost.
        """
        if self._is_uploading:
            self.release()
            with suppress(TimeoutError):
                async with asyncio.timeout(LINGER_SECONDS):
                    while (await self._receive()).get("more_body"):
                        pass
        await self._send({"type": "http.response.body"})

    def _hold(self, size: int) -> None:
        missing = self._room_missing_for(size)
        self._room.take(missing)
        self._held += missing

    def _room_missing_for(self, size: int) -> int:
        # A huge answer counts as half the limit: one such can always be sent, but never two.
        return max(0, min(size, self._room.limit // 2) - self._held)
