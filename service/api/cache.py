"""Cache keys, what a cache must do, and the cache inside the process."""

import hashlib
from collections import OrderedDict
from collections.abc import Sequence
from typing import Protocol

import orjson

from model.record import Record
from service.api import metrics
from service.api.answers import Answer
from service.engine.options import Options

ENTRY_OVERHEAD_BYTES = 320  # The key, the Answer and their place in the dictionary.


def cache_keys(records: Sequence[Record], options: Options, model: str) -> list[bytes]:
    """A digest of all that decides each result."""
    shared = hashlib.sha256(f"{model} {options.model_dump_json()}".encode()).digest()
    return [
        hashlib.sha256(shared + orjson.dumps((r.title, r.abstract, r.text))).digest()
        for r in records
    ]


class Cache(Protocol):
    """A cache never fails and never keeps a request waiting long: at worst it misses."""

    async def get(self, keys: Sequence[bytes]) -> list[Answer | None]: ...

    def put(self, key: bytes, answer: Answer) -> None: ...

    def start(self) -> None:
        """Called once the event loop runs."""
        return

    async def stop(self) -> None:
        """Called after the last request."""
        return


class MemoryCache(Cache):
    """Drops the least recently used answers to stay within `max_bytes`."""

    def __init__(self, max_bytes: int) -> None:
        self._answers: OrderedDict[bytes, Answer] = OrderedDict()
        self._max_bytes = max_bytes
        self._bytes = 0
        metrics.CACHE_BYTES.set_function(lambda: self._bytes)

    async def get(self, keys: Sequence[bytes]) -> list[Answer | None]:
        for key in keys:
            if key in self._answers:
                self._answers.move_to_end(key)
        return [self._answers.get(key) for key in keys]

    def put(self, key: bytes, answer: Answer) -> None:
        if key in self._answers or _size(answer) > self._max_bytes:
            return
        self._answers[key] = answer
        self._bytes += _size(answer)
        while self._bytes > self._max_bytes:
            self._bytes -= _size(self._answers.popitem(last=False)[1])


def _size(answer: Answer) -> int:
    return len(answer.members) + ENTRY_OVERHEAD_BYTES
