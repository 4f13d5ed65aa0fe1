"""Flags that several commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from model.errors import HyansError


class Device(StrEnum):
    AUTO = "auto"
    CPU = "cpu"
    CUDA = "cuda"


DeviceFlag = Annotated[
    Device, typer.Option(help="Where the model runs. `cuda` never falls back to the CPU.")
]
ThreadsFlag = Annotated[
    int | None, typer.Option(min=1, help="CPU threads.", show_default="the usable cores")
]
ModelFlag = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="A bundle from `hyans export`.", show_default="bundled"),
]


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    """Round the imports of a command that a plain install cannot run."""
    try:
        yield
    except ModuleNotFoundError as error:
        remedy = f'run `pip install ".[{extra}]"` in a clone of hyans'
        raise HyansError(f"this command needs {error.name}: {remedy}") from error
