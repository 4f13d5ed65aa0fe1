"""Flags that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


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
