"""Real `hyans serve` and `redis-server` processes on free loopback ports."""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
from prometheus_client.parser import text_string_to_metric_families

from tests.needs import needs_program

HYANS = (sys.executable, "-c", "from service.cli import main; main()")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, what, seconds=60):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited {seconds} s for {what}"
        time.sleep(0.02)
    return value


def environment(**settings):
    """This process's environment, with `settings` as its only HYANS_* variables."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("HYANS_")}
    return inherited | {f"HYANS_{name.upper()}": str(value) for name, value in settings.items()}


class Process:
    """A server that can be stopped and started again on the same port."""

    def __init__(self, command, port, folder, env=None):
        self.command, self.port, self.env = command, port, env
        self.log_path = Path(folder) / "log"

    def start(self):
        with self.log_path.open("ab") as log:
            self.process = subprocess.Popen(self.command, stdout=log, stderr=log, env=self.env)
        wait_until(self._has_started, f"{self.command[0]} to start")

    def stop(self):
        """Sends SIGTERM and returns the exit status."""
        self.process.terminate()
        return self.process.wait(60)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def freeze(self):
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self.process.send_signal(signal.SIGCONT)

    def log(self):
        return self.log_path.read_text()

    def is_ready(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def _has_started(self):
        assert self.process.poll() is None, f"exited at start:\n{self.log()}"
        return self.is_ready()

    @contextmanager
    def running(self):
        try:
            self.start()
            yield self
        finally:
            self.kill()


class Hyans(Process):
    def __init__(self, command, port, folder, env):
        super().__init__(command, port, folder, env)
        self.url = f"http://127.0.0.1:{port}"
        self.client = httpx.Client(base_url=self.url, timeout=60, trust_env=False)

    def is_ready(self):
        try:
            return self.client.get("/health/ready").is_success
        except httpx.TransportError:
            return False

    def metric(self, name, **labels):
        """The sum of the samples that have this name and these labels."""
        families = text_string_to_metric_families(self.client.get("/metrics").text)
        samples = (sample for family in families for sample in family.samples)
        return sum(
            s.value for s in samples if s.name == name and labels.items() <= s.labels.items()
        )

    def log_entries(self):
        return [json.loads(line) for line in self.log().splitlines()]


class Redis(Process):
    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"


@contextmanager
def hyans_server(*flags, command=HYANS, port=None, **settings):
    """A ready `hyans serve`. Settings go by their names in `Settings`: `cache_bytes=0`."""
    port = port or free_port()
    env = environment(**{"port": port, "device": "cpu", "threads": 1} | settings)
    with tempfile.TemporaryDirectory() as folder:
        server = Hyans([*command, "serve", *map(str, flags)], port, folder, env)
        with server.client, server.running():
            yield server


@contextmanager
def redis_server(*flags, tls=False):
    """An empty Redis that saves nothing. With `tls`, the flags must name its certificate."""
    port = free_port()
    ports = ["--port", 0, "--tls-port", port] if tls else ["--port", port]
    with tempfile.TemporaryDirectory() as folder:
        command = [needs_program("redis-server"), "--bind", "127.0.0.1", *ports]
        command += ["--save", "", "--dir", folder, *flags]
        with Redis(list(map(str, command)), port, folder).running() as server:
            yield server
