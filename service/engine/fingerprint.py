"""The `model` of a result, which changes whenever the result could."""

from pathlib import Path

import model.decoding
import model.text
from export.bundle import Manifest
from model.storage import checksum

_SHAPING_PACKAGES = (model.text.__file__, model.decoding.__file__, __file__)


def fingerprint(manifest: Manifest, max_windows: int) -> str:
    """The code that handles text and decodes is hashed too: a version number could be forgotten,
    and replicas of two releases would then share cached results."""
    folders = [Path(file).parent for file in _SHAPING_PACKAGES]
    files = [
        path for f in folders for path in sorted(f.rglob("*")) if path.suffix in (".py", ".txt")
    ]
    code = checksum("".join(path.read_text("utf-8") for path in files).encode())
    digest = checksum(f"{manifest.digest()} {code} {max_windows}".encode())
    return f"{manifest.architecture.variant.lower().replace('_', '-')}-{digest[:12]}"
