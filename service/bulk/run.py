"""A bulk run from start to end: read, predict, write, and carry on where the last one stopped."""

from contextlib import closing
from dataclasses import asdict
from itertools import islice
from pathlib import Path

from service.bulk.batches import FAULTS, batched
from service.bulk.inputs import Inputs, Shard
from service.bulk.output import Output, open_output
from service.bulk.report import Report
from service.bulk.state import State
from service.bulk.workers import Task, finish_batches


def run(inputs: Inputs, shard: Shard, path: Path | None, task: Task, cores: int) -> bool:
    """True if every row could be read, in this run and in those that it continues."""
    report = Report(inputs.total_bytes)
    fresh = _fresh_state(inputs, shard, task) if path and inputs.total_bytes is not None else None
    with open_output(path, task.writer, fresh) as output:
        if output.state.finished:
            report.say(f"{output.name} is already complete, by model {output.state.model}.")
        else:
            _complete(inputs, shard, output, task, cores, report)
    report.summarise(output.state)
    return not any(output.state.tally.get(code) for code in FAULTS)


def _fresh_state(inputs: Inputs, shard: Shard, task: Task) -> State:
    settings = {name.replace("_", "-"): value for name, value in task.options}
    settings |= {f"{field}-field": name for field, name in asdict(inputs.names).items()}
    return State(inputs.digest(), settings | {"format": inputs.kind, "shard": str(shard)})


def _complete(
    inputs: Inputs, shard: Shard, output: Output, task: Task, cores: int, report: Report
) -> None:
    if done := output.state.records:
        report.say(f"Resuming {output.name} after {done:,} records.")
    first = shard.index + done * shard.count
    entries = islice(inputs.entries(report.say), first, None, shard.count)
    try:
        with (
            report.showing_progress(),
            closing(finish_batches(batched(entries), task, cores)) as batches,
        ):
            for batch in batches:
                if output.state.model not in (None, batch.model):
                    report.say(
                        f"The model has changed from {output.state.model} to {batch.model}; "
                        "each row names its own."
                    )
                output.append(batch)
                report.advance(batch, output.state, inputs.bytes_read)
        output.finish()
    except BaseException:
        if output.resumable and output.state.records:
            report.say(f"Stopped after {output.state.records:,} records; the same command resumes.")
        raise
