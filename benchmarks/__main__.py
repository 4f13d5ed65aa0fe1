"""`python -m benchmarks FILE`: every speed figure of the docs, side by side in one run."""

import platform
import sys
import time
from collections.abc import Callable, Iterator
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.clocks import CORES, pinned
from benchmarks.speed import backfill, inference, serving
from benchmarks.table import Row, markdown, processor_name
from benchmarks.workload import CannotMeasureError, Workload, read_sample
from model.errors import HyansError
from service.commands.flags import Device, DeviceFlag, ModelFlag


def training(workload: Workload) -> Iterator[Row]:
    from benchmarks.training import speed  # It needs torch, which the other rows do without.

    yield from speed.training(workload)


ROWS: dict[str, Callable[[Workload], Iterator[Row]]] = {
    "throughput": serving.throughput,
    "keybert": serving.against_keybert,
    "latency": serving.latency,
    "cache": serving.cache,
    "footprint": serving.footprint,
    "backfill": backfill.backfill,
    "length": inference.length,
    "agreement": inference.agreement,
    "training": training,
}
Part = StrEnum("Part", [*ROWS, "beams"])


def main(
    files: Annotated[list[Path], typer.Argument(help="Records, in any format that hyans reads.")],
    only: Annotated[
        list[Part] | None, typer.Option(help="A part to run; repeatable.", show_default="all")
    ] = None,
    skip: Annotated[list[Part] | None, typer.Option(help="A part not to run; repeatable.")] = None,
    records: Annotated[int, typer.Option(min=10, help="Scales every measurement.")] = 1000,
    model: ModelFlag = None,
    device: DeviceFlag = Device.CPU,
) -> None:
    """Measure hyans beside YAKE and KeyBERT, and print Markdown tables."""
    parts = [part for part in only or Part if part not in (skip or [])]
    sample = read_sample(files, at_most=6 * records)
    with pinned(CORES[-1:]):  # Servers inherit this core, so hyans and its rivals get the same.
        engine = Workload(sample, records, model, device).engine()
        workload = Workload(sample, records, model, engine.device)
        print(
            f"{engine.variant} on {engine.device}, beam width {engine.beam_width}; "
            f"{processor_name()}, cores: {len(CORES)}; Python {platform.python_version()}; "
            f"`--records {records}` from {', '.join(f'`{file.name}`' for file in files)}."
        )
        rows = [row for part in parts if part in ROWS for row in _measure(part, workload)]
        if rows:
            header = ["Measure", "hyans", "Beside", "Ratio"]
            print(f"\n{markdown(header, [row.cells() for row in rows])}", flush=True)
        if "beams" in parts:
            try:
                print(f"\n{inference.beams(workload)}")
            except CannotMeasureError as error:
                print(f"\nBeam widths were not measured: {error}.")


def _measure(part: str, workload: Workload) -> Iterator[Row]:
    start = time.perf_counter()
    try:
        yield from ROWS[part](workload)
    except CannotMeasureError as error:
        yield Row(part, f"not measured: {error}")
    except ModuleNotFoundError as error:
        yield Row(part, f"not measured: {error.name} is missing; install the extra `bench`")
    print(f"{part}: {time.perf_counter() - start:.0f} s", file=sys.stderr)


if __name__ == "__main__":
    try:
        typer.run(main)
    except (HyansError, OSError) as error:
        sys.exit(f"benchmarks: {error}")
