"""The bundle format, read and written here alone.

A bundle is a folder: the graphs, the weights that they point into, the vocabulary, and a manifest
with the checksums of all the others.
"""

import math
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import orjson
import safetensors.numpy
from pydantic import BaseModel, ValidationError

from model.architecture import Architecture
from model.decoding.settings import Decoding
from model.errors import HyansError
from model.storage import checksum, read_checked, read_versioned, write_atomically
from model.trained import TrainedModel, Weights
from model.vocabulary.vocabulary import COUNTS_FILE, TOWER_FILES, WORDS_FILE, Vocabulary

FORMAT_VERSION = 3  # Also that of the graphs' inputs and outputs.
MANIFEST_FILE, WEIGHTS_FILE = "manifest.json", "weights.safetensors"
ENCODER_FILE, DECODER_FILE, ROWS_FILE = "encoder.onnx", "decoder_step.onnx", "rows.onnx"
FILES = (ENCODER_FILE, DECODER_FILE, ROWS_FILE, WEIGHTS_FILE, WORDS_FILE, COUNTS_FILE)


class Manifest(BaseModel):
    format_version: int = FORMAT_VERSION
    tokenisation: int
    architecture: Architecture
    decoding: Decoding
    provenance: dict[str, Any]
    checksums: dict[str, str]

    def digest(self) -> str:
        """A checksum of everything in the bundle that bears on a result."""
        return checksum(self.model_dump_json(exclude={"provenance"}).encode())


@dataclass(frozen=True)
class Bundle:
    folder: Path
    manifest: Manifest
    vocabulary: Vocabulary

    def trained_model(self) -> TrainedModel:
        manifest = self.manifest
        weights = safetensors.numpy.load_file(self.folder / WEIGHTS_FILE)
        return TrainedModel(
            manifest.architecture, self.vocabulary, weights, manifest.decoding, manifest.provenance
        )


class StoredArray(NamedTuple):
    """Where in the weights file an array lies."""

    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    offset: int

    @property
    def length(self) -> int:
        return math.prod(self.shape) * self.dtype.itemsize


def open_bundle(folder: Path) -> Bundle:
    """Checks every file, so that a damaged bundle is refused before it answers anything."""
    path = folder / MANIFEST_FILE
    if not path.exists() and (folder / "checkpoint.json").exists():
        raise HyansError(f"{folder} is a checkpoint, not a bundle: run `hyans export` on it first")
    try:
        manifest = Manifest(**_upgraded(read_versioned(path, "bundle", FORMAT_VERSION)))
    except ValidationError as error:
        raise HyansError(f"{path} is damaged at {error.errors()[0]['loc']}") from error
    names = FILES + TOWER_FILES if manifest.architecture.has_towers else FILES
    files = {name: read_checked(folder / name, manifest.checksums.get(name, "")) for name in names}
    return Bundle(folder, manifest, Vocabulary.from_files(files, manifest.tokenisation))


def _upgraded(stored: dict[str, Any]) -> dict[str, Any]:
    """A stored manifest in today's terms. Format 1 knew no towers."""
    if stored["format_version"] == 1 and isinstance(stored.get("architecture"), dict):
        stored["architecture"]["towers"] = False
    return stored


def pack_weights(weights: Weights) -> tuple[bytes, dict[str, StoredArray]]:
    content = safetensors.numpy.save(weights)
    (header_size,) = struct.unpack_from("<Q", content)
    header, start = orjson.loads(content[8 : 8 + header_size]), 8 + header_size
    return content, {
        name: StoredArray(array.dtype, array.shape, start + header[name]["data_offsets"][0])
        for name, array in weights.items()
    }


def write_bundle(folder: Path, model: TrainedModel, graphs_and_weights: dict[str, bytes]) -> None:
    files = graphs_and_weights | model.vocabulary.to_files()
    manifest = Manifest(
        tokenisation=model.vocabulary.tokeniser.version,
        architecture=model.architecture,
        decoding=model.decoding,
        provenance=model.provenance,
        checksums={name: checksum(content) for name, content in files.items()},
    )
    files[MANIFEST_FILE] = manifest.model_dump_json(indent=1).encode() + b"\n"
    folder.mkdir()
    for name, content in files.items():
        write_atomically(folder / name, content)
