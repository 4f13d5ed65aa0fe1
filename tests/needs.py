"""What a test needs from outside the repository. Without it the test skips, or in CI fails."""

import os
import shutil
from pathlib import Path
from typing import NoReturn

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"
SERVER_FOLDERS = ["/usr/local/sbin", "/usr/sbin"]  # Debian leaves them off a user's PATH.


def needs_program(name: str) -> str:
    """The path of an installed program."""
    path = shutil.which(name, path=os.pathsep.join([*os.get_exec_path(), *SERVER_FOLDERS]))
    return path or _missing(f"the program {name} is not installed")


def needs_shared(relative: str) -> Path:
    """A file or folder of the data that may not be redistributed with the repository."""
    path = SHARED / relative
    return path if path.exists() else _missing(f"../shared/{relative} is not there")


def _missing(reason: str) -> NoReturn:
    if os.environ.get("CI") == "true":
        pytest.fail(f"{reason}, and nothing may be skipped in CI")
    pytest.skip(reason)
