"""The checkpoint format: a folder of safetensors and JSON, never pickles.

Files are named after their checksums and never rewritten. Replacing checkpoint.json, which lists
them, is the one step that changes the checkpoint, so a crash at any moment leaves a whole one.
"""

import re
from pathlib import Path
from typing import Any

import safetensors.numpy
from pydantic import BaseModel, ValidationError

from model.decoding.settings import Decoding
from model.errors import HyansError
from model.storage import checksum, read_checked, read_versioned, write_atomically
from model.trained import TrainedModel, Weights
from model.training.config import Config
from model.vocabulary.vocabulary import COUNTS_FILE, TOWER_FILES, WORDS_FILE, Vocabulary

FORMAT_VERSION = 3
INDEX_FILE = "checkpoint.json"
BEST_FILE = "best.safetensors"  # The weights with the lowest validation loss.
RESUME_FILE = "resume.safetensors"  # The latest weights and the optimiser's moments.

_STORED_NAME = re.compile(
    r"\.?(best|resume|towers|vocabulary)-[0-9a-f]{12}\.(json|safetensors)(\.tmp)?"
)


class Progress(BaseModel):
    step: int = 0
    best_step: int | None = None
    best_loss: float | None = None
    stale_validations: int = 0
    cpu_seconds: float = 0.0
    towers_trained: bool = False
    finished: bool = False  # Training has ended, and the rankers are fitted.


class Index(BaseModel):
    format_version: int = FORMAT_VERSION
    tokenisation: int
    config: Config
    origin: dict[str, Any]  # The data and the starting model, which a resumed run must share.
    decoding: Decoding
    progress: Progress = Progress()
    checksums: dict[str, str] = {}


class Checkpoint:
    def __init__(self, folder: Path, index: Index) -> None:
        self.folder, self.index = folder, index

    @classmethod
    def open(cls, folder: Path) -> "Checkpoint":
        path = folder / INDEX_FILE
        stored = read_versioned(path, "checkpoint", FORMAT_VERSION)
        try:
            return cls(folder, Index(**_upgraded(stored)))
        except ValidationError as error:
            raise HyansError(f"{path} is damaged at {error.errors()[0]['loc']}") from error

    def save(self, files: dict[str, bytes], drop: str | None = None) -> None:
        """Stores the index with these files; the other files stay as they were."""
        checksums = self.index.checksums
        for name, content in files.items():
            checksums[name] = checksum(content)
            write_atomically(self._path(name), content)
        checksums.pop(drop or "", None)
        write_atomically(self.folder / INDEX_FILE, self.index.model_dump_json(indent=1).encode())
        current = set(map(self._path, checksums))
        for path in self.folder.iterdir():
            if _STORED_NAME.fullmatch(path.name) and path not in current:
                path.unlink()

    def arrays(self, name: str) -> Weights:
        return safetensors.numpy.load(self._read(name))

    def vocabulary(self) -> Vocabulary:
        towers = [name for name in TOWER_FILES if name in self.index.checksums]
        files = {name: self._read(name) for name in (WORDS_FILE, COUNTS_FILE, *towers)}
        return Vocabulary.from_files(files, self.index.tokenisation)

    def best_model(self) -> TrainedModel:
        index = self.index
        if BEST_FILE not in index.checksums:
            raise HyansError(f"{self.folder} has no validated weights yet; resume `hyans train`")
        provenance = index.origin | index.progress.model_dump(exclude={"stale_validations"})
        architecture, vocabulary = index.config.architecture, self.vocabulary()
        if architecture.has_towers and not vocabulary.towers:  # The run stopped before them.
            architecture = architecture.model_copy(update={"subject_head": False})
        return TrainedModel(
            architecture=architecture,
            vocabulary=vocabulary,
            weights=self.arrays(BEST_FILE),
            decoding=index.decoding,
            provenance=provenance | {"config": index.config.model_dump()},
        )

    def _read(self, name: str) -> bytes:
        if name not in self.index.checksums:
            raise HyansError(f"{self.folder / INDEX_FILE} is damaged: it does not list {name}")
        return read_checked(self._path(name), self.index.checksums[name])

    def _path(self, name: str) -> Path:
        return self.folder / name.replace(".", f"-{self.index.checksums[name][:12]}.")


def _upgraded(stored: dict[str, Any]) -> dict[str, Any]:
    """A stored index in today's terms. Format 1 knew no towers, and hid no titles."""
    if stored["format_version"] == 1 and isinstance(stored.get("config"), dict):
        stored["config"] |= {"towers": False, "untitled_share": 0.0}
    return stored | {"format_version": FORMAT_VERSION}
