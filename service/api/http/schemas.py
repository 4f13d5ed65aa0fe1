"""The bodies of requests and responses, apart from the options and the result."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field
from typing_extensions import TypedDict

from service.engine.options import Options
from service.engine.results import Result


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class BatchRecord(_Body):
    """A scholarly record. One of `title`, `abstract` and `text` must hold words."""

    id: str | int | None = Field(None, description="Echoed in the result.")
    title: str | None = Field(None, description="May hold markup or LaTeX, like the other two.")
    abstract: str | None = None
    text: str | None = Field(None, description="The body, or any plain text.")


class KeyphrasesRequest(BatchRecord):
    """A record with its options. One of `title`, `abstract` and `text` must hold words."""

    options: Options | None = None


class BatchRequest(_Body):
    """Records that share their options. A bad record fails alone, in its own result."""

    records: list[object] = Field(  # Each is validated on its own.
        description="At most `max_batch_records`, which /info gives."
    )
    options: Options | None = None


class BatchResponse(TypedDict):
    """One result for each record, in the same order."""

    results: list[Result]


class Limits(TypedDict):
    """Each is set by the variable HYANS_<NAME>. An abstract is about 5 units of work."""

    max_body_bytes: int
    max_batch_records: int
    max_record_chars: int
    max_windows: int
    request_timeout_seconds: float
    max_work_in_flight: int
    max_bytes_in_flight: int


class ThesaurusInfo(TypedDict):
    """A thesaurus that the option `thesaurus` may name."""

    name: str
    size: Annotated[int, Field(description="The number of its concepts.")]
    fingerprint: Annotated[str, Field(description="Changes with its content.")]


class Info(TypedDict):
    """What this server runs, and within which limits."""

    version: str
    model: Annotated[str, Field(description="Changes whenever a result could change.")]
    variant: str
    device: str
    auth_required: Annotated[bool, Field(description="Whether sending records needs an API key.")]
    defaults: Options
    limits: Limits
    thesauri: list[ThesaurusInfo]


class Health(TypedDict):
    """The probe has passed."""

    status: Literal["ok"]


Json = dict[str, Any]
