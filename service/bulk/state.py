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
from service.bulk.outcomes import OutputChunk

FORMAT = "hyans-resume"
VERSION = 2

# Runs of version 1 had none of these flags, and behaved as they do with these values.
_SETTINGS_ADDED_IN_VERSION_2 = {
    "min-present": 1,
    "thesaurus": None,
    "max-subjects": 10,
    "max-windows": 16,
    "skip-indexed": False,
    "encoding": None,
    "write-back": False,
    "into": None,
}


@dataclass(frozen=True, slots=True)
class State:
    inputs: str = ""  # A digest of their names and contents.
    settings: dict[str, Any] = field(default_factory=dict)  # By the names of their flags.
    size: int = 0  # How many bytes of the output are known to be whole records.
    crc32: int = 0  # The checksum of those bytes.
    tally: dict[str, int] = field(default_factory=dict)
    amended: int = 0  # How many records gained something by being written back.
    copied: int = 0  # How many characters of the input were written back.
    model: str | None = None  # The one that gave the latest result.
    finished: bool = False

    @property
    def records(self) -> int:
        return sum(self.tally.values())

    def after(self, chunk: OutputChunk) -> "State":
        """The state once this chunk has been written too."""
        return replace(
            self,
            size=self.size + len(chunk.data),
            crc32=zlib.crc32(chunk.data, self.crc32),
            tally=dict(Counter(self.tally) + chunk.tally),
            amended=self.amended + chunk.amended,
            copied=self.copied + chunk.copied,
            model=chunk.model or self.model,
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
            return _upgraded(_STATE.validate_python(stored["state"]), stored["version"])
    except (ValueError, LookupError, TypeError):
        pass
    raise HyansError(f"{path} is damaged or not from hyans; move it away or choose another output")


def save_state(path: Path, state: State) -> None:
    stored = {"format": FORMAT, "version": VERSION, "state": state}
    write_atomically(path, orjson.dumps(stored, option=orjson.OPT_APPEND_NEWLINE))


def _upgraded(state: State, version: int) -> State:
    if version < 2:
        return replace(state, settings=_SETTINGS_ADDED_IN_VERSION_2 | state.settings)
    return state
