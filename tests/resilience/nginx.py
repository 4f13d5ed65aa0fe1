"""A real nginx, with the shipped configuration but for its ports."""

import re
import signal
from contextlib import contextmanager
from pathlib import Path

from tests.needs import needs_program
from tests.servers import Process, free_port, wait_until

SHIPPED = Path(__file__).resolve().parents[2] / "deploy/nginx/hyans.conf"
TEMPORARY_FOLDERS = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


class Nginx(Process):
    def __init__(self, folder, replicas, retries):
        command = [needs_program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
        super().__init__(command, free_port(), folder)
        self.folder, self.replicas, self.retries = folder, replicas, retries
        self._configure()

    def withdraw(self, replica):
        """Sends the replica no new requests, as a balancer does that finds it unready."""
        self._configure(down=replica)
        self.process.send_signal(signal.SIGHUP)
        wait_until(lambda: "gracefully shutting down" in self.log(), "nginx to reload")

    def kill(self):
        self.stop()  # SIGKILL would orphan the worker.

    def _configure(self, down=None):
        ports = {"8000": self.port, "8001": self.replicas[0].port, "8002": self.replicas[1].port}
        site = re.sub(r"\b800\d\b", lambda port: str(ports[port[0]]), SHIPPED.read_text())
        if down:
            site = site.replace(f":{down.port} ", f":{down.port} down ")
        if not self.retries:
            site = re.sub(r"proxy_next_upstream .*;", "proxy_next_upstream off;", site)
        folders = "".join(f"{name}_temp_path {name};\n" for name in TEMPORARY_FOLDERS)
        (self.folder / "nginx.conf").write_text(
            "daemon off; pid nginx.pid; error_log stderr notice; events {}\n"
            f"http {{ access_log off;\n{folders}{site}}}\n"
        )


@contextmanager
def nginx_server(folder, replicas, retries=True):
    with Nginx(folder, replicas, retries).running() as server:
        yield server
