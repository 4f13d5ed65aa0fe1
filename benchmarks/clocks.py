"""Cores, time and memory of the process under measurement. Linux only."""

import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

CORES = sorted(os.sched_getaffinity(0))


@contextmanager
def pinned(cores: list[int]) -> Iterator[None]:
    """Holds this thread to these cores. What it starts meanwhile stays on them for good."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def cpu_seconds(action: Callable[..., object], *arguments: object) -> float:
    """Of all threads of this process."""
    start = time.process_time()
    action(*arguments)
    return time.process_time() - start


def wall_seconds(action: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - start


def cpu_seconds_so_far(pid: int) -> float:
    """Of all threads of another process. Unlike /proc/PID/stat, its clock is finer than 10 ms."""
    return time.clock_gettime(~pid << 3 | 2)  # The id that clock_getcpuclockid(3) would give.


def peak_megabytes(pid: int) -> float:
    """Peak resident memory, or 0 once the process has ended.

    `getrusage` would not do: it counts the parent's memory from before `exec` too.
    """
    peak = re.search(r"VmHWM:\s+(\d+) kB", Path(f"/proc/{pid}/status").read_text())
    return int(peak[1]) * 1024 / 1e6 if peak else 0
