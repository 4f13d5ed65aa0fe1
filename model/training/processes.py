"""The processes that train together: one, or those that torchrun started."""

import ctypes
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta

import torch
from torch import Tensor, distributed, nn

from model.cores import usable_cores
from model.errors import HyansError

_TIMEOUT = timedelta(hours=2)  # The others wait while the first counts a large corpus.


@dataclass(frozen=True)
class ProcessGroup:
    """This process's device and its place among those that train together."""

    device: torch.device
    rank: int = 0
    size: int = 1

    @property
    def is_main(self) -> bool:
        """Whether this is the one process that writes files and reports."""
        return self.rank == 0

    def share(self, module: nn.Module) -> nn.Module:
        """Wraps a module so that its gradients are averaged over the processes."""
        return nn.parallel.DistributedDataParallel(module) if self.size > 1 else module

    def total(self, values: Tensor) -> Tensor:
        """Sums the values over the processes, in place."""
        if self.size > 1:
            distributed.all_reduce(values)
        return values

    def barrier(self) -> None:
        if self.size > 1:
            distributed.barrier()


@contextmanager
def join_processes(device: str, threads: int | None) -> Iterator[ProcessGroup]:
    if device == "cuda" and not torch.cuda.is_available():
        raise HyansError("--device cuda: torch finds no usable GPU")
    on_gpu = device != "cpu" and torch.cuda.is_available()
    chosen = torch.device(f"cuda:{os.environ.get('LOCAL_RANK', 0)}" if on_gpu else "cpu")
    local_processes = int(os.environ.get("LOCAL_WORLD_SIZE", 1))
    torch.set_num_threads(threads or max(1, usable_cores() // local_processes))
    torch.set_flush_denormal(True)  # The moments of rare words decay to them, and they are slow.
    _keep_freed_memory()
    if on_gpu:
        torch.cuda.set_device(chosen)
    if int(os.environ.get("WORLD_SIZE", 1)) == 1:
        yield ProcessGroup(chosen)
        return
    distributed.init_process_group("nccl" if on_gpu else "gloo", timeout=_TIMEOUT)
    try:
        yield ProcessGroup(chosen, distributed.get_rank(), distributed.get_world_size())
    finally:
        distributed.destroy_process_group()


def _keep_freed_memory() -> None:
    """Stops glibc from returning large blocks, which each step would have to fault in again."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_max = -1, -4
        ctypes.CDLL(None).mallopt(trim_threshold, 2**30)
        ctypes.CDLL(None).mallopt(mmap_max, 0)
