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
    """Holds this thread to some cores. Threads and processes that it starts stay on them."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def cpu_seconds(action: Callable[..., object], *arguments: object) -> float:
    """Calls `action`, and gives the CPU time that all threads of this process spent meanwhile."""
    start = time.process_time()
    action(*arguments)
    return time.process_time() - start


def wall_seconds(action: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - start


def cpu_seconds_so_far(pid: int) -> float:
    """Reads the CPU clock of another process, which is finer than the 10 ms of /proc/PID/stat."""
    return time.clock_gettime(~pid << 3 | 2)  # The id that clock_getcpuclockid(3) would give.


def peak_megabytes(pid: int) -> float:
    """Reads the peak resident memory of a process, or 0 once it has ended.

    `getrusage` would not do: it counts the parent's memory from before `exec` too.
    """
    peak = re.search(r"VmHWM:\s+(\d+) kB", Path(f"/proc/{pid}/status").read_text())
    return int(peak[1]) * 1024 / 1e6 if peak else 0
