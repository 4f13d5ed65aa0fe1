"""A result without its id, encoded once and shared by every caller who sends that record."""

import json
from dataclasses import dataclass
from typing import Self

import orjson

from service.api.problems import PROBLEM_TYPES
from service.engine.results import Failure, Result, failed


@dataclass(frozen=True, slots=True)
class EncodedResult:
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
    def of_server_fault(cls, model: str, code: str) -> Self:
        """Makes the result of a record that may succeed when it is sent again."""
        return cls.of(failed(None, model, code, PROBLEM_TYPES[code].meaning, retryable=True))

    @property
    def is_cacheable(self) -> bool:
        return self.error is None or not self.error["retryable"]

    def to_json(self, record_id: str | int | None) -> bytes:
        # Unlike orjson, json can write any id: half a surrogate pair, an integer of 128 bits.
        return b'{"id":%b,%b' % (json.dumps(record_id).encode(), self.members)

    def decode(self) -> Result:
        result: Result = orjson.loads(self.to_json(None))
        return result
