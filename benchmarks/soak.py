"""Whether the server's memory stays flat over many distinct records."""

import http.client
import itertools
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Annotated

import orjson
import psutil
import typer

from benchmarks.servers import Hyans, hyans_server
from benchmarks.workload import read_sample
from model.errors import HyansError
from model.record import Record

READINGS = 10
ROUND = 2_000  # Records held in memory at once.
MB = 10**6


def distinct_bodies(records: list[Record]) -> Iterator[bytes]:
    """Repeats the records for ever, with a serial number in each title to defeat the cache."""
    for serial, record in enumerate(itertools.cycle(records)):
        yield orjson.dumps(record.fields() | {"title": f"{record.title or ''} ({serial})"})


def post_each(port: int, bodies: list[bytes]) -> Counter[int]:
    statuses = Counter[int]()
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
        for body in bodies:
            connection.request("POST", "/keyphrases", body, {"Content-Type": "application/json"})
            response = connection.getresponse()
            response.read()
            statuses[response.status] += 1
    return statuses


def send(port: int, bodies: Iterator[bytes], clients: int) -> Counter[int]:
    statuses = Counter[int]()
    with ThreadPoolExecutor(clients) as pool:
        while held := list(itertools.islice(bodies, ROUND)):
            shares = [held[client::clients] for client in range(clients)]
            statuses = sum(pool.map(partial(post_each, port), shares), statuses)
    return statuses


def read_memory(server: Hyans, sent: int, seconds: float) -> float:
    """Prints a row of the table, and returns the resident megabytes."""
    resident = psutil.Process(server.process.pid).memory_info().rss / MB
    cached = server.metric("hyans_cache_bytes") / MB
    print(f"| {sent:,} | {seconds:.0f} | {resident:.1f} | {cached:.1f} |", flush=True)
    return resident


def soak(server: Hyans, bodies: Iterator[bytes], count: int, clients: int) -> Counter[int]:
    print("| Records | Seconds | Resident MB | Of which cache |\n|--:|--:|--:|--:|")
    started, statuses = time.monotonic(), Counter[int]()
    resident = [read_memory(server, 0, 0)]
    for reading in range(1, READINGS + 1):
        due = count * reading // READINGS - statuses.total()
        statuses += send(server.port, itertools.islice(bodies, due), clients)
        resident.append(read_memory(server, statuses.total(), time.monotonic() - started))

    computed = server.metric("hyans_cache_lookups_total", outcome="miss")
    print(f"\nChange over the second half: {resident[-1] - resident[READINGS // 2]:+.1f} MB.")
    print(f"Cache misses: {computed:,.0f}. Responses by status: {dict(statuses)}.")
    return statuses


def main(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="Records, any format.")],
    count: Annotated[int, typer.Option(min=READINGS, help="Records to send.")] = 100_000,
    clients: Annotated[int, typer.Option(min=1, max=256, help="Requests in flight.")] = 64,
) -> None:
    """Start `hyans serve` on loopback, post distinct records, and print its memory on the way."""
    try:
        bodies = distinct_bodies(read_sample([file], count))
    except HyansError as error:
        raise typer.BadParameter(str(error)) from None
    with hyans_server() as server:
        statuses = soak(server, bodies, count, clients)
    raise typer.Exit(0 if statuses.keys() == {200} else 1)


if __name__ == "__main__":
    typer.run(main)
