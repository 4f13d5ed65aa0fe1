"""The rows that are measured on the engine, in this process."""

import random
from collections.abc import Iterator, Sequence

from benchmarks.clocks import cpu_seconds
from benchmarks.table import Row, compare, figure, markdown
from benchmarks.workload import CannotMeasureError, Workload, batches_of
from model.evaluation.scoring import score
from model.record import Record
from service.engine.engine import Engine
from service.engine.options import Options
from service.engine.results import Result
from service.evaluation import predictions_of, whole_ranking

BEAM_WIDTHS = (1, 3, 5, 10, 20)
BATCH = 256
TURNS = 4
F1_COLUMNS = [(kind, metric) for kind in ("present", "absent") for metric in ("f1@5", "f1@m")]


def length(workload: Workload) -> Iterator[Row]:
    """Times the same text, as one record at a time and as ten records joined into one."""
    engine = _warm_engine(workload)
    texts = [" ".join(r.fields().values()) for r in workload.records(10 * workload.share(20))]
    short = [Record(text=text) for text in texts]
    long = [Record(text=" ".join(texts[start : start + 10])) for start in range(0, len(texts), 10)]
    results = _in_batches(engine, long, Options())  # Also warms the stem cache for both alike.
    if any(warning["code"] == "truncated" for result in results for warning in result["warnings"]):
        raise CannotMeasureError("ten of these records together are more than the model reads")
    jobs = [(long, Options()), (short, Options())]
    long_ms, short_ms = (1000 / rate for rate in _rates_in_turns(engine, jobs))
    measure = "Ten times the record length: CPU time a record"
    yield compare(measure, long_ms, "usual length", short_ms, " ms")


def agreement(workload: Workload) -> Iterator[Row]:
    """Counts the records whose phrases do not depend on what else is in their batch."""
    engine, records = workload.engine(), workload.records(workload.size)
    alone = _in_batches(engine, records, Options(), size=1)
    changed = set()
    for size in (7, 64, BATCH):
        order = random.Random(size).sample(range(len(records)), len(records))
        batched = _in_batches(engine, [records[index] for index in order], Options(), size)
        for index, result in zip(order, batched, strict=True):
            if _texts(result) != _texts(alone[index]):
                changed.add(index)
    yield Row(
        "Records with the same phrases alone and in shuffled batches of 7, 64 and 256",
        f"{len(records) - len(changed):,} of {len(records):,}",
    )


def beams(workload: Workload) -> str:
    """Writes a table of each beam width's speed, and of its F1 under Chan's protocol."""
    engine, records = _warm_engine(workload), workload.labelled()[: workload.share(2)]
    widths = sorted({*BEAM_WIDTHS, engine.beam_width})
    header = ["Beam width", "Records per CPU second"]
    header += [f"{kind.title()} {metric.upper()}" for kind, metric in F1_COLUMNS]
    scores = [_scores(engine, records, width) for width in widths]  # This warms the caches too.
    rates = _rates_in_turns(engine, [(records, Options(beam_width=width)) for width in widths])
    rows = (
        [f"{width} (default)" if width == engine.beam_width else str(width), figure(rate), *f1]
        for width, rate, f1 in zip(widths, rates, scores, strict=True)
    )
    return f"Beam widths on {len(records):,} records, in-process:\n\n{markdown(header, rows)}"


def _scores(engine: Engine, records: list[Record], width: int) -> list[str]:
    rankings, cuts = (
        list(map(predictions_of, _in_batches(engine, records, options)))
        for options in (whole_ranking(width), Options(beam_width=width))
    )
    scores = score(records, rankings, cuts, resamples=0)
    return [f"{scores[kind].metrics[metric].value:.1f}" for kind, metric in F1_COLUMNS]


def _rates_in_turns(engine: Engine, jobs: Sequence[tuple[list[Record], Options]]) -> list[float]:
    """Gives each job's records per CPU second. They take turns, as a machine's speed wanders."""
    seconds = [0.0] * len(jobs)
    for turn in range(TURNS):
        for index, (records, options) in enumerate(jobs):
            seconds[index] += cpu_seconds(_in_batches, engine, records[turn::TURNS], options)
    return [len(records) / spent for (records, _), spent in zip(jobs, seconds, strict=True)]


def _warm_engine(workload: Workload) -> Engine:
    engine = workload.engine()
    engine.predict(workload.records(16), Options())
    return engine


def _in_batches(
    engine: Engine, records: Sequence[Record], options: Options, size: int = BATCH
) -> list[Result]:
    batches = batches_of(records, size)
    return [result for batch in batches for result in engine.predict(batch, options)]


def _texts(result: Result) -> list[str]:
    return sorted(phrase["text"] for phrase in result["keyphrases"])
