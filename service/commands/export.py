"""`hyans export`."""

from pathlib import Path
from typing import Annotated

import typer

from model.cores import usable_cores
from service.commands.flags import Device, DeviceFlag, ThreadsFlag, needing_extra


def export(
    checkpoint: Annotated[Path, typer.Argument(help="The --out folder of `hyans train`.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The bundle to write or replace.")],
    device: DeviceFlag = Device.AUTO,
    threads: ThreadsFlag = None,
) -> None:
    """Turn a checkpoint into a bundle that `--model` takes, verified against torch."""
    with needing_extra("train"):
        import torch

        from export.exporter import export_bundle
        from model.training.checkpoint import Checkpoint

    torch.set_num_threads(threads := threads or usable_cores())
    model = Checkpoint.open(checkpoint).best_model()
    if not model.provenance["finished"]:
        typer.echo("This run has not finished, so its scores are not calibrated.", err=True)
    difference = export_bundle(model, out, device.value, threads)
    typer.echo(f"Wrote {out}; its graphs agree with torch to {difference:.0e}.", err=True)
