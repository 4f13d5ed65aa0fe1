"""The requests and responses of Annif's REST API, version 1."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field
from typing_extensions import TypedDict

MOST_DOCUMENTS = 32


class SuggestParameters(BaseModel):
    """How many suggestions to return. The values arrive as text, in a form or a query."""

    model_config = ConfigDict(allow_inf_nan=False)

    limit: int = Field(10, ge=0, description="Most suggestions to return; at most 100 are.")
    threshold: float = Field(0, ge=0, le=1, description="The least score of a suggestion.")
    language: Literal["en", ""] = Field("en", description="The language of the labels.")


class SuggestForm(SuggestParameters):
    """A text, and how many suggestions to return for it. Other fields are ignored."""

    text: str
    metadata_title: str | None = Field(None, description="Read as the record's title.")


class AnnifDocument(BaseModel):
    """A text. Of its metadata, `title` is read as the record's title."""

    text: str
    document_id: str | None = None
    metadata: dict[str, str] = {}


class SuggestBatchRequest(BaseModel):
    """Texts that share their parameters."""

    documents: list[AnnifDocument] = Field(max_length=MOST_DOCUMENTS)


class AnnifSuggestion(TypedDict):
    """A subject of a thesaurus, or a free keyphrase."""

    uri: str
    label: str
    notation: str | None
    score: float


class AnnifSuggestions(TypedDict):
    """The suggestions for a text, best first."""

    results: list[AnnifSuggestion]


class DocumentSuggestions(AnnifSuggestions):
    """The suggestions for one text of a batch, best first."""

    document_id: str | None


class AnnifVocabulary(TypedDict):
    """A thesaurus; `size` counts its concepts."""

    vocab_id: str
    languages: list[str]
    size: int | None
    loaded: bool


class AnnifVocabularies(TypedDict):
    """The loaded thesauri."""

    vocabs: list[AnnifVocabulary]


class AnnifBackend(TypedDict):
    """The method behind a project."""

    backend_id: str


class AnnifProject(TypedDict):
    """A thesaurus to take subjects from, or `keyphrases` for free phrases."""

    project_id: str
    name: str
    language: str
    backend: AnnifBackend
    vocab: AnnifVocabulary
    vocab_language: str
    is_trained: bool
    modification_time: str | None


class AnnifProjects(TypedDict):
    """The project `keyphrases`, and one for each thesaurus."""

    projects: list[AnnifProject]


class AnnifInfo(TypedDict):
    """The name of the API, and the version of hyans."""

    title: str
    version: str
