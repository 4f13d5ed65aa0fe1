"""Reads a request's body as JSON or as a form.

The standard JSON parser is used because orjson refuses a whole batch for one lone surrogate,
and rounds an integer id past 64 bits.
"""

import json
from codecs import BOM_UTF8
from typing import NoReturn
from urllib.parse import parse_qsl

from fastapi import Request

from service.api.problems import ProblemError
from service.api.settings import Settings

JSON = "application/json"
FORM = "application/x-www-form-urlencoded"
SPARE_JSON_VALUES = 20_000  # For the options, and so that a wrong shape is still named as such.
JSON_VALUES_PER_RECORD = 100
MOST_FORM_FIELDS = 1000


async def read_json(request: Request, limits: Settings) -> object:
    media_type = _media_type(request)
    if media_type != JSON and not media_type.endswith("+json"):
        raise ProblemError("unsupported_media_type", f"Send `Content-Type: {JSON}`.")
    max_values = SPARE_JSON_VALUES + JSON_VALUES_PER_RECORD * limits.max_batch_records
    return decode_json(await _read_bytes(request), max_values)


async def read_form(request: Request) -> dict[str, str]:
    """Reads a form in UTF-8. Starlette's parser would garble text that is not percent-encoded."""
    if _media_type(request) != FORM:
        raise ProblemError("unsupported_media_type", f"Send `Content-Type: {FORM}`.")
    body = await _read_bytes(request)
    try:
        fields = parse_qsl(
            body.decode(), keep_blank_values=True, errors="strict", max_num_fields=MOST_FORM_FIELDS
        )
    except ValueError:
        detail = f"The form must be in UTF-8, with at most {MOST_FORM_FIELDS:,} fields."
        raise ProblemError("bad_request", detail) from None
    return dict(fields)


def _media_type(request: Request) -> str:
    return request.headers.get("content-type", "").partition(";")[0].strip().lower()


async def _read_bytes(request: Request) -> bytes:
    if request.headers.get("content-encoding", "identity").lower() not in ("identity", "utf-8"):
        detail = "Content-Encoding: send the body uncompressed."
        raise ProblemError("unsupported_media_type", detail)
    # Not `request.body()`, which would keep the bytes until the answer has been sent.
    return b"".join([chunk async for chunk in request.stream()])


def _refuse_constant(name: str) -> NoReturn:
    raise ProblemError("invalid_json", f"{name} is not JSON. Send null for a missing value.")


_DECODER = json.JSONDecoder(parse_constant=_refuse_constant)


def decode_json(body: bytes, max_values: int) -> object:
    if len(body) > max_values and _has_more_values(body, max_values):
        detail = f"The body holds more than {max_values:,} JSON values. Send fewer records."
        raise ProblemError("body_too_large", detail)
    try:
        return _DECODER.decode(body.removeprefix(BOM_UTF8).decode())
    except UnicodeDecodeError as error:
        fault = f"byte {error.start} is not UTF-8"
    except json.JSONDecodeError as error:
        fault = f"{error.msg.removesuffix(' at')} at line {error.lineno}, column {error.colno}"
    except (RecursionError, ValueError):
        fault = "it is nested too deeply, or a number is too long"
    raise ProblemError("invalid_json", f"The body must be a JSON object in UTF-8, but: {fault}.")


def _has_more_values(body: bytes, limit: int) -> bool:
    """Counts JSON values unparsed: 8 MiB of `[],` would take a second and 200 MB to parse."""
    most_quotes = 4 * limit  # Around a name and around its value.
    pieces = body.replace(b"\\\\", b"").replace(b'\\"', b"").split(b'"', most_quotes)
    outside_strings = b"".join(pieces[::2])
    values = sum(outside_strings.count(opener) for opener in (b",", b"[", b"{"))
    return len(pieces) > most_quotes or values > limit
