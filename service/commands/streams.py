"""Makes the standard streams safe to use, however the shell left them."""

import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from model.errors import HyansError

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

STDOUT, STDERR = 1, 2
KILLED_BY_SIGNAL = 128  # A shell adds the signal's number.


class _LossyFile(io.FileIO):
    """Drops what cannot be written, as when the pipe's reader has gone or the disk is full."""

    def write(self, data: "ReadableBuffer", /) -> int:
        try:
            return super().write(data)
        except OSError:
            return memoryview(data).nbytes


def guard_standard_streams() -> None:
    """Sees that a message which cannot be shown neither stops a command nor joins its results.

    Python leaves `sys.stdin` or `sys.stdout` as None if it was closed, and so does this function:
    a command that needs one says so.
    """
    # A new file gets the lowest free descriptor. If an output became number 2, libraries would
    # write their warnings into it.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= STDERR:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)

    if sys.stderr is sys.__stderr__:  # Otherwise a program that embeds us has redirected it.
        sys.stderr = io.TextIOWrapper(
            _LossyFile(STDERR, "w", closefd=False),
            encoding=sys.stderr.encoding if sys.stderr else "utf-8",
            errors="backslashreplace",
            line_buffering=True,
        )


def require_stdout() -> None:
    """For a command to call before it works out results that it could only print."""
    if sys.stdout is None:
        raise HyansError("standard output is closed, so the results would be lost")


@contextmanager
def ending_at_closed_pipe() -> Iterator[None]:
    """Exits as SIGPIPE would when the reader of the results has gone, as `head` does."""
    try:
        yield
        if sys.stdout:
            sys.stdout.flush()
    except BrokenPipeError:
        # Python would try the same text again as it exits, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), STDOUT)
        raise SystemExit(KILLED_BY_SIGNAL + signal.SIGPIPE) from None
