"""The names of the file formats, and how a user says where the fields lie."""

from dataclasses import asdict, dataclass
from enum import StrEnum


class Format(StrEnum):
    JSONL = "jsonl"
    JSON = "json"
    CROSSREF = "crossref"
    OPENALEX = "openalex"
    INVENIORDM = "inveniordm"
    CSV = "csv"
    TSV = "tsv"
    XML = "xml"
    OAI_DC = "oai-dc"
    MARCXML = "marcxml"
    PUBMED = "pubmed"
    JATS = "jats"
    TEI = "tei"
    KP20K = "kp20k"
    TEXT = "text"


@dataclass(frozen=True, slots=True)
class FieldNames:
    """Columns, keys or elements to read in place of the usual ones."""

    id: str | None = None
    title: str | None = None
    abstract: str | None = None
    text: str | None = None

    def given(self) -> dict[str, str]:
        return {field: name for field, name in asdict(self).items() if name}
