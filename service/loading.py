"""A quick start for the commands that run the model."""

import ctypes
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def loading() -> Iterator[None]:
    """Turns garbage collection off while imports and models load, and then exempts them from it.

    Collecting would take a sixth of the start, and make forked workers copy the pages they share.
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
    """Hands freed memory back to the system. glibc would keep what the files were read into."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
