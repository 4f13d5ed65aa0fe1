"""What a thesaurus adds to a record's time and to memory, and how long `hyans learn` takes."""

import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

import orjson

from benchmarks.clocks import cpu_seconds
from benchmarks.servers import HYANS
from benchmarks.table import Row, compare, figure
from benchmarks.thesaurus.datasets import IndexedCollection, cpu_seconds_of_children
from model.record import Record
from service.engine.engine import Engine
from service.engine.options import Options

BATCH = 64
LONE_RECORDS = 64
# Memory is measured in a new process, which loads as `hyans serve` does and answers one batch.
_FOOTPRINT = """
import os, sys, time
from pathlib import Path
from benchmarks.clocks import peak_megabytes
from service.loading import loading
with loading():
    from model.record import Record
    from model.thesaurus.loading import load_thesaurus
    from service.engine.engine import Engine
    from service.engine.options import Options
    model, thesaurus = (Path(text) if text else None for text in sys.argv[1:])
    engine = Engine(model, "cpu", 1)
    start = time.process_time()
    if thesaurus:
        engine.thesauri["t"] = load_thesaurus(thesaurus, engine.parts, print)
    seconds = time.process_time() - start
records = [Record(text=line) for line in sys.stdin]
engine.predict(records, Options(thesaurus="t" if thesaurus else None))
print(seconds, peak_megabytes(os.getpid()))
"""


def learn_folder(dataset: IndexedCollection, size: int, model: Path | None, folder: Path) -> Row:
    """Runs `hyans learn` into `folder`, on `train` repeated to `size` records."""
    corpus = _write(folder.with_suffix(".jsonl"), islice(_repeated(dataset.records("train")), size))
    seconds = _run(model, "learn", dataset.file("thesaurus"), "--from", corpus, "--out", folder)
    return Row(f"`hyans learn`, {size:,} records", f"{figure(seconds)} CPU s")


def predict_rate(folder: Path, records: Sequence[Record], model: Path | None) -> float:
    """Records a CPU second of `hyans predict` with a learned folder, once it has started."""
    source = folder.with_suffix(".jsonl")
    starting, seconds = (
        _run(model, "predict", _write(source, some), "--thesaurus", folder)
        for some in (records[:1], records)
    )
    return (len(records) - 1) / max(seconds - starting, 1e-3)


def footprints(
    thesauri: dict[str, Path], records: Sequence[Record], model: Path | None
) -> Iterator[Row]:
    _, alone = _footprint(None, records, model)
    for name, path in thesauri.items():
        seconds, megabytes = _footprint(path, records, model)
        yield Row(f"Loading, {name}", f"{figure(seconds)} CPU s")
        yield Row(f"Peak memory added, {name}", f"{figure(megabytes - alone)} MB")


def times(
    thesauri: dict[str, Path], records: Sequence[Record], model: Path | None
) -> Iterator[Row]:
    engine = Engine(model, "cpu", 1, thesauri=thesauri)
    choices = [Options(thesaurus=name) for name in (None, *thesauri)]
    for size, some in ((BATCH, records), (1, records[:LONE_RECORDS])):
        totals = [0.0] * len(choices)
        for start in range(0, len(some), size):
            batch = some[start : start + size]
            engine.predict(batch, choices[-1])  # So that all find the caches of words equally full.
            for number, options in enumerate(choices):
                totals[number] += cpu_seconds(engine.predict, batch, options)
        alone, *others = (1000 * total / len(some) for total in totals)
        for name, milliseconds in zip(thesauri, others, strict=True):
            measure = f"A record {'alone' if size == 1 else f'in a batch of {size}'}, {name}"
            yield compare(measure, milliseconds, "no thesaurus", alone, " ms")


def _write(path: Path, records: Iterable[Record]) -> Path:
    with path.open("wb") as file:
        for record in records:
            file.write(orjson.dumps({**record.fields(), "subjects": record.subjects}) + b"\n")
    return path


def _run(model: Path | None, *arguments: str | Path) -> float:
    """Runs a command of hyans on one thread, and gives the CPU seconds that it took."""
    flags = ["--device", "cpu", "--threads", "1", *(["--model", str(model)] if model else [])]
    before = cpu_seconds_of_children()
    subprocess.run([*HYANS, *arguments, *flags], check=True, stdout=subprocess.DEVNULL)
    return cpu_seconds_of_children() - before


def _footprint(
    thesaurus: Path | None, records: Sequence[Record], model: Path | None
) -> tuple[float, float]:
    texts = [" ".join(" ".join(record.fields().values()).split()) for record in records[:BATCH]]
    command = [
        sys.executable,
        "-X",
        "utf8",
        "-c",
        _FOOTPRINT,
        str(model or ""),
        str(thesaurus or ""),
    ]
    output = subprocess.check_output(command, input="\n".join(texts).encode())
    seconds, megabytes = map(float, output.split()[-2:])
    return seconds, megabytes


def _repeated(records: Sequence[Record]) -> Iterator[Record]:
    """Goes round the records for ever. A number in the title keeps a copy from being joined."""
    yield from records
    for copy in count(2):
        yield from (replace(record, title=f"{record.title or ''} {copy}") for record in records)
