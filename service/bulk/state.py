"""The file beside an output that says how far its run has come."""

import zlib
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import orjson
from pydantic import TypeAdapter

from model.errors import HyansError
from model.storage import write_atomically
from service.bulk.batches import Finished

FORMAT = "hyans-resume"
VERSION = 1


@dataclass(frozen=True, slots=True)
class State:
    inputs: str = ""  # A digest of their names and contents.
    settings: dict[str, Any] = field(default_factory=dict)  # By the names of their flags.
    size: int = 0  # How many bytes of the output are known to be whole results,
    crc32: int = 0  # and their checksum.
    tally: dict[str, int] = field(default_factory=dict)
    model: str | None = None  # Of the latest result.
    finished: bool = False

    @property
    def records(self) -> int:
        return sum(self.tally.values())

    def after(self, data: bytes, batch: Finished) -> "State":
        return replace(
            self,
            size=self.size + len(data),
            crc32=zlib.crc32(data, self.crc32),
            tally=dict(Counter(self.tally) + batch.tally),
            model=batch.model,
        )


_STATE = TypeAdapter(State)


def state_path(output: Path) -> Path:
    return output.with_name(f"{output.name}.resume")


def load_state(path: Path) -> State | None:
    if not path.exists():
        return None
    try:
        stored = orjson.loads(path.read_bytes())
        if stored["format"] == FORMAT and stored["version"] > VERSION:
            raise HyansError(f"{path} was written by a newer hyans; upgrade to resume this run")
        if stored["format"] == FORMAT:
            return _STATE.validate_python(stored["state"])
    except (ValueError, LookupError, TypeError):
        pass
    raise HyansError(f"{path} is damaged or not from hyans; move it away or choose another output")


def save_state(path: Path, state: State) -> None:
    stored = {"format": FORMAT, "version": VERSION, "state": state}
    write_atomically(path, orjson.dumps(stored, option=orjson.OPT_APPEND_NEWLINE))
