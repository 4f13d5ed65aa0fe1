"""From a body's bytes to JSON values.

The standard parser is used because orjson refuses a whole batch for one lone surrogate,
and rounds an integer id past 64 bits.
"""

import json
from codecs import BOM_UTF8
from typing import NoReturn

from service.api.problems import Refusal


def _refuse_constant(name: str) -> NoReturn:
    raise Refusal("invalid_json", f"{name} is not JSON. Send null for a missing value.")


_DECODER = json.JSONDecoder(parse_constant=_refuse_constant)


def decode_json(body: bytes, max_values: int) -> object:
    if len(body) > max_values and _has_more_values(body, max_values):
        detail = f"The body holds more than {max_values:,} JSON values. Send fewer records."
        raise Refusal("body_too_large", detail)
    try:
        return _DECODER.decode(body.removeprefix(BOM_UTF8).decode())
    except UnicodeDecodeError as error:
        fault = f"byte {error.start} is not UTF-8"
    except json.JSONDecodeError as error:
        fault = f"{error.msg.removesuffix(' at')} at line {error.lineno}, column {error.colno}"
    except (RecursionError, ValueError):
        fault = "it is nested too deeply, or a number is too long"
    raise Refusal("invalid_json", f"The body must be a JSON object in UTF-8, but: {fault}.")


def _has_more_values(body: bytes, limit: int) -> bool:
    """Counts without parsing: 8 MiB of `[],` would take a second and 200 MB to parse."""
    most_quotes = 4 * limit  # Around a name and around its value.
    pieces = body.replace(b"\\\\", b"").replace(b'\\"', b"").split(b'"', most_quotes)
    outside_strings = b"".join(pieces[::2])
    return len(pieces) > most_quotes or sum(map(outside_strings.count, b",[{")) > limit
