"""The format of a learned folder, read and written here alone.

The concepts, the records and the ranker hold for every model. The index is what one model made of
them, and is kept only so that the folder loads at once.
"""

import gzip
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson
from pydantic import BaseModel, ValidationError

from model.record import Record
from model.storage import checksum, read_checked, read_versioned, write_atomically
from model.thesaurus.concepts import Concept, ThesaurusError, concepts_from_json, concepts_to_json
from model.thesaurus.folder.arrays import pack, unpack
from model.thesaurus.index import ModelParts, ThesaurusIndex
from model.thesaurus.learning import Learned
from model.thesaurus.ranking.ranker import SubjectRanker, rankers_from_json, rankers_to_json

FORMAT_VERSION = 1
MANIFEST_FILE = "thesaurus.json"
_SUFFIXES = {
    "concepts": "json.gz",
    "records": "jsonl.gz",
    "rankers": "json",
    "index": "safetensors",
}
# With the drafts of `write_atomically`, which a run that was killed leaves behind.
_OWN_FILE = re.compile(rf"\.?(({'|'.join(_SUFFIXES)})-[0-9a-f]{{12}}\.[\w.]+|thesaurus\.json\.tmp)")


class FolderManifest(BaseModel):
    format_version: int = FORMAT_VERSION
    tokenisation: int
    index_key: str
    fingerprint: str
    checksums: dict[str, str]  # Of each part.
    provenance: dict[str, Any]  # For people to read.


@dataclass(frozen=True)
class LearnedFolder:
    """Reads each part only when it is asked for, and checks it then."""

    path: Path
    manifest: FolderManifest

    @classmethod
    def open(cls, path: Path) -> "LearnedFolder":
        content = read_versioned(path / MANIFEST_FILE, "folder from `hyans learn`", FORMAT_VERSION)
        try:
            return cls(path, FolderManifest(**content))
        except ValidationError as error:
            where = error.errors()[0]["loc"]
            raise ThesaurusError(f"{path / MANIFEST_FILE} is damaged at {where}") from error

    def check(self) -> None:
        """Finds damage to the parts that only a later model will need, while there is a backup."""
        for part in ("concepts", "records"):
            self._read(part)

    def concepts(self) -> list[Concept]:
        return concepts_from_json(gzip.decompress(self._read("concepts")))

    def records(self) -> list[Record]:
        rows = map(orjson.loads, gzip.decompress(self._read("records")).splitlines())
        return [Record(**row | {"subjects": tuple(row["subjects"])}) for row in rows]

    def rankers(self) -> dict[str, SubjectRanker]:
        return rankers_from_json(self._read("rankers"))

    def index(self) -> ThesaurusIndex:
        """Holds only for a model whose `index_key` is the manifest's."""
        return unpack(ThesaurusIndex, self._read("index"))

    def _read(self, part: str) -> bytes:
        expected = self.manifest.checksums.get(part, "")
        return read_checked(self.path / _file_name(part, expected), expected)


def fingerprint_of(*contents: bytes) -> str:
    return checksum("".join(checksum(part) for part in contents if part).encode())[:12]


def check_writable(path: Path) -> None:
    """Refuses a place that holds anything but an earlier learned folder."""
    if path.exists() and not path.is_dir():
        raise ThesaurusError(f"{path} is a file, but a folder is to be written there")
    if (path / MANIFEST_FILE).exists():
        LearnedFolder.open(path)
    elif path.exists() and not all(_OWN_FILE.fullmatch(file.name) for file in path.iterdir()):
        raise ThesaurusError(f"{path} holds other files; name a new or an empty folder")


def write_folder(path: Path, learned: Learned, model: ModelParts) -> None:
    """Files are named by their content and the manifest is replaced last, so a run that is cut
    short leaves the earlier folder whole."""
    concepts = concepts_to_json(learned.concepts)
    rows = ({**record.fields(), "subjects": record.subjects} for record in learned.records)
    records = b"".join(orjson.dumps(row) + b"\n" for row in rows)
    rankers = rankers_to_json(learned.rankers)
    parts = {
        "concepts": gzip.compress(concepts, compresslevel=4, mtime=0),
        "records": gzip.compress(records, compresslevel=4, mtime=0),
        "rankers": rankers,
        "index": pack(learned.index),
    }
    manifest = FolderManifest(
        tokenisation=model.tokeniser.version,
        index_key=model.index_key,
        fingerprint=fingerprint_of(concepts, records, rankers if learned.rankers else b""),
        checksums={part: checksum(content) for part, content in parts.items()},
        provenance={
            "concepts": len(learned.concepts),
            "records": len(learned.records),
            "held_out_records": learned.held_out_records,
            "held_out_f1@5": learned.held_out_f1 and round(learned.held_out_f1, 2),
        },
    )
    files = {_file_name(part, manifest.checksums[part]): parts[part] for part in parts}
    path.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        write_atomically(path / name, content)
    write_atomically(path / MANIFEST_FILE, manifest.model_dump_json(indent=1).encode() + b"\n")
    for file in path.iterdir():
        if _OWN_FILE.fullmatch(file.name) and file.name not in files:
            file.unlink()


def _file_name(part: str, digest: str) -> str:
    return f"{part}-{digest[:12]}.{_SUFFIXES[part]}"
