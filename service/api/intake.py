"""What a POST passes before its body is parsed: the key, the media type and the size."""

import hashlib
import hmac
from collections.abc import Mapping
from typing import Self

from starlette.requests import ClientDisconnect, Request

from service.api import metrics
from service.api.admission import Allowance
from service.api.problems import Refusal
from service.api.settings import Settings

SMALL_BODY_BYTES = 64 * 1024
BODY_ENDED = "hyans.body_ended"  # A key of the ASGI scope.

RawHeaders = Mapping[bytes, bytes]


class Intake:
    """Checks the headers of requests, and keeps count of the bytes that they hold."""

    def __init__(self, settings: Settings) -> None:
        key = settings.api_key
        self._key_digest = _digest(key.get_secret_value().encode()) if key else None
        self._max_body_bytes = settings.max_body_bytes
        self._room = Allowance(
            settings.max_bytes_in_flight, SMALL_BODY_BYTES, metrics.BYTES_IN_FLIGHT
        )

    def admit(self, request: Request) -> "Upload":
        headers = dict(request.scope["headers"])
        self._check_key(headers)
        _check_media_type(headers)
        upload = Upload(request, self._room, self._max_body_bytes)
        upload.check_room(_declared_length(headers))
        return upload

    def _check_key(self, headers: RawHeaders) -> None:
        if self._key_digest is None:
            return
        scheme, _, key = headers.get(b"authorization", b"").partition(b" ")
        # Digests are all of one length, so the time taken does not tell the key's either.
        matches = hmac.compare_digest(_digest(key.strip()), self._key_digest)
        if not matches or scheme.lower() != b"bearer":
            raise Refusal("unauthorized", "Send the API key as `Authorization: Bearer <key>`.")


class Upload:
    """A request's body. Bytes count as they arrive, so a mere promise of them holds no room."""

    def __init__(self, request: Request, room: Allowance, max_bytes: int) -> None:
        self._request = request
        self._room = room
        self._max_bytes = max_bytes
        self._size = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._room.release(self._size)

    def check_room(self, more_bytes: int) -> None:
        if self._size + more_bytes > self._max_bytes:
            detail = f"The body is over the limit of {self._max_bytes:,} bytes. Send less at once."
            raise Refusal("body_too_large", detail)
        self._room.check(more_bytes, already_held=self._size)

    async def read(self) -> bytes:
        scope, chunks = self._request.scope, []
        while not scope.get(BODY_ENDED):
            message = await self._request.receive()
            if message["type"] == "http.disconnect":
                raise ClientDisconnect
            scope[BODY_ENDED] = not message.get("more_body")
            chunks.append(chunk := message.get("body", b""))
            self.check_room(len(chunk))
            self._size += len(chunk)
            self._room.take(len(chunk))
        return b"".join(chunks)


def _digest(key: bytes) -> bytes:
    return hashlib.sha256(key).digest()


def _declared_length(headers: RawHeaders) -> int:
    try:
        return int(headers.get(b"content-length", 0))
    except ValueError:  # HTTP also allows "5, 5". The bytes are counted as they come in any case.
        return 0


def _check_media_type(headers: RawHeaders) -> None:
    media_type = headers.get(b"content-type", b"").partition(b";")[0].strip().lower()
    if media_type != b"application/json" and not media_type.endswith(b"+json"):
        raise Refusal("unsupported_media_type", "Send `Content-Type: application/json`.")
    if headers.get(b"content-encoding", b"identity").lower() not in (b"identity", b"utf-8"):
        raise Refusal("unsupported_media_type", "Content-Encoding: send the body uncompressed.")
