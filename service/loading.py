"""A quick start for the commands that run the model."""

import ctypes
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def loading() -> Iterator[None]:
    """For imports and models, which stay for good and need never be searched for cycles.

    The search would take a sixth of the start, and make forked workers copy the pages they share.
    """
    # NumPy reads this when it is imported. Its products here are too small to share out.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
    _return_freed_memory()


def _return_freed_memory() -> None:
    """glibc would keep what held the files, and the weights before they were packed."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
