"""Real `hyans serve` and `redis-server` processes on free loopback ports."""

import tempfile
from contextlib import contextmanager

from benchmarks.servers import (
    HYANS,
    Hyans,
    Process,
    environment,
    free_port,
    hyans_server,
    wait_until,
)
from tests.needs import needs_program

__all__ = [
    "HYANS",
    "Hyans",
    "Process",
    "environment",
    "free_port",
    "hyans_server",
    "redis_server",
    "wait_until",
]


class RedisServer(Process):
    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"


@contextmanager
def redis_server(*flags):
    """An empty Redis that saves nothing."""
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        command = [needs_program("redis-server"), "--bind", "127.0.0.1", "--port", port]
        command += ["--save", "", "--dir", folder, *flags]
        with RedisServer(list(map(str, command)), port, folder).running() as server:
            yield server
