"""What the server needs of a cache."""

from collections.abc import Sequence
from typing import Protocol

from service.api.encoded_result import EncodedResult


class Cache(Protocol):
    """A cache never fails and never keeps a request waiting long: at worst it misses."""

    async def get(self, keys: Sequence[bytes]) -> list[EncodedResult | None]: ...

    def put(self, key: bytes, result: EncodedResult) -> None: ...

    def start(self) -> None:
        """Starts any background work, once the event loop runs."""
        return

    async def stop(self) -> None:
        """Finishes any background work, after the last request."""
        return
