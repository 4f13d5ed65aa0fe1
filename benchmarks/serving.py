"""The rows that are measured on a real `hyans serve`, with its defaults, on one core."""

import time
from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple

from benchmarks.clients import get, post, send
from benchmarks.clocks import (
    CORES,
    cpu_seconds,
    cpu_seconds_so_far,
    peak_megabytes,
    pinned,
    wall_seconds,
)
from benchmarks.rivals import keybert_extractor, yake_extractor
from benchmarks.table import Row, compare, figure
from benchmarks.workload import CannotMeasureError, Workload, as_json
from model.records.record import Record
from tests.servers import Hyans, hyans_server

CLIENTS = 64
RIVAL_PHRASES = 10  # As many as our `max_present`. YAKE is slower at its default of 20.
RATE = "Records per CPU second over HTTP, one core, 64 clients"


class Rate(NamedTuple):
    per_cpu_second: float
    per_second: float
    median_seconds: float


def throughput(workload: Workload) -> Iterator[Row]:
    warm_up, records = workload.warm_up_and_records(workload.size)
    with hyans_server(*workload.flags()) as server:
        _load(server, _singles(warm_up))
        rate = _load(server, _singles(records))
    yield Row("Records a second by the clock, same load", figure(rate.per_second))
    for name, max_words in (("YAKE in-process", 3), ("YAKE, 1-2-grams", 2)):
        yake = yake_extractor(RIVAL_PHRASES, max_words)
        yake(warm_up[:8])
        yield compare(RATE, rate.per_cpu_second, name, len(records) / cpu_seconds(yake, records))
    keybert = keybert_extractor(RIVAL_PHRASES, device=workload.device)
    keybert(warm_up[:2])
    few = records[: workload.share(20)]
    in_turn = sum(cpu_seconds(keybert, [record]) for record in few)
    yield compare(RATE, rate.per_cpu_second, "KeyBERT, a record a call", len(few) / in_turn)
    at_once = cpu_seconds(keybert, few)
    yield compare(RATE, rate.per_cpu_second, "KeyBERT, all in one call", len(few) / at_once)


def latency(workload: Workload) -> Iterator[Row]:
    warm_up, records = workload.warm_up_and_records(workload.share(5))
    with hyans_server(*workload.flags()) as server:
        _load(server, _singles(warm_up[:8]), clients=1)
        ours = _load(server, _singles(records), clients=1).median_seconds
    yake = yake_extractor(RIVAL_PHRASES)
    yake(warm_up[:8])
    theirs = median(wall_seconds(yake, [record]) for record in records)
    yield compare("A lone request, median", 1000 * ours, "YAKE in-process", 1000 * theirs, " ms")


def cache(workload: Workload) -> Iterator[Row]:
    known = _singles(workload.records(CLIENTS))
    repeats = workload.share(5)
    with hyans_server(*workload.flags()) as server:
        _load(server, known)
        hits = _load(server, known * repeats, cached=True)
        live = _load(server, [get("/health/live")] * (CLIENTS * repeats))
    measure = "Cache hits per CPU second, 64 clients"
    yield compare(measure, hits.per_cpu_second, "`/health/live`", live.per_cpu_second)


def footprint(workload: Workload) -> Iterator[Row]:
    records = workload.records(workload.size)
    half = len(records) // 2
    batches = [_batch(records[start : start + 256]) for start in range(half, len(records), 256)]
    with hyans_server(*workload.flags()) as server:
        _load(server, _singles(records[:half]) + batches)
        peak = peak_megabytes(server.process.pid)
        start = median(_seconds_to_restart(server) for _ in range(3))
    yield Row("Server memory under load, peak", f"{figure(peak)} MB")
    yield Row("Start to ready, median of 3", f"{figure(start)} s")


def _seconds_to_restart(server: Hyans) -> float:
    server.stop()
    return wall_seconds(server.start)


def _load(
    server: Hyans, requests: Sequence[bytes], clients: int = CLIENTS, *, cached: bool = False
) -> Rate:
    pid = server.process.pid
    with pinned(CORES[:1]):  # Off the server's core, if there is another.
        cpu, clock = cpu_seconds_so_far(pid), time.perf_counter()
        replies = send(server.port, requests, clients)
        cpu, clock = cpu_seconds_so_far(pid) - cpu, time.perf_counter() - clock
    if any(reply.from_cache != cached for reply in replies):
        raise CannotMeasureError(f"some answers {'missed' if cached else 'came from'} the cache")
    return Rate(len(replies) / cpu, len(replies) / clock, median(r.seconds for r in replies))


def _singles(records: Sequence[Record]) -> list[bytes]:
    return [post("/keyphrases", as_json(record)) for record in records]


def _batch(records: Sequence[Record]) -> bytes:
    return post("/keyphrases/batch", b'{"records":[%b]}' % b",".join(map(as_json, records)))
