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


def _known_encoding(name: str | None) -> str | None:
    """Refuses an unknown name once, at the start, and not again for every file."""
    if name is not None:
        from model.formats.common.encodings import codec_name

        codec_name(name)
    return name


EncodingFlag = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="The encoding of the input files, such as `latin2`.",
        show_default="UTF-8, or what the file says",
        callback=_known_encoding,
    ),
]


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    """Turns a failed import into a message that names the extra to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        remedy = f'run `pip install ".[{extra}]"` in a clone of hyans'
        raise HyansError(f"this command needs {error.name}: {remedy}") from error
