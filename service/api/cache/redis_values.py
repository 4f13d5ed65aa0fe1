"""The form in which a result is stored in Redis."""

import zlib
from contextlib import suppress

import orjson

from service.api.encoded_result import EncodedResult
from service.api.telemetry import metrics

KEY_PREFIX = "hyans:1:"  # The number is the version of the stored form.
CHECKSUM_BYTES = 8


def redis_key(key: bytes) -> str:
    return KEY_PREFIX + key.hex()


def pack(key: bytes, result: EncodedResult) -> bytes:
    encoded = result.to_json(None)
    return _checksum(key, encoded) + encoded


def unpack(key: bytes, value: object) -> EncodedResult | None:
    """Reads a stored value, or returns None if it is missing, damaged or another key's."""
    if value is None:
        return None
    if isinstance(value, bytes):
        checksum, encoded = value[:CHECKSUM_BYTES], value[CHECKSUM_BYTES:]
        if checksum == _checksum(key, encoded):
            with suppress(ValueError, LookupError, TypeError, AttributeError):
                return EncodedResult.of(orjson.loads(encoded))
    metrics.REDIS_ERRORS.labels("unreadable").inc()
    return None


def _checksum(key: bytes, encoded: bytes) -> bytes:
    return b"%08x" % zlib.crc32(key + encoded)
