"""The cache that replicas share.

One task talks to Redis over one connection. Each round trip carries all the lookups and writes
that gathered during the last one. After a failure nobody waits for Redis until it answers a ping.
"""

import asyncio
import logging
import zlib
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import orjson
from redis.asyncio import ConnectionPool, Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError

from model.errors import HyansError
from service.api import metrics
from service.api.answers import Answer
from service.api.cache import Cache
from service.api.logs import name_causes

KEY_PREFIX = "hyans:1:"  # The number is the version of the stored form.
PATIENCE_SECONDS = 0.5
PING_PATIENCE_SECONDS = 2.0  # Nobody waits for these, and they may have to set up TLS.
PING_EVERY_SECONDS = 1.0
KEYS_PER_TRIP = 1024  # A trip ends with the lookup that reaches this many, so it stays short.

log = logging.getLogger("hyans")


class Lookup(NamedTuple):
    keys: Sequence[bytes]
    values: asyncio.Future[Sequence[object]]


class RedisCache(Cache):
    def __init__(self, url: str, ttl_seconds: int) -> None:
        self._redis = _client_for(url)
        self._ttl_seconds = ttl_seconds
        self._lookups: deque[Lookup] = deque()
        self._unsaved: dict[bytes, Answer] = {}
        self._wanted = asyncio.Event()
        self._is_up = True

    def start(self) -> None:
        metrics.REDIS_UP.set_function(lambda: self._is_up)
        metrics.REGISTRY.register(metrics.REDIS_UP)
        self._wanted.set()  # Connects ahead of the first request.
        self._task = asyncio.create_task(self._talk())

    async def stop(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE_SECONDS):
                while self._unsaved:
                    await asyncio.sleep(0.01)
        self._task.cancel()

    async def get(self, keys: Sequence[bytes]) -> list[Answer | None]:
        if not (self._is_up and keys):
            return [None] * len(keys)
        lookup = Lookup(keys, asyncio.get_running_loop().create_future())
        self._lookups.append(lookup)
        self._wanted.set()
        found = zip(keys, await lookup.values, strict=True)
        # A record that was finished during the trip is neither in Redis nor in flight any more.
        return [self._unsaved.get(key) or unpack(key, value) for key, value in found]

    def put(self, key: bytes, answer: Answer) -> None:
        if self._is_up:
            self._unsaved[key] = answer
            self._wanted.set()

    async def _talk(self) -> None:
        while True:
            if not (self._lookups or self._unsaved):
                with suppress(TimeoutError):
                    async with asyncio.timeout(PING_EVERY_SECONDS):
                        await self._wanted.wait()
            self._wanted.clear()
            lookups = self._take_lookups()
            try:
                await self._make_trip(lookups)
            except Exception as error:  # Whatever a broken server provokes must not end caching.
                self._give_up(lookups, error)
            else:
                if not self._is_up:
                    log.info("Redis answers again")
                self._is_up = True

    def _take_lookups(self) -> list[Lookup]:
        lookups, keys = [], 0
        while self._lookups and keys < KEYS_PER_TRIP:
            lookups.append(self._lookups.popleft())
            keys += len(lookups[-1].keys)
        return lookups

    async def _make_trip(self, lookups: list[Lookup]) -> None:
        writes = dict(self._unsaved)
        trip = self._redis.pipeline(transaction=False)
        for key, answer in writes.items():
            trip.set(_name(key), pack(key, answer), ex=self._ttl_seconds)
        # With nothing to look up this is the ping, and needs no permission beyond MGET.
        trip.mget([_name(key) for lookup in lookups for key in lookup.keys] or [KEY_PREFIX])
        async with asyncio.timeout(PATIENCE_SECONDS if self._is_up else PING_PATIENCE_SECONDS):
            *receipts, values = await trip.execute(raise_on_error=False)
        if isinstance(values, Exception):
            raise values
        if any(isinstance(receipt, Exception) for receipt in receipts):  # Full, or read-only.
            metrics.REDIS_ERRORS.labels("unavailable").inc()
        for key in writes:
            del self._unsaved[key]
        remaining = iter(values)
        for lookup in lookups:
            _settle(lookup, [next(remaining) for _ in lookup.keys])

    def _give_up(self, lookups: list[Lookup], error: Exception) -> None:
        metrics.REDIS_ERRORS.labels("unavailable").inc()
        if self._is_up:  # The error's own message would name parts of the URL.
            log.warning("Redis is unavailable (%s); serving without a cache", name_causes(error))
        self._is_up = False
        for lookup in (*lookups, *self._lookups):
            _settle(lookup, [None] * len(lookup.keys))
        self._lookups.clear()
        self._unsaved.clear()
        self._wanted.clear()


def pack(key: bytes, answer: Answer) -> bytes:
    result = answer.to_json(None)
    return _checksum(key, result) + result


def unpack(key: bytes, value: object) -> Answer | None:
    """The checksum covers the key, so a sound result under the wrong key is garbage too."""
    if value is None:
        return None
    if isinstance(value, bytes) and value[:8] == _checksum(key, value[8:]):
        with suppress(ValueError, LookupError, TypeError, AttributeError):
            return Answer.of(orjson.loads(value[8:]))
    metrics.REDIS_ERRORS.labels("unreadable").inc()
    return None


def _checksum(key: bytes, result: bytes) -> bytes:
    return b"%08x" % zlib.crc32(key + result)


def _name(key: bytes) -> str:
    return KEY_PREFIX + key.hex()


def _settle(lookup: Lookup, values: Sequence[object]) -> None:
    if not lookup.values.done():  # Its request may have passed the deadline.
        lookup.values.set_result(values)


def _client_for(url: str) -> Redis:
    """A client that neither retries nor keeps time: `RedisCache` does both."""
    try:
        pool = ConnectionPool.from_url(
            url, retry=Retry(NoBackoff(), 0), socket_timeout=None, protocol=2
        )
        pool.connection_class(**pool.connection_kwargs)  # Unopened; refuses unknown parameters.
    except (ValueError, TypeError, RedisError):
        raise HyansError(
            "The Redis URL cannot be used. Write redis://[[user]:password@]host[:port][/db], or "
            "rediss:// for TLS, and percent-encode any punctuation in the password."
        ) from None
    return Redis(connection_pool=pool)
