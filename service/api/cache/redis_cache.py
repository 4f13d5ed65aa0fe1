"""The cache that replicas share.

One task talks to Redis over one connection. Each round trip carries all the lookups and writes
that gathered during the last one. After a failure nobody waits for Redis until it answers a ping.
"""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from redis import exceptions
from redis.asyncio import ConnectionPool, Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from model.errors import HyansError
from service.api.cache.interface import Cache
from service.api.cache.redis_values import KEY_PREFIX, pack, redis_key, unpack
from service.api.encoded_result import EncodedResult
from service.api.telemetry import metrics
from service.api.telemetry.logs import name_causes

TIMEOUT_SECONDS = 0.5
PING_TIMEOUT_SECONDS = 2.0  # Nobody waits for a ping, and it may have to set up TLS.
RETRY_SECONDS = 1.0
KEYS_PER_TRIP = 256  # A trip ends with the lookup that reaches this many, so it stays short.
# A ping looks these up. They never exist, and lie in two hash slots, so a cluster refuses them.
PING_KEYS = [f"{KEY_PREFIX}a", f"{KEY_PREFIX}b"]

CLUSTER_MODE = "it runs in cluster mode, which hyans does not support: use a standalone Redis"
KNOWN_CAUSES: dict[type[Exception], str] = {
    exceptions.OutOfMemoryError: "it is full (out of memory): set maxmemory-policy to allkeys-lru",
    exceptions.ReadOnlyError: "it is a read-only replica: the URL must lead to the primary",
    exceptions.ClusterCrossSlotError: CLUSTER_MODE,
    exceptions.ClusterDownError: CLUSTER_MODE,
    exceptions.AskError: CLUSTER_MODE,  # MOVED is one too.
}

log = logging.getLogger("hyans")


class CacheLookup(NamedTuple):
    keys: Sequence[bytes]
    values: asyncio.Future[Sequence[object]]


class RedisCache(Cache):
    def __init__(self, url: str, ttl_seconds: int) -> None:
        self._redis = _client_for(url)
        self._ttl_seconds = ttl_seconds
        self._lookups: deque[CacheLookup] = deque()
        self._unsaved: dict[bytes, EncodedResult] = {}
        self._has_work = asyncio.Event()
        self._outage: str | None = None  # Why Redis cannot be used, while it cannot.
        self._is_writable = True
        self._next_write_check = 0.0

    def start(self) -> None:
        metrics.REDIS_UP.set_function(lambda: self._outage is None)
        metrics.REDIS_WRITABLE.set_function(lambda: self._is_writable)
        metrics.REGISTRY.register(metrics.REDIS_UP)
        metrics.REGISTRY.register(metrics.REDIS_WRITABLE)
        self._has_work.set()  # Connects ahead of the first request.
        self._task = asyncio.create_task(self._run_forever())

    async def stop(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(TIMEOUT_SECONDS):
                while self._unsaved:
                    await asyncio.sleep(0.01)
        self._task.cancel()

    async def get(self, keys: Sequence[bytes]) -> list[EncodedResult | None]:
        if self._outage or not keys:
            return [None] * len(keys)
        lookup = CacheLookup(keys, asyncio.get_running_loop().create_future())
        self._lookups.append(lookup)
        self._has_work.set()
        found = zip(keys, await lookup.values, strict=True)
        # A record that was finished during the trip is neither in Redis nor in flight any more.
        return [self._unsaved.get(key) or unpack(key, value) for key, value in found]

    def put(self, key: bytes, result: EncodedResult) -> None:
        if not self._outage:
            self._unsaved[key] = result
            self._has_work.set()

    async def _run_forever(self) -> None:
        while True:
            if not (self._lookups or self._unsaved):
                with suppress(TimeoutError):
                    async with asyncio.timeout(RETRY_SECONDS):
                        await self._has_work.wait()
            self._has_work.clear()
            lookups = self._take_lookups()
            timeout = PING_TIMEOUT_SECONDS if self._outage else TIMEOUT_SECONDS
            try:
                async with asyncio.timeout(timeout):
                    if self._outage:  # The address may lead to another server by now.
                        await self._redis.connection_pool.disconnect()
                    await self._make_trip(lookups)
                    if not self._is_writable and time.monotonic() >= self._next_write_check:
                        await self._check_writes_on_new_connection()
            except Exception as error:  # Whatever a broken server provokes must not end caching.
                self._begin_outage(lookups, error)
            else:
                if self._outage:
                    log.info("Redis answers again")
                self._outage = None

    def _take_lookups(self) -> list[CacheLookup]:
        lookups, keys = [], 0
        while self._lookups and keys < KEYS_PER_TRIP:
            lookups.append(self._lookups.popleft())
            keys += len(lookups[-1].keys)
        return lookups

    async def _make_trip(self, lookups: list[CacheLookup]) -> None:
        writes = dict(self._unsaved)
        trip = self._redis.pipeline(transaction=False)
        for key, result in writes.items():
            trip.set(redis_key(key), pack(key, result), ex=self._ttl_seconds)
        # With nothing to look up this is the ping, which so needs no permission beyond MGET.
        trip.mget([redis_key(key) for lookup in lookups for key in lookup.keys] or PING_KEYS)
        *write_replies, values = await trip.execute(raise_on_error=False)
        if isinstance(values, Exception):
            raise values
        if refusals := [reply for reply in write_replies if isinstance(reply, Exception)]:
            self._note_refused_write(refusals[0])
        for key in writes:
            del self._unsaved[key]
        remaining = iter(values)
        for lookup in lookups:
            _answer(lookup, [next(remaining) for _ in lookup.keys])

    def _note_refused_write(self, error: Exception) -> None:
        metrics.REDIS_ERRORS.labels("unavailable").inc()
        if self._is_writable:
            log.warning("Redis refuses writes (%s); new results are not cached", _cause_of(error))
        self._is_writable = False

    async def _check_writes_on_new_connection(self) -> None:
        """Reconnects, since after a failover the old connection leads to a replica for good."""
        self._next_write_check = time.monotonic() + RETRY_SECONDS
        await self._redis.connection_pool.disconnect()
        with suppress(exceptions.ResponseError):
            await self._redis.set(PING_KEYS[0], "", xx=True)  # Stores nothing: no such key exists.
            log.info("Redis takes writes again")
            self._is_writable = True

    def _begin_outage(self, lookups: list[CacheLookup], error: Exception) -> None:
        metrics.REDIS_ERRORS.labels("unavailable").inc()
        cause = _cause_of(error)
        if cause != self._outage:
            log.warning("Redis is unavailable (%s); serving without a cache", cause)
        self._outage = cause
        for lookup in (*lookups, *self._lookups):
            _answer(lookup, [None] * len(lookup.keys))
        self._lookups.clear()
        self._unsaved.clear()
        self._has_work.clear()


def _answer(lookup: CacheLookup, values: Sequence[object]) -> None:
    if not lookup.values.done():  # Its request may have passed the deadline.
        lookup.values.set_result(values)


def _cause_of(error: Exception) -> str:
    """Describes an error without its own message, which could name parts of the URL."""
    for error_type, cause in KNOWN_CAUSES.items():
        if isinstance(error, error_type):
            return cause
    return name_causes(error)


def _client_for(url: str) -> Redis:
    """Makes a client that neither retries nor keeps time: `RedisCache` does both."""
    try:
        pool = ConnectionPool.from_url(
            url, retry=Retry(NoBackoff(), 0), socket_timeout=None, protocol=2
        )
        pool.connection_class(**pool.connection_kwargs)  # Unopened; refuses unknown parameters.
    except (ValueError, TypeError, exceptions.RedisError):
        raise HyansError(
            "The Redis URL cannot be used. Write redis://[[user]:password@]host[:port][/db], or "
            "rediss:// for TLS, and percent-encode any punctuation in the password."
        ) from None
    return Redis(connection_pool=pool)
