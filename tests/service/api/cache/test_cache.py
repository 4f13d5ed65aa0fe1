"""The caches' keys, bounds and stored form."""

import asyncio

import pytest

from model.errors import HyansError
from model.record import Record
from service.api.cache.keys import cache_keys
from service.api.cache.memory import ENTRY_OVERHEAD_BYTES, MemoryCache
from service.api.cache.redis_cache import RedisCache
from service.api.cache.redis_values import pack, unpack
from service.api.encoded_result import EncodedResult
from service.engine.options import Options
from service.engine.results import skipped

RESULT = EncodedResult.of(
    skipped(7, "m", [{"code": "unsupported_language", "message": "Not English."}])
)
VERSION_1 = (
    b'e27112c2{"id":null,"status":"skipped","keyphrases":[],"warnings":'
    b'[{"code":"unsupported_language","message":"Not English."}],"error":null,"model":"m"}'
)


def test_keys_tell_apart_fields_options_and_models():
    records = [Record(title="ab"), Record(abstract="ab"), Record(title="a", abstract="b")]
    keys = [
        *cache_keys(records, Options(), "m"),
        *cache_keys(records, Options(exclude=["a"]), "m"),
        *cache_keys(records, Options(), "n"),
    ]
    assert len(set(keys)) == 9
    assert cache_keys([Record(id=1, title="ab")], Options(), "m") == keys[:1]


def test_the_memory_cache_drops_the_least_recently_used():
    cache = MemoryCache(max_bytes=2 * (len(RESULT.members) + ENTRY_OVERHEAD_BYTES))
    cache.put(b"a", RESULT)
    cache.put(b"b", RESULT)
    asyncio.run(cache.get([b"a"]))
    cache.put(b"c", RESULT)
    cache.put(b"huge", EncodedResult(b" " * 10_000, "ok", (), None))
    assert asyncio.run(cache.get([b"a", b"b", b"c", b"huge"])) == [RESULT, None, RESULT, None]


def test_version_1_of_the_stored_form_is_written_and_read():
    assert pack(b"key", RESULT) == VERSION_1
    assert unpack(b"key", VERSION_1) == RESULT
    assert unpack(b"another key", VERSION_1) is None


@pytest.mark.parametrize(
    "url", ["127.0.0.1:6379", "redis://:sesame/@127.0.0.1", "redis://:sesame@127.0.0.1?speed=3"]
)
def test_an_unusable_redis_url_is_refused_without_being_quoted(url):
    with pytest.raises(HyansError, match="Redis URL") as caught:
        RedisCache(url, ttl_seconds=1)
    assert "sesame" not in str(caught.value)
