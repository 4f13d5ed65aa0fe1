"""Runs the real command on made-up records."""

import json
import subprocess
import sys
import time
from pathlib import Path

HYANS = str(Path(sys.executable).with_name("hyans"))
TOPICS = ["graph colouring", "neural networks", "drought tolerance", "information retrieval"]


def write_records(path, count):
    records = ({"id": n, "title": f"A survey of {TOPICS[n % 4]}"} for n in range(count))
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def command(*arguments, threads=1):
    return [HYANS, "predict", *map(str, arguments), "--threads", str(threads)]


def predict(*arguments, threads=1, **settings):
    return subprocess.run(
        command(*arguments, threads=threads), capture_output=True, timeout=120, **settings
    )


def results(data):
    return [json.loads(line) for line in data.splitlines()]


def files_in(folder):
    return {path: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
