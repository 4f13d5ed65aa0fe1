"""`hyans serve` with the real engine, rigged so that a test can hold it and break it.

A record's title may start with an order: POISON fails its batch, UNCLEAN fails its preparation,
FATAL ends the worker, and MUTE stops the heartbeat for as long as the gate is shut.
The server also has the routes of `new_routes`.
"""

import json
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from tests.servers import hyans_server, wait_until


class Rig:
    """What the test and the server share: a gate before the model, and a list of its batches."""

    def __init__(self, folder):
        self.gate = Path(folder) / "gate"
        self.journal = Path(folder) / "batches"
        self.journal.touch()

    def batches(self):
        """The titles of each batch that has reached the engine."""
        return [json.loads(line) for line in self.journal.read_text().split("\n")[:-1]]

    def titles(self):
        return [title for batch in self.batches() for title in batch]

    def wait_for(self, title):
        wait_until(lambda: title in self.titles(), f"the engine to get {title!r}")

    @contextmanager
    def gate_shut(self):
        self.journal.write_text("")
        self.gate.touch()
        try:
            yield
        finally:
            self.gate.unlink()


@contextmanager
def rigged_server(**settings):
    with tempfile.TemporaryDirectory() as folder:
        root = str(Path(__file__).parents[3])
        program = (
            f"import sys; sys.path.append({root!r}); import {__name__} as r; r.main({folder!r})"
        )
        with hyans_server(command=(sys.executable, "-c", program), **settings) as server:
            server.rig = Rig(folder)
            yield server


def main(folder):
    from service import cli
    from service.api.app import ROUTERS
    from service.engine.engine import Engine
    from tests.service.api.new_routes import router

    ROUTERS.append(router)
    rig, prepare, run = Rig(folder), Engine.prepare, Engine.run

    def rigged_prepare(engine, record, options):
        title = record.title or ""
        if title.startswith("UNCLEAN"):
            raise KeyError(title)
        return prepare(engine, record, options)

    def rigged_run(engine, jobs, heartbeat=lambda: None):
        titles = [job.record.title or "" for job in jobs]
        orders = {title.partition(" ")[0] for title in titles}
        with rig.journal.open("a") as journal:
            print(json.dumps(titles), file=journal)
        while rig.gate.exists():
            if "MUTE" not in orders:
                heartbeat()
            time.sleep(0.005)
        if "POISON" in orders:
            raise RuntimeError(titles)
        if "FATAL" in orders:
            raise SystemExit
        return run(engine, jobs, heartbeat)

    Engine.prepare, Engine.run = rigged_prepare, rigged_run
    cli.main()
