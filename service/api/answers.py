"""A result without its id, encoded once and shared by every caller who sends that record."""

import json
from dataclasses import dataclass
from typing import Self

import orjson

from service.api.problems import KINDS
from service.engine.results import Failure, Result, failed


@dataclass(frozen=True, slots=True)
class Answer:
    members: bytes  # The result's JSON, from after its id to the closing brace.
    status: str
    warnings: tuple[str, ...]
    error: Failure | None

    @classmethod
    def of(cls, result: Result) -> Self:
        members = orjson.dumps({name: value for name, value in result.items() if name != "id"})
        warnings = tuple(warning["code"] for warning in result["warnings"])
        return cls(members[1:], result["status"], warnings, result["error"])

    @classmethod
    def of_fault(cls, model: str, code: str) -> Self:
        """For a record that failed through no fault of its own."""
        return cls.of(failed(None, model, code, KINDS[code].meaning, retryable=True))

    @property
    def is_final(self) -> bool:
        return self.error is None or not self.error["retryable"]

    def to_json(self, record_id: str | int | None) -> bytes:
        # Unlike orjson, json can write any id: half a surrogate pair, an integer of 128 bits.
        return b'{"id":%b,%b' % (json.dumps(record_id).encode(), self.members)
