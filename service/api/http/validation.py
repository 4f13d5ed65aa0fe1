"""From JSON values to records and options, or to a message that names the fault."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from model.record import Record
from service.api.http.schemas import BatchRecord, BatchRequest, KeyphrasesRequest
from service.api.problems import ProblemError
from service.api.scheduling.cost import count_characters
from service.api.settings import Settings
from service.engine.options import Options

DEFAULT_OPTIONS = Options()
MOST_FAULTS = 5
LONGEST_NAME = 40
LONE_SURROGATE = re.compile("[\ud800-\udfff]")
PLAIN_MESSAGES = {
    "model_type": "must be a JSON object",
    "list_type": "must be a JSON array",
    "missing": "is required",
    "string_unicode": "holds half of a surrogate pair",
}

Body = TypeVar("Body", bound=BaseModel)


@dataclass(frozen=True, slots=True)
class RejectedRecord:
    """A record of a batch that fails alone."""

    id: str | int | None
    code: str
    message: str


def read_single(value: object, limits: Settings) -> tuple[Record, Options]:
    body = _validate(KeyphrasesRequest, value)
    return to_record(body, limits), body.options or DEFAULT_OPTIONS


def read_batch(value: object, limits: Settings) -> tuple[list[Record | RejectedRecord], Options]:
    body = _validate(BatchRequest, value)
    check_batch_size("records", len(body.records), limits)
    return [_read_item(item, limits) for item in body.records], body.options or DEFAULT_OPTIONS


def check_batch_size(field: str, size: int, limits: Settings) -> None:
    if size > limits.max_batch_records:
        raise ProblemError(
            "too_many_records",
            f"{field}: {size:,} are more than the limit of {limits.max_batch_records:,}. "
            "Split the batch.",
        )


def describe_faults(faults: Sequence[ErrorDetails]) -> str:
    """Words pydantic's first few complaints by field, without the values that were sent."""
    return " ".join(
        f"{_dotted(fault['loc']) or 'the body'}: {_requirement(fault)}."
        for fault in faults[:MOST_FAULTS]
    )


def _read_item(item: object, limits: Settings) -> Record | RejectedRecord:
    try:
        return to_record(_validate(BatchRecord, item), limits)
    except ProblemError as problem:
        sent_id = item.get("id") if isinstance(item, dict) else None
        code = "invalid_record" if problem.code == "invalid_request" else problem.code
        return RejectedRecord(
            sent_id if type(sent_id) in (str, int) else None, code, problem.detail
        )


def to_record(body: BatchRecord, limits: Settings) -> Record:
    title, abstract, text = map(_replace_lone_surrogates, (body.title, body.abstract, body.text))
    record = Record(body.id, title, abstract, text)
    if (characters := count_characters(record)) > limits.max_record_chars:
        raise ProblemError(
            "record_too_long",
            f"title, abstract and text hold {characters:,} characters, more than the limit of "
            f"{limits.max_record_chars:,}. Send the beginning only.",
        )
    return record


def _replace_lone_surrogates(field: str | None) -> str | None:
    """Puts U+FFFD for half a character, as Java can leave one, which keeps every offset."""
    return field if field is None or field.isascii() else LONE_SURROGATE.sub("\ufffd", field)


def _validate(schema: type[Body], value: object) -> Body:
    try:
        return schema.model_validate(value)
    except ValidationError as error:
        faults = error.errors(include_url=False, include_input=False)[:MOST_FAULTS]
        sentences = dict.fromkeys(_describe(fault, schema) for fault in faults)
        raise ProblemError("invalid_request", " ".join(sentences)) from None


def _describe(fault: ErrorDetails, schema: type[BaseModel]) -> str:
    path = fault["loc"]
    whole = "the record" if schema is BatchRecord else "the body"
    name = _dotted(path) or whole
    if fault["type"] == "extra_forbidden":
        return f"{name}: {_advice_on_unknown(path, schema)}."
    if path[:1] == ("id",):  # Pydantic reports each member of the union.
        return "id: must be a string, an integer or null."
    return f"{name}: {_requirement(fault)}."


def _requirement(fault: ErrorDetails) -> str:
    reworded = re.sub(r"^\w+ should", "must", fault["msg"]).replace(" after validation", "")
    return PLAIN_MESSAGES.get(fault["type"], reworded)


def _advice_on_unknown(path: tuple[int | str, ...], schema: type[BaseModel]) -> str:
    if len(path) > 1:
        return f"unknown option; the options are {', '.join(Options.model_fields)}"
    if path[0] in Options.model_fields:
        return "unknown field; it belongs in options"
    return f"unknown field; the fields are {', '.join(schema.model_fields)}"


def _dotted(path: tuple[int | str, ...]) -> str:
    return ".".join(map(_printable, path))


def _printable(name: int | str) -> str:
    """An unknown name is the one piece of a request that is quoted, so it is kept harmless."""
    return re.sub(r"[^\w :@$-]", "?", str(name)[:LONGEST_NAME]) or '""'
