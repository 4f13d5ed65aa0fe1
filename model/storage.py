"""Writing files so that a crash leaves the old content or the new, and reading them checked."""

import hashlib
import os
from pathlib import Path
from typing import Any

import orjson

from model.errors import HyansError


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def write_atomically(path: Path, content: bytes) -> None:
    draft = path.with_name(f"{path.name}.part")
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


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
    try:
        content: dict[str, Any] = orjson.loads(path.read_bytes())
        is_newer = content["format_version"] > newest
    except (ValueError, KeyError, TypeError) as error:
        raise HyansError(f"{path} is damaged: it is not JSON with a format_version") from error
    if is_newer:
        raise HyansError(
            f"{path} has the newer {kind} format {content['format_version']}, "
            f"and this hyans reads formats up to {newest}; upgrade hyans"
        )
    return content
