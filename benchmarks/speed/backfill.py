"""The rows that are measured on a real `hyans predict`, from a file to a file."""

import resource
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.clocks import CORES, peak_megabytes, pinned
from benchmarks.servers import HYANS, environment
from benchmarks.table import ONE_CORE, Row, compare
from benchmarks.workload import Workload, as_json
from model.errors import HyansError


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float  # With its worker processes.
    megabytes: float  # Of the first process, which on one core does all the work.


def backfill(workload: Workload) -> Iterator[Row]:
    """Measures how a bulk run grows with its records, and what a second core gains."""
    few, many = workload.share(2), 10 * workload.share(2)
    idle, small, large = (_predict(workload, count, cores=1) for count in (1, few, many))
    yield compare(
        f"Ten times the records ({many:,}): CPU time after start-up",
        large.cpu_seconds - idle.cpu_seconds,
        f"{few:,} records",
        max(small.cpu_seconds - idle.cpu_seconds, 0.001),
        " s",
    )
    measure = f"Ten times the records ({many:,}): peak memory"
    yield compare(measure, large.megabytes, f"{few:,} records", small.megabytes, " MB")
    measure = "`hyans predict` on two cores, records a second, start-up included"
    if len(CORES) < 2:
        yield Row(measure, ONE_CORE)
        return
    both = _predict(workload, many, cores=2)
    yield compare(measure, many / both.seconds, "one core", many / large.seconds)


def _predict(workload: Workload, count: int, cores: int) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        source, results, log = (Path(folder) / name for name in ("in.jsonl", "out.jsonl", "log"))
        source.write_bytes(b"".join(as_json(record) + b"\n" for record in workload.records(count)))
        command = [*HYANS, "predict", str(source), "-o", str(results), *workload.flags()]
        cpu, start, peak = _children_cpu_seconds(), time.perf_counter(), 0.0
        with pinned(CORES[-cores:]), log.open("wb") as errors:
            process = subprocess.Popen(command, stderr=errors, env=environment())
        while process.poll() is None:
            peak = max(peak, peak_megabytes(process.pid))
            time.sleep(0.02)
        run = Run(time.perf_counter() - start, _children_cpu_seconds() - cpu, peak)
        if process.returncode or results.read_bytes().count(b"\n") != count:
            raise HyansError(f"hyans predict did not finish: {log.read_text()}")
    return run


def _children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
