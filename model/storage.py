"""Writing files so that a crash leaves the old content or the new, and reading them checked."""

import hashlib
import os
from pathlib import Path
from typing import Any

import orjson

from model.errors import HyansError
from model.text.tokens import TOKENISATION


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def write_atomically(path: Path, content: bytes) -> None:
    draft = path.with_name(f".{path.name}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def read_checked(path: Path, expected: str) -> bytes:
    if not path.is_file():
        raise HyansError(f"{path} is missing")
    content = path.read_bytes()
    if checksum(content) != expected:
        raise HyansError(f"{path} is damaged: its checksum is not the recorded one")
    return content


def read_versioned(path: Path, kind: str, newest: int) -> dict[str, Any]:
    """The JSON file that describes a checkpoint or a bundle."""
    if not path.is_file():
        raise HyansError(f"{path.parent} is not a {kind}: {path} is missing")
    known = {"format_version": newest, "tokenisation": TOKENISATION}
    try:
        content: dict[str, Any] = orjson.loads(path.read_bytes())
        newer = [f"{key} {content[key]}" for key in known if content[key] > known[key]]
    except (ValueError, KeyError, TypeError) as error:
        raise HyansError(f"{path} is damaged: it is not JSON that gives its versions") from error
    if newer:
        raise HyansError(f"{path} is of a newer hyans, with {', '.join(newer)}; upgrade to open it")
    return content
