"""The result for one record, in the shape in which it is sent as JSON."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict  # Pydantic needs this one before Python 3.12.

from model.record import FieldName

WarningCode = Literal[
    "title_only", "truncated", "unsupported_language", "deleted", "already_indexed"
]


class Span(TypedDict):
    """A half-open range of a field as it was sent, markup included."""

    field: FieldName
    start: int
    end: int


class Evidence(Span):
    """One of the words of the record that speak most for a phrase, with its share."""

    weight: float


class Keyphrase(TypedDict):
    """A phrase; `score` estimates the probability that the author would list it."""

    text: str
    key: str
    kind: Literal["present", "absent"]
    score: float
    spans: list[Span]
    evidence: NotRequired[list[Evidence]]


class Subject(TypedDict):
    """A concept of a thesaurus; `score` estimates the probability that an indexer would assign it.

    `spans` is empty if the text does not name the concept.
    """

    uri: str
    label: str
    notation: str | None
    score: float
    spans: list[Span]


class Position(TypedDict):
    """A place in a field as it was sent, counted as spans are."""

    field: FieldName
    offset: int


class Notice(TypedDict):
    """Something about the record that limited its result."""

    code: WarningCode
    message: str
    stopped_at: NotRequired[Position]  # With `truncated`: where the model stopped reading.


class Failure(TypedDict):
    """Why a record has no result."""

    code: str
    message: str
    retryable: bool


class Result(TypedDict):
    """The keyphrases of one record, and its subjects if they were asked for, best first."""

    id: str | int | None
    status: Literal["ok", "skipped", "error"]
    keyphrases: list[Keyphrase]
    subjects: NotRequired[list[Subject]]  # Only if a thesaurus was asked for.
    warnings: list[Notice]
    error: Failure | None
    model: str


def answered(
    record_id: str | int | None, model: str, keyphrases: list[Keyphrase], warnings: list[Notice]
) -> Result:
    return Result(
        id=record_id, status="ok", keyphrases=keyphrases, warnings=warnings, error=None, model=model
    )


def skipped(record_id: str | int | None, model: str, warnings: list[Notice]) -> Result:
    return answered(record_id, model, [], warnings) | {"status": "skipped"}


def failed(
    record_id: str | int | None, model: str, code: str, message: str, *, retryable: bool = False
) -> Result:
    error = Failure(code=code, message=message, retryable=retryable)
    return answered(record_id, model, [], []) | {"status": "error", "error": error}
