"""JSON lines on stderr. They never hold a record's text, nor a secret."""

import logging
import traceback
from datetime import UTC, datetime
from pathlib import Path

import orjson

from service.api.telemetry.log_writer import LogWriter

STDERR = 2
LINE = orjson.OPT_APPEND_NEWLINE | orjson.OPT_UTC_Z
# Java's client offers HTTP/2 with every request, and to decline is no cause for two warnings.
ABOUT_UPGRADES = ("Unsupported upgrade request", "No supported WebSocket library")

_writer = LogWriter(STDERR)


def configure_logging(level: str) -> None:
    _writer.start()
    logging.basicConfig(level=logging.WARNING, handlers=[_JsonHandler()], force=True)
    logging.getLogger("hyans").setLevel(level.upper())
    logging.getLogger("uvicorn.error").addFilter(
        lambda record: not record.getMessage().startswith(ABOUT_UPGRADES)
    )
    logging.captureWarnings(True)


def write_entry(level: str, message: str, fields: dict[str, object]) -> None:
    """Logs an entry without `logging`, which would cost a large part of a cache hit."""
    entry = {"time": datetime.now(UTC), "level": level, "message": message, **fields}
    _writer.write(orjson.dumps(entry, option=LINE))


def name_causes(error: BaseException) -> str:
    """Names the types of an error and its causes, whose messages could quote anything."""
    behind = error.__cause__ or error.__context__
    name = type(error).__name__
    return f"{name} from {name_causes(behind)}" if isinstance(behind, Exception) else name


class _JsonHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        fields: dict[str, object] = {"logger": record.name}
        if request_id := getattr(record, "request_id", None):
            fields["request_id"] = request_id
        if record.exc_info and (error := record.exc_info[1]):
            fields |= {"error": name_causes(error), "traceback": _stack_of(error)}
        # asyncio goes on, after the first line, to print the objects concerned.
        message = record.getMessage().strip().partition("\n")[0]
        write_entry(record.levelname.lower(), message.encode(errors="replace").decode(), fields)

    def flush(self) -> None:
        """Lets the last lines out. `logging` calls this as the process exits."""
        _writer.flush()


def _stack_of(error: BaseException) -> list[str]:
    frames = traceback.extract_tb(error.__traceback__)
    return [
        f"{Path(*Path(frame.filename).parts[-3:])}:{frame.lineno} in {frame.name}"
        for frame in frames
    ]
