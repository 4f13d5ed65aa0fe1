"""`make check-gpu`: whether a GPU gives the CPU's phrases, and how fast."""

import random
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import Annotated, NamedTuple

import typer

from benchmarks.table import figure, markdown, processor_name
from benchmarks.workload import Workload, batches_of, read_sample
from model.errors import HyansError
from model.record import Record
from service.commands.flags import Device, ModelFlag
from service.engine.engine import Engine
from service.engine.options import Options
from service.engine.results import Result

BATCH_SIZES = (16, 256)
# Devices round differently, so a phrase whose score lies on the cut may come or go.
LEAST_AGREEMENT = 0.99
MANUAL = Path(__file__).parents[2] / "docs"


class Agreement(NamedTuple):
    same: int  # Records with the same phrases.
    records: int
    score_difference: float  # The greatest, for a phrase that both devices gave.

    @property
    def holds(self) -> bool:
        return self.same >= LEAST_AGREEMENT * self.records


def agreement_of(expected: Sequence[Result], actual: Sequence[Result]) -> Agreement:
    same, greatest = 0, 0.0
    for one, other in zip(map(_scores, expected), map(_scores, actual), strict=True):
        same += one.keys() == other.keys()
        greatest = max([greatest, *(abs(one[text] - other[text]) for text in one.keys() & other)])
    return Agreement(same, len(expected), greatest)


def made_up_records(count: int) -> list[Record]:
    """Shuffles the sentences of the manual into records about as long as an abstract."""
    prose = " ".join(page.read_text("utf-8") for page in sorted(MANUAL.glob("*.md")))
    sentences = re.findall(r"(?<=\. )[A-Z][A-Za-z ,;'-]{40,200}\.", " ".join(prose.split()))
    chance = random.Random(0)
    return [
        Record(title=chance.choice(sentences), abstract=" ".join(chance.sample(sentences, 9)))
        for _ in range(count)
    ]


def main(
    files: Annotated[
        list[Path] | None, typer.Argument(help="Records, in any format.", show_default="made up")
    ] = None,
    records: Annotated[int, typer.Option(min=10, help="How many to compare.")] = 1000,
    model: ModelFlag = None,
    device: Annotated[Device, typer.Option(help="What to compare with the CPU.")] = Device.CUDA,
) -> None:
    """Run the same records on the CPU and on a GPU, and print a Markdown table.

    Exits with status 1 if more than one record in a hundred gets other phrases.
    """
    cpu, gpu = Engine(model, "cpu", threads=1), Engine(model, device, threads=1)
    sample = read_sample(files, at_most=records) if files else made_up_records(records)
    chosen = Workload(sample, records, model, gpu.device).records(records)
    # This pass also warms both up: a GPU's first runs load kernels and claim memory.
    agreement = agreement_of(*(_predict(engine, chosen) for engine in (cpu, gpu)))
    rows = [
        *_speed_rows(cpu, gpu, chosen),
        ["Records with the CPU's phrases", "", f"{agreement.same:,} of {records:,}", ""],
        ["Greatest difference in a score", "", f"{agreement.score_difference:.4f}", ""],
    ]
    source = ", ".join(f"`{file.name}`" for file in files) if files else "the manual's sentences"
    print(f"{cpu.variant}; {records:,} records from {source}; timed by the clock.\n")
    other = _gpu_name() if gpu.device == "cuda" else "The CPU again"
    print(markdown(["Measure", f"{processor_name()}, one core", other, "Speed-up"], rows))
    if not agreement.holds:
        raise HyansError(f"{records - agreement.same:,} records got other phrases than on the CPU")


def _speed_rows(cpu: Engine, gpu: Engine, records: list[Record]) -> Iterator[list[str]]:
    lone = batches_of(records[: len(records) // 10], 1)
    on_cpu, on_gpu = (1000 * median(seconds) for seconds in _times_in_turns([cpu, gpu], lone))
    cells = [f"{figure(on_cpu)} ms", f"{figure(on_gpu)} ms", f"{figure(on_cpu / on_gpu)}x"]
    yield ["A lone record, median", *cells]
    for size in BATCH_SIZES:
        times = _times_in_turns([cpu, gpu], batches_of(records, size))
        on_cpu, on_gpu = (len(records) / sum(seconds) for seconds in times)
        cells = [figure(on_cpu), figure(on_gpu), f"{figure(on_gpu / on_cpu)}x"]
        yield [f"Records a second, in batches of {size}", *cells]


def _times_in_turns(engines: list[Engine], batches: list[Sequence[Record]]) -> list[list[float]]:
    """Gives each engine's seconds for each batch."""
    times: list[list[float]] = [[] for _ in engines]
    for batch in batches:
        for engine, seconds in zip(engines, times, strict=True):
            start = time.perf_counter()
            engine.predict(batch, Options())
            seconds.append(time.perf_counter() - start)
    return times


def _predict(engine: Engine, records: list[Record]) -> list[Result]:
    batches = batches_of(records, max(BATCH_SIZES))
    return [result for batch in batches for result in engine.predict(batch, Options())]


def _scores(result: Result) -> dict[str, float]:
    return {phrase["text"]: phrase["score"] for phrase in result["keyphrases"]}


def _gpu_name() -> str:
    if not shutil.which("nvidia-smi"):
        return "GPU"
    query = ["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"]
    names = subprocess.run(query, capture_output=True, text=True).stdout.splitlines()
    return " or ".join(sorted(set(names))) or "GPU"


if __name__ == "__main__":
    try:
        typer.run(main)
    except (HyansError, OSError) as error:
        sys.exit(f"check-gpu: {error}")
