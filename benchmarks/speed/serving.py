"""The rows that are measured on a real `hyans serve`, with its defaults, on one core."""

import time
from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple

from benchmarks.clocks import (
    CORES,
    cpu_seconds,
    cpu_seconds_so_far,
    peak_megabytes,
    pinned,
    wall_seconds,
)
from benchmarks.rivals import Extractor, keybert_extractor, yake_extractor
from benchmarks.servers import Hyans, hyans_server
from benchmarks.speed.clients import get, post, send
from benchmarks.table import Row, compare, figure
from benchmarks.workload import CannotMeasureError, Workload, as_json, batches_of
from model.record import Record

CLIENTS = 64
RIVAL_PHRASES = 10  # As many as our `max_present`. YAKE is slower at its default of 20.
# The sides of a comparison take turns, because a machine's speed wanders.
THROUGHPUT_TURNS = 4  # More would leave too few records to a turn for the batches to fill.
KEYBERT_TURNS = 2
LATENCY_TURNS = 20
RATE = "Records per CPU second over HTTP, one core, 64 clients"


class Load(NamedTuple):
    """What some requests cost the server, and how long each client waited."""

    cpu_seconds: float
    seconds: float
    waits: list[float]  # For each reply.


class Rival(NamedTuple):
    extract: Extractor
    calls: list[Sequence[Record]]  # Shared out among the turns.


def throughput(workload: Workload) -> Iterator[Row]:
    """Compares the server with YAKE, which reads the same records."""
    warm_up, records = workload.warm_up_and_records(workload.size)
    singly = batches_of(records, 1)
    rivals = {
        "YAKE in-process": Rival(yake_extractor(RIVAL_PHRASES, max_words=3), singly),
        "YAKE, 1-2-grams": Rival(yake_extractor(RIVAL_PHRASES, max_words=2), singly),
    }
    loads, rates = _race(workload, warm_up, records, rivals, THROUGHPUT_TURNS)
    by_the_clock = len(records) / sum(load.seconds for load in loads)
    yield Row("Records a second by the clock, same load", figure(by_the_clock))
    yield from rates


def against_keybert(workload: Workload) -> Iterator[Row]:
    """Compares the server with KeyBERT, which is slow and so reads fewer records."""
    warm_up, records = workload.warm_up_and_records(workload.share(2))
    keybert = keybert_extractor(RIVAL_PHRASES, device=workload.device)
    few = records[: workload.share(20)]
    rivals = {
        "KeyBERT, a record a call": Rival(keybert, batches_of(few, 1)),
        "KeyBERT, all in one call": Rival(keybert, [few] * KEYBERT_TURNS),
    }
    _, rates = _race(workload, warm_up, records, rivals, KEYBERT_TURNS)
    yield from rates


def _race(
    workload: Workload,
    warm_up: list[Record],
    records: list[Record],
    rivals: dict[str, Rival],
    turns: int,
) -> tuple[list[Load], list[Row]]:
    """Lets the server and the rivals take turns. Gives the server's turns, and a row a rival."""
    for rival in rivals.values():
        rival.extract(warm_up[:4])
    loads, spent = [], dict.fromkeys(rivals, 0.0)
    with hyans_server(*workload.flags()) as server:
        _load(server, _singles(warm_up))
        for turn in range(turns):
            loads.append(_load(server, _singles(records[turn::turns])))
            for name, (extract, calls) in rivals.items():
                spent[name] += sum(cpu_seconds(extract, call) for call in calls[turn::turns])
    ours = len(records) / sum(load.cpu_seconds for load in loads)
    rows = [
        compare(RATE, ours, name, sum(map(len, rival.calls)) / spent[name])
        for name, rival in rivals.items()
    ]
    return loads, rows


def latency(workload: Workload) -> Iterator[Row]:
    warm_up, records = workload.warm_up_and_records(workload.share(5))
    yake = yake_extractor(RIVAL_PHRASES)
    yake(warm_up[:8])
    ours, theirs = [], []
    with hyans_server(*workload.flags()) as server:
        _load(server, _singles(warm_up[:8]), clients=1)
        for turn in range(LATENCY_TURNS):
            part = records[turn::LATENCY_TURNS]
            ours += _load(server, _singles(part), clients=1).waits
            theirs += [wall_seconds(yake, [record]) for record in part]
    measure = "A lone request, median"
    yield compare(measure, 1000 * median(ours), "YAKE in-process", 1000 * median(theirs), " ms")


def cache(workload: Workload) -> Iterator[Row]:
    known = _singles(workload.records(CLIENTS))
    repeats = workload.share(5)
    with hyans_server(*workload.flags()) as server:
        _load(server, known)
        hits = _load(server, known * repeats, cached=True)
        live = _load(server, [get("/health/live")] * (CLIENTS * repeats))
    measure = "Cache hits per CPU second, 64 clients"
    calls = CLIENTS * repeats
    yield compare(measure, calls / hits.cpu_seconds, "`/health/live`", calls / live.cpu_seconds)


def footprint(workload: Workload) -> Iterator[Row]:
    records = workload.records(workload.size)
    half = len(records) // 2
    batches = [_batch(batch) for batch in batches_of(records[half:], 256)]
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
) -> Load:
    pid = server.process.pid
    with pinned(CORES[:1]):  # Off the server's core, if there is another.
        cpu, clock = cpu_seconds_so_far(pid), time.perf_counter()
        replies = send(server.port, requests, clients)
        cpu, clock = cpu_seconds_so_far(pid) - cpu, time.perf_counter() - clock
    if any(reply.from_cache != cached for reply in replies):
        raise CannotMeasureError(f"some answers {'missed' if cached else 'came from'} the cache")
    return Load(cpu, clock, [reply.seconds for reply in replies])


def _singles(records: Sequence[Record]) -> list[bytes]:
    return [post("/keyphrases", as_json(record)) for record in records]


def _batch(records: Sequence[Record]) -> bytes:
    return post("/keyphrases/batch", b'{"records":[%b]}' % b",".join(map(as_json, records)))
