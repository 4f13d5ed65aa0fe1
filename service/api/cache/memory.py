"""The cache inside the process."""

from collections.abc import Sequence

from cachetools import LRUCache

from service.api.cache.interface import Cache
from service.api.encoded_result import EncodedResult
from service.api.telemetry import metrics

ENTRY_OVERHEAD_BYTES = 400  # The key, the result's object and their places in the cache's tables.


class MemoryCache(Cache):
    """Drops the least recently used results to stay within `max_bytes`."""

    def __init__(self, max_bytes: int) -> None:
        self._results = LRUCache[bytes, EncodedResult](max_bytes, getsizeof=_size)
        metrics.CACHE_BYTES.set_function(lambda: self._results.currsize)

    async def get(self, keys: Sequence[bytes]) -> list[EncodedResult | None]:
        return [self._results.get(key) for key in keys]

    def put(self, key: bytes, result: EncodedResult) -> None:
        if _size(result) <= self._results.maxsize:
            self._results[key] = result


def _size(result: EncodedResult) -> int:
    return len(result.members) + ENTRY_OVERHEAD_BYTES
