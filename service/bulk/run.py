"""A bulk run from start to end: read, predict, write, and carry on where the last one stopped."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from model.formats.common.rows import Entry, Notify
from service.bulk.batches import batched
from service.bulk.earlier_rows import part_to_keep, written_back_part_to_keep
from service.bulk.inputs import Inputs, Shard
from service.bulk.outcomes import FAULTS
from service.bulk.output import OutputStream, ResumableOutput, open_output
from service.bulk.progress import ProgressReporter
from service.bulk.state import State
from service.bulk.task import THESAURUS, Task, load_engine
from service.bulk.workers import Workers, process_batches
from service.bulk.write_back import WriteBackWriter
from service.bulk.writers import ResultWriter


@dataclass(frozen=True, slots=True)
class BulkRun:
    inputs: Inputs
    shard: Shard
    path: Path | None  # Of the output; None is stdout.
    task: Task
    threads: int | None

    def execute(self) -> bool:
        """Returns whether no record had a fault, in this run and in those that it continues."""
        writer = self.task.writer
        reporter = ProgressReporter(self.inputs.total_bytes, isinstance(writer, WriteBackWriter))
        can_resume = self.path is not None and self.inputs.total_bytes is not None
        fresh = State(self.inputs.digest(), self._settings()) if can_resume else None
        with open_output(self.path, writer, fresh) as output:
            if output.state.finished:
                reporter.say(f"{output.name} is already complete, by model {output.state.model}.")
            else:
                self._complete(output, reporter)
        reporter.summarise(output.state)
        if isinstance(writer, WriteBackWriter) and (advice := writer.advice(output.state.amended)):
            reporter.say(advice)
        return not any(output.state.tally.get(code) for code in FAULTS)

    def _settings(self) -> dict[str, Any]:
        """All that must stay the same for a run to be resumed, by the names of the flags.

        A state saved before a flag existed must be given its value: see `state.py`.
        """
        task, reading = self.task, self.inputs.settings
        settings = {name.replace("_", "-"): value for name, value in task.options}
        settings |= {f"{field}-field": name for field, name in asdict(reading.names).items()}
        settings |= {"format": reading.format, "encoding": reading.encoding}
        settings |= {"shard": str(self.shard), "skip-indexed": task.skip_indexed}
        settings |= {"max-windows": task.engine.max_windows, "write-back": False, "into": None}
        if task.engine.thesaurus:  # Its file may be moved, but its content may not change.
            settings["thesaurus"] = load_engine(task.engine).thesauri[THESAURUS].fingerprint
        if isinstance(task.writer, WriteBackWriter):
            settings |= {"write-back": True, "into": task.writer.into}
            if task.engine.thesaurus:  # Its name is written into the records.
                settings["thesaurus"] += f" {task.writer.thesaurus_name}"
        return settings

    def _complete(self, output: OutputStream, reporter: ProgressReporter) -> None:
        engine = load_engine(self.task.engine)
        if isinstance(output, ResumableOutput) and output.state.records:
            self._resume(output, engine.fingerprint, reporter)
        entries = islice(self._entries(reporter.say), output.state.records, None)
        workers = Workers.for_device(engine.device, self.threads)
        chunks = process_batches(batched(entries), self.task, workers)
        try:
            with reporter.showing_progress(), closing(chunks):
                for chunk in chunks:
                    output.append(chunk)
                    reporter.advance(chunk, output.state, self.inputs.bytes_read)
            output.finish()
        except BaseException:
            if isinstance(output, ResumableOutput) and (done := output.state.records):
                reporter.say(f"Stopped after {done:,} records; the same command resumes.")
            raise

    def _resume(self, output: ResumableOutput, model: str, reporter: ProgressReporter) -> None:
        earlier, writer = output.state, self.task.writer
        if earlier.model != model:  # The id of a model covers the code that reads files, too.
            reporter.say(
                f"The model has changed from {earlier.model} to {model}; each result names its own."
            )
            entries = self._entries(notify=lambda _: None)  # The run itself gives the notices.
            if isinstance(writer, ResultWriter):
                output.rewind(part_to_keep(earlier, output.lines(), entries, writer))
            else:
                output.rewind(written_back_part_to_keep(earlier, entries))
        if dropped := earlier.records - output.state.records:
            reporter.say(
                f"The last {dropped:,} of {earlier.records:,} results are made again, because "
                "this version of hyans may find other records there."
            )
        reporter.say(f"Resuming {output.name} after {output.state.records:,} records.")

    def _entries(self, notify: Notify) -> Iterator[Entry]:
        entries = self.inputs.entries(notify)
        if isinstance(self.task.writer, WriteBackWriter):
            entries = self.task.writer.checked(entries, notify)
        return islice(entries, self.shard.index, None, self.shard.count)
