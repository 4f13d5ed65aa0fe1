"""Starts real servers on free loopback ports, for the benchmarks and the tests."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self, TypeVar

import httpx
import orjson
from prometheus_client.parser import text_string_to_metric_families

# The `hyans` command, on this interpreter, whether or not its script is on the PATH.
HYANS = (sys.executable, "-c", "from service.cli import main; main()")

T = TypeVar("T")


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def wait_until(condition: Callable[[], T], what: str, seconds: float = 60) -> T:
    """Calls `condition` until it returns a true value, and returns that value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(0.02)
    return value


def environment(**settings: object) -> dict[str, str]:
    """Copies this process's environment, with `settings` as its only HYANS_* variables."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("HYANS_")}
    return inherited | {f"HYANS_{name.upper()}": str(value) for name, value in settings.items()}


class Process:
    """A server that can be stopped and started again on the same port."""

    def __init__(
        self,
        command: Sequence[str],
        port: int,
        folder: Path | str,
        env: Mapping[str, str] | None = None,
    ) -> None:
        self.command, self.port, self.env = command, port, env
        self.log_path = Path(folder) / "log"

    def start(self) -> None:
        with self.log_path.open("ab") as log:
            self.process = subprocess.Popen(self.command, stdout=log, stderr=log, env=self.env)
        wait_until(self._has_started, f"{self.command[0]} to start")

    def stop(self) -> int:
        """Sends SIGTERM and returns the exit status."""
        self.process.terminate()
        return self.process.wait(60)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def freeze(self) -> None:
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self) -> None:
        self.process.send_signal(signal.SIGCONT)

    def log(self) -> str:
        return self.log_path.read_text()

    def is_ready(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def _has_started(self) -> bool:
        if self.process.poll() is not None:
            raise ChildProcessError(f"the server exited at start:\n{self.log()}")
        return self.is_ready()

    @contextmanager
    def running(self) -> Iterator[Self]:
        try:
            self.start()
            yield self
        finally:
            self.kill()


class Hyans(Process):
    """A `hyans serve` process, with an HTTP client for it."""

    def __init__(
        self, command: Sequence[str], port: int, folder: Path | str, env: Mapping[str, str]
    ) -> None:
        super().__init__(command, port, folder, env)
        self.url = f"http://127.0.0.1:{port}"
        self.client = httpx.Client(base_url=self.url, timeout=60, trust_env=False)

    def is_ready(self) -> bool:
        try:
            return self.client.get("/health/ready").is_success
        except httpx.TransportError:
            return False

    def metric(self, name: str, **labels: str) -> float:
        """Sums the samples on /metrics that have this name and these labels."""
        families = text_string_to_metric_families(self.client.get("/metrics").text)
        samples = (sample for family in families for sample in family.samples)
        return sum(
            sample.value
            for sample in samples
            if sample.name == name and labels.items() <= sample.labels.items()
        )

    def log_entries(self) -> list[dict[str, Any]]:
        return [orjson.loads(line) for line in self.log().splitlines()]


@contextmanager
def hyans_server(
    *flags: object, command: Sequence[str] = HYANS, port: int | None = None, **settings: object
) -> Iterator[Hyans]:
    """Runs `hyans serve` and yields it once it is ready.

    Settings go by their names in `Settings`, as in `cache_bytes=0`.
    """
    port = port or free_port()
    env = environment(**{"port": port, "device": "cpu", "threads": 1} | settings)
    with tempfile.TemporaryDirectory() as folder:
        server = Hyans([*command, "serve", *map(str, flags)], port, folder, env)
        with server.client, server.running():
            yield server
