"""Fills a server to its admission limit with each kind of costly request.

Every admitted request must be answered within the deadline, and the server must stay within the
memory limit of the Kubernetes manifests. The milliseconds per unit of work check the weights in
`service/api/scheduling/cost.py`.
"""

import asyncio
import itertools
import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import orjson
import typer

from benchmarks.clocks import cpu_seconds_so_far, peak_megabytes
from benchmarks.servers import Hyans, hyans_server
from benchmarks.workload import read_sample
from model.record import Record
from service.api.scheduling.admission import LARGE_REQUESTS_SHARE, LARGE_WORK_SHARE
from service.api.scheduling.cost import CostModel
from service.engine.engine import Engine
from service.engine.options import Options

DEPLOYMENT = Path(__file__).parents[1] / "deploy/kubernetes/base/deployment.yaml"
MOST_SMALL_REQUESTS = 800  # Each takes a descriptor here too.
WHOLE_RANKING = {"min_score": 0, "max_present": 100, "max_absent": 100, "explain": True}


class LoadKind(NamedTuple):
    name: str
    material: str  # Repeated and cut to make each record's text.
    characters: int
    options: dict[str, Any]


class LoadFigures(NamedTuple):
    records: int
    work: int
    slowest_seconds: float
    cpu_seconds: float
    peak_megabytes: float
    failures: int  # Requests that were admitted and not answered with 200.


class _Request(NamedTuple):
    body: bytes
    records: int
    work: int


def load_kinds(prose: str, *, has_thesaurus: bool) -> list[LoadKind]:
    numbers = " ".join(str(number * 37 % 100) for number in range(1000))
    unchecked = {"check_language": False}
    kinds = [
        LoadKind("abstracts", prose, 1200, {}),
        LoadKind("full windows", prose, 2100, {}),
        LoadKind("full windows, width 120", prose, 2100, {"beam_width": 120}),
        LoadKind("full windows, 200 phrases explained", prose, 2100, WHOLE_RANKING),
        LoadKind("full texts", prose, 40_000, {}),
        LoadKind("full texts, 200 phrases explained", prose, 40_000, WHOLE_RANKING),
        LoadKind("numbers, width 1", numbers, 40_000, unchecked | {"beam_width": 1}),
        LoadKind("marks, longest records", "a.", 990_000, unchecked),
        LoadKind("broken lines, longest records", "ab-\ncd\n", 990_000, unchecked),
        LoadKind("LaTeX, longest records", r"$\alpha^2_{i}$ \emph{a} ", 990_000, unchecked),
    ]
    if has_thesaurus:
        subjects = {"thesaurus": "tested", "min_score": 0, "max_subjects": 100}
        kinds.append(LoadKind("full windows, 100 subjects", prose, 2100, subjects))
        kinds.append(LoadKind("full texts, subjects", prose, 40_000, {"thesaurus": "tested"}))
    return kinds


def measure(server: Hyans, cost: CostModel, kind: LoadKind) -> LoadFigures:
    """Fills the large requests' share of the limit with this kind, and the rest with small ones."""
    limits = server.client.get("/info").json()["limits"]
    large = list(_large_requests(cost, kind, limits))
    room = limits["max_work_in_flight"] - sum(request.work for request in large)
    small = list(_small_requests(cost, kind, room))
    cpu = cpu_seconds_so_far(server.process.pid)
    replies = asyncio.run(_send_all(server, large, small))
    cpu = cpu_seconds_so_far(server.process.pid) - cpu
    admitted = [
        (request, status, seconds)
        for request, (status, seconds) in zip(large + small, replies, strict=True)
        if status != 429
    ]
    return LoadFigures(
        records=sum(request.records for request, _, _ in admitted),
        work=sum(request.work for request, _, _ in admitted),
        slowest_seconds=max(seconds for _, _, seconds in admitted),
        cpu_seconds=cpu,
        peak_megabytes=peak_megabytes(server.process.pid),
        failures=sum(status != 200 for _, status, _ in admitted),
    )


def _records(material: str, characters: int, label: str) -> Iterator[Record]:
    """Makes distinct records, each from the next stretch of the material."""
    text = material * (characters // len(material) + 2)
    for serial in itertools.count():
        start = serial * characters % len(material)
        yield Record(title=f"{label} {serial}", text=text[start : start + characters])


def _batch(cost: CostModel, records: list[Record], options: dict[str, Any]) -> _Request:
    body = orjson.dumps({"records": [record.fields() for record in records], "options": options})
    work = sum(cost.estimate_work(record, Options(**options)) for record in records)
    return _Request(body, len(records), work)


def _large_requests(cost: CostModel, kind: LoadKind, limits: dict[str, int]) -> Iterator[_Request]:
    work_left = limits["max_work_in_flight"] * LARGE_WORK_SHARE
    bytes_left = limits["max_bytes_in_flight"] * LARGE_REQUESTS_SHARE
    records: list[Record] = []
    size = 0
    for record in _records(kind.material, kind.characters, "Large"):
        alone = _batch(cost, [record], kind.options)
        work_left -= alone.work
        bytes_left -= len(alone.body)
        if work_left < 0 or bytes_left < 0:
            break
        is_full = len(records) == limits["max_batch_records"]
        if is_full or size + len(alone.body) > limits["max_body_bytes"]:
            yield _batch(cost, records, kind.options)
            records, size = [], 0
        records.append(record)
        size += len(alone.body)
    yield _batch(cost, records, kind.options)


def _small_requests(cost: CostModel, kind: LoadKind, work: int) -> Iterator[_Request]:
    """Makes requests of just under two windows each, which is as large as a small one gets."""
    tokens_per_character = cost.estimate_tokens(Record(text=kind.material)) / len(kind.material)
    characters = int(1.7 * cost.window_tokens / tokens_per_character)
    for record in itertools.islice(
        _records(kind.material, characters, "Small"), MOST_SMALL_REQUESTS
    ):
        request = _batch(cost, [record], {"check_language": False})
        work -= request.work
        if work < 0:
            return
        yield request


async def _send_all(
    server: Hyans, large: list[_Request], small: list[_Request]
) -> list[tuple[int, float]]:
    """Sends the small requests once the large ones are in, and returns statuses and seconds."""

    def admitted_records() -> float:
        return server.metric("hyans_cache_lookups_total", outcome="miss")

    first = asyncio.gather(*(_post(server.port, request.body) for request in large))
    records = sum(request.records for request in large)
    while not first.done() and await asyncio.to_thread(admitted_records) < records:
        await asyncio.sleep(0.1)
    second = await asyncio.gather(*(_post(server.port, request.body) for request in small))
    return [*await first, *second]


async def _post(port: int, body: bytes) -> tuple[int, float]:
    head = "POST /keyphrases/batch HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n"
    head += f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
    started = time.perf_counter()
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(head.encode() + body)
    reply = await reader.read()
    writer.close()
    return int(reply.split(maxsplit=2)[1]), time.perf_counter() - started


def memory_limit_megabytes() -> float:
    """Reads the limit of the service's container from the manifest."""
    ((number, unit),) = re.findall(r"limits: \{.*memory: (\d+)([MG])i", DEPLOYMENT.read_text())
    return int(number) * {"M": 2**20, "G": 2**30}[unit] / 1e6


def main(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="Records, for prose.")],
    thesaurus: Annotated[
        Path | None, typer.Option(help="Adds loads that ask for subjects.")
    ] = None,
    model: Annotated[Path | None, typer.Option(help="A bundle.", show_default="bundled")] = None,
    only: Annotated[str, typer.Option(help="Runs the loads whose names hold this.")] = "",
    work: Annotated[int | None, typer.Option(help="A lower admission limit, for a trial.")] = None,
) -> None:
    """Start `hyans serve` on loopback for each kind of load, fill it, and print how it coped."""
    prose = " ".join(" ".join(record.fields().values()) for record in read_sample([file], 2000))
    flags = ["--model", str(model)] if model else []
    if thesaurus:
        flags += ["--thesaurus", f"tested={thesaurus}"]
    engine = Engine(model, "cpu", threads=1)
    cost = CostModel(engine.beam_width, engine.window_tokens, engine.max_windows)
    memory_limit, all_held = memory_limit_megabytes(), True
    print("| Load | Records | Work | Slowest answer, s | CPU ms per unit | Peak MB | Failed |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for kind in load_kinds(prose, has_thesaurus=thesaurus is not None):
        if only not in kind.name:
            continue
        with hyans_server(*flags, max_work_in_flight=work or "") as server:
            figures = measure(server, cost, kind)
        print(
            f"| {kind.name} | {figures.records:,} | {figures.work:,} "
            f"| {figures.slowest_seconds:.1f} | {1000 * figures.cpu_seconds / figures.work:.2f} "
            f"| {figures.peak_megabytes:.0f} | {figures.failures} |",
            flush=True,
        )
        all_held &= not figures.failures and figures.peak_megabytes <= memory_limit
    verdict = "Every load" if all_held else "NOT every load"
    print(f"\n{verdict} met the deadline and stayed within {memory_limit:,.0f} MB.")
    raise typer.Exit(0 if all_held else 1)


if __name__ == "__main__":
    typer.run(main)
