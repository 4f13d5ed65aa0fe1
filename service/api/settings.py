"""Every setting of the server: each field is read from the variable HYANS_<NAME>."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, SecretStr, ValidationError, field_validator, model_validator
from pydantic_core import ErrorDetails
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from model.errors import HyansError

MIB = 2**20
WORK_PER_SECOND = 400  # A cautious rate for one core, in the units of scheduling/cost.py.
LEAST_DEFAULT_WORK = 4000  # However short the deadline, the longest record fits at any width.
KEYPHRASE_PROJECT = "keyphrases"  # Under Annif's routes, beside a project for each thesaurus.
THESAURUS_NAME = r"[A-Za-z0-9][A-Za-z0-9_.-]*"  # It is a part of URLs.
ORIGIN = re.compile(r"\*|https?://([a-z0-9_.-]+|\[[0-9a-f:.]+\])(:[0-9]{1,5})?")


def _default_record_chars(earlier: dict[str, Any]) -> int:
    return int(min(1_000_000, earlier["max_body_bytes"]))


def _default_bytes_in_flight(earlier: dict[str, Any]) -> int:
    return int(max(32 * MIB, 2 * earlier["max_body_bytes"]))


def _default_work(earlier: dict[str, Any]) -> int:
    return int(max(LEAST_DEFAULT_WORK, WORK_PER_SECOND * earlier["request_timeout_seconds"]))


def _as_browsers_send(origin: str) -> str:
    """Writes an origin in lower case, without a closing slash or its scheme's default port."""
    origin = origin.lower().removesuffix("/")
    if not ORIGIN.fullmatch(origin):
        raise ValueError(
            "an origin is a scheme, a host in ASCII and perhaps a port, with no path: "
            "https://deposit.example.org"
        )
    return origin.removesuffix(":443" if origin.startswith("https:") else ":80")


def _thesauri_by_name(entries: Iterable[str]) -> dict[str, Path]:
    thesauri = {}
    for entry in entries:
        name, _, path = entry.partition("=")
        if not (path and re.fullmatch(THESAURUS_NAME, name)):
            raise ValueError(
                f"write NAME=PATH, as in stw=stw.ttl, not {entry!r}; "
                "a name holds ASCII letters, digits and _.-"
            )
        if name == KEYPHRASE_PROJECT:
            raise ValueError(f"the name {name} is taken, by Annif's project for free phrases")
        if name in thesauri:
            raise ValueError(f"the name {name} is given twice")
        # A shell leaves the ~ of NAME=~/file as it is in some places.
        thesauri[name] = Path(path).expanduser()
    return thesauri


class Settings(BaseSettings):
    """The limits that depend on others follow them unless they are set too."""

    model_config = SettingsConfigDict(
        env_prefix="HYANS_", env_ignore_empty=True, frozen=True, allow_inf_nan=False
    )

    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    model: Path | None = None
    thesaurus: Annotated[dict[str, Path], NoDecode] = {}
    device: Literal["auto", "cpu", "cuda"] = "auto"
    threads: int | None = Field(None, ge=1)
    api_key: SecretStr | None = None
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    cors_origin: Annotated[tuple[str, ...], NoDecode] = ()

    redis_url: SecretStr | None = None
    cache_bytes: int = Field(32 * MIB, ge=0)  # The in-process cache; 0 turns it off.
    cache_ttl_seconds: int = Field(7 * 24 * 3600, ge=1, le=2**31)  # In Redis.

    request_timeout_seconds: float = Field(30, gt=0, le=24 * 3600)
    max_body_bytes: int = Field(8 * MIB, ge=1)
    max_batch_records: int = Field(256, ge=1)
    max_record_chars: int = Field(default_factory=_default_record_chars, ge=1)
    max_windows: int = Field(16, ge=1)
    max_work_in_flight: int = Field(default_factory=_default_work, ge=1)
    max_bytes_in_flight: int = Field(default_factory=_default_bytes_in_flight, ge=1)

    max_connections: int = Field(2000, ge=8)  # Lowered at start to suit the limit on open files.
    idle_seconds: float = Field(50, gt=0)  # For a connection to send its next request's headers.

    drain_seconds: int = Field(0, ge=0)  # New requests are still served this long after SIGTERM.
    stall_seconds: float = Field(30, gt=0)  # A busy worker silent for this long is stuck.

    @field_validator("log_level", "device", mode="before")
    @classmethod
    def _ignore_case(cls, value: object) -> object:
        return value.lower() if isinstance(value, str) else value

    @field_validator("thesaurus", mode="before")
    @classmethod
    def _read_thesauri(cls, value: str | Iterable[str]) -> dict[str, Path]:
        """The flag is repeated; the variable is split only before a name, as paths hold commas."""
        if isinstance(value, str):
            value = re.split(rf"[,\s]+(?={THESAURUS_NAME}=)", value.strip())
        return _thesauri_by_name(value)

    @field_validator("cors_origin", mode="before")
    @classmethod
    def _read_origins(cls, value: str | list[str]) -> list[str]:
        """The flag is repeated; the variable lists its values between commas."""
        origins = value.replace(",", " ").split() if isinstance(value, str) else value
        return [_as_browsers_send(origin) for origin in origins]

    @field_validator("api_key", "redis_url")
    @classmethod
    def _trim(cls, secret: SecretStr | None) -> SecretStr | None:
        """A secret made from a file tends to end in a newline."""
        if secret is None:
            return None
        if not (trimmed := secret.get_secret_value().strip()):
            raise ValueError("is blank: give it a value or leave it unset")
        return SecretStr(trimmed)

    @model_validator(mode="after")
    def _limits_agree(self) -> Self:
        if self.max_record_chars > self.max_body_bytes:
            raise ValueError("HYANS_MAX_RECORD_CHARS must not exceed HYANS_MAX_BODY_BYTES")
        if self.max_bytes_in_flight < 2 * self.max_body_bytes:
            raise ValueError("HYANS_MAX_BYTES_IN_FLIGHT must be twice HYANS_MAX_BODY_BYTES or more")
        return self


def load_settings(**flags: Any) -> Settings:
    """Reads the environment, overridden by the flags that were given."""
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        # Pydantic's own message quotes the values, and some of them are secret.
        faults = [f for f in error.errors() if f["type"] != "default_factory_not_called"]
        raise HyansError("; ".join(map(_describe, faults))) from None


def _describe(fault: ErrorDetails) -> str:
    message = fault["msg"].removeprefix("Value error, ")
    if not fault["loc"]:
        return message
    setting = str(fault["loc"][0])
    name = f"HYANS_{setting.upper()}"
    if setting in ("thesaurus", "cors_origin"):  # The command checks its other flags itself.
        name = f"--{setting.replace('_', '-')} or {name}"
    if str(fault["input"]).startswith("tcp://") and name == "HYANS_PORT":
        message = "Kubernetes set it for a Service named hyans; set enableServiceLinks: false"
    return f"{name}: {message}"
