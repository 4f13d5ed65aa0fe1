"""`hyans train`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer.core import TyperCommand

from service.commands.flags import Device, DeviceFlag, EncodingFlag, ThreadsFlag, needing_extra

if TYPE_CHECKING:
    from model.trained import TrainedModel

_FILE_LISTS = ("--train", "--valid", "--headings")


class TrainCommand(TyperCommand):
    """Lets `--train` and its like take several files, as a shell's wildcard gives them."""

    def parse_args(self, ctx: typer.Context, args: list[str]) -> list[str]:  # type: ignore[override]
        spread, flag = [], ""
        for previous, argument in zip(["", *args], args, strict=False):
            if argument.startswith("-"):
                flag = argument.partition("=")[0]
            elif flag in _FILE_LISTS and previous != flag:
                spread.append(flag)
            spread.append(argument)
        return super().parse_args(ctx, spread)


def _files(purpose: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(metavar="FILE...", dir_okay=False, help=purpose)
    return option


def train(
    train: Annotated[list[Path], _files("Records with their keyphrases, to learn from.")],
    valid: Annotated[list[Path], _files("Other such records, to stop early and calibrate on.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The checkpoint to write or resume.")],
    headings: Annotated[
        list[Path] | None,
        _files("Records with cataloguers' subject headings, which teach absent phrases only."),
    ] = None,
    config: Annotated[
        str | None,
        typer.Option(
            metavar="FILE_OR_PRESET",
            help="A TOML file, or a preset such as `paper` or `catseq`.",
            show_default="default; with --init, fine-tune",
        ),
    ] = None,
    init: Annotated[
        str | None,
        typer.Option(
            metavar="CHECKPOINT",
            help="A checkpoint or bundle to fine-tune; `default` is the bundled model.",
        ),
    ] = None,
    encoding: EncodingFlag = None,
    device: DeviceFlag = Device.AUTO,
    threads: ThreadsFlag = None,
) -> None:
    """Train or fine-tune a model. The same command resumes an interrupted run."""
    with needing_extra("train"):
        from model.training import run
        from model.training.config import load_config
        from model.training.processes import join_processes

    settings = load_config(config or ("fine-tune" if init else "default"), fine_tuning=bool(init))
    base = _starting_model(init) if init else None
    with join_processes(device.value, threads) as processes:
        run.train(settings, run.Files(train, valid, headings or (), encoding), out, processes, base)


def _starting_model(name: str) -> "TrainedModel":
    from export.bundle import MANIFEST_FILE, open_bundle
    from model.training.checkpoint import Checkpoint
    from service.engine import BUNDLED_MODEL

    folder = BUNDLED_MODEL if name == "default" else Path(name)
    if (folder / MANIFEST_FILE).exists():
        return open_bundle(folder).trained_model()
    return Checkpoint.open(folder).best_model()
