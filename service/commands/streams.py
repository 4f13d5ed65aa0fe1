"""Makes the standard streams safe to use, however the shell left them."""

import io
import os
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

STDERR = 2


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
