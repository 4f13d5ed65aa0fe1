"""Writes the log from a thread of its own, so that a full pipe holds up no request."""

import os
import threading
import time
from collections import deque

from service.api.telemetry import metrics

MOST_WAITING_LINES = 10_000  # About 2 MB.
PAUSE_SECONDS = 0.005  # Lets lines gather, since waking for each would slow every cache hit.
FLUSH_SECONDS = 1.0


class LogWriter:
    """Drops, and counts, the lines that cannot be written or that find the queue full."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._lines: deque[bytes] = deque()  # A line stays here until it has been written.
        self._has_lines = threading.Event()

    def start(self) -> None:
        # A daemon, because it may be stuck in a write when the process has to end.
        threading.Thread(target=self._run_forever, name="log", daemon=True).start()

    def write(self, line: bytes) -> None:
        if len(self._lines) >= MOST_WAITING_LINES:
            metrics.LOG_LINES_DROPPED.inc()
            return
        self._lines.append(line)
        if not self._has_lines.is_set():
            self._has_lines.set()

    def flush(self) -> None:
        """Waits a moment for the waiting lines to be written."""
        deadline = time.monotonic() + FLUSH_SECONDS
        while self._lines and time.monotonic() < deadline:
            time.sleep(PAUSE_SECONDS)

    def _run_forever(self) -> None:
        while self._has_lines.wait():
            self._has_lines.clear()
            lines = self._lines.copy()
            try:
                self._write_all(b"".join(lines))
            except OSError:  # A full disk or a closed pipe.
                metrics.LOG_LINES_DROPPED.inc(len(lines))
            for _ in lines:
                self._lines.popleft()
            time.sleep(PAUSE_SECONDS)

    def _write_all(self, data: bytes) -> None:
        # Not through sys.stderr, whose lock a stuck write would hold against the process's exit.
        while data:
            try:
                data = data[os.write(self._descriptor, data) :]
            except BlockingIOError:  # The parent process made the pipe non-blocking.
                time.sleep(PAUSE_SECONDS)
