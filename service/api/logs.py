"""JSON lines on stderr. They never hold a record's text, nor a secret."""

import logging
import sys
import traceback
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import orjson

LINE = orjson.OPT_APPEND_NEWLINE | orjson.OPT_UTC_Z
# Java's client offers HTTP/2 with every request, and to decline is no cause for two warnings.
ABOUT_UPGRADES = ("Unsupported upgrade request", "No supported WebSocket library")


def configure_logging(level: str) -> None:
    logging.basicConfig(level=logging.WARNING, handlers=[_JsonHandler()], force=True)
    logging.getLogger("hyans").setLevel(level.upper())
    logging.getLogger("uvicorn.error").addFilter(
        lambda record: not record.getMessage().startswith(ABOUT_UPGRADES)
    )
    logging.captureWarnings(True)


def write_entry(level: str, message: str, fields: dict[str, object]) -> None:
    """Direct, because the way through `logging` costs a large part of a cache hit."""
    entry = {"time": datetime.now(UTC), "level": level, "message": message, **fields}
    with suppress(OSError):  # A full disk or a closed pipe is no reason to fail a request.
        sys.stderr.buffer.write(orjson.dumps(entry, option=LINE))
        sys.stderr.buffer.flush()


def name_causes(error: BaseException) -> str:
    """The types of an error and of those behind it. Their messages may quote anything."""
    behind = error.__cause__ or error.__context__
    name = type(error).__name__
    return f"{name} from {name_causes(behind)}" if isinstance(behind, Exception) else name


class _JsonHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        fields: dict[str, object] = {"logger": record.name}
        if request_id := getattr(record, "request_id", None):
            fields["request_id"] = request_id
        if record.exc_info and (error := record.exc_info[1]):
            fields |= {"error": name_causes(error), "traceback": _places(error)}
        # asyncio goes on, after the first line, to print the objects concerned.
        message = record.getMessage().strip().partition("\n")[0]
        write_entry(record.levelname.lower(), message.encode(errors="replace").decode(), fields)


def _places(error: BaseException) -> list[str]:
    frames = traceback.extract_tb(error.__traceback__)
    return [f"{Path(*Path(f.filename).parts[-3:])}:{f.lineno} in {f.name}" for f in frames]
