"""The `model` of a result, which changes whenever the result could."""

from pathlib import Path

from export.bundle import Manifest
from model.storage import checksum

PACKAGES = ("model", "export", "service")
_ROOT = Path(__file__).parents[2]
_NOT_HASHED = {"__pycache__", "bundled"}  # The manifest speaks for the bundle in use.


def fingerprint(manifest: Manifest, max_windows: int) -> str:
    """An id for a bundle as this code runs it, such as `hyans-h-0123456789ab`.

    The code is hashed too: a version number could be forgotten, and replicas of two releases
    would then share cached results.
    """
    digest = checksum(f"{manifest.digest()} {code_digest()} {max_windows}".encode())
    variant = manifest.architecture.variant.lower().replace("_", "-")
    return f"{variant}-{digest[:12]}"


def code_digest(root: Path = _ROOT) -> str:
    """A hash of every file of every package, so that no move can take code out of it."""
    files = [path for package in PACKAGES for path in _files_under(root / package)]
    # Git may check text out with either line ending.
    return checksum(b"".join(path.read_bytes().replace(b"\r\n", b"\n") for path in files))


def _files_under(folder: Path) -> list[Path]:
    files = []
    for path in sorted(folder.iterdir()):
        if path.name in _NOT_HASHED or path.name.startswith("."):
            continue
        files += _files_under(path) if path.is_dir() else [path]
    return files
