"""The keys under which results are cached."""

import hashlib
from collections.abc import Sequence

import orjson

from model.record import Record
from service.engine.options import Options


def cache_keys(records: Sequence[Record], options: Options, fingerprint: str) -> list[bytes]:
    """Hashes all that decides each record's result: its text, the options and the fingerprint."""
    shared = hashlib.sha256(f"{fingerprint} {options.model_dump_json()}".encode()).digest()
    return [
        hashlib.sha256(shared + orjson.dumps((record.title, record.abstract, record.text))).digest()
        for record in records
    ]
