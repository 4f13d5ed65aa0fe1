"""What a run tells its user: a progress bar on stderr, and metrics.jsonl."""

import time
from pathlib import Path
from statistics import fmean

import orjson
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TextColumn

from model.storage import write_atomically

METRICS_FILE = "metrics.jsonl"
_STEPS_PER_LINE = 50


class Journal:
    """Reports a run's progress. In every process but the main one it does nothing."""

    def __init__(self, folder: Path, *, silent: bool) -> None:
        self._path, self._silent = folder / METRICS_FILE, silent
        self._console = Console(stderr=True, quiet=silent, markup=False, highlight=False)
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        status = TextColumn("{task.fields[status]}")
        self.bar = Progress(*columns, status, console=self._console, refresh_per_second=2)
        self._reports: list[dict[str, float]] = []
        self._since = time.perf_counter()

    def say(self, message: str) -> None:
        printable = "".join(c if c.isprintable() else repr(c)[1:-1] for c in message)
        self._console.print(printable, soft_wrap=True, emoji=False)

    def begin(self, step: int, steps: int) -> None:
        """Forgets the lines after `step`, which a resumed run is about to write again."""
        self._task = self.bar.add_task("Training", total=steps, completed=step, status="")
        self._since = time.perf_counter()
        if self._path.exists() and not self._silent:
            lines = self._path.read_bytes().splitlines(keepends=True)
            kept = [x for x in lines if x.endswith(b"}\n") and orjson.loads(x)["step"] <= step]
            write_atomically(self._path, b"".join(kept))

    def stepped(self, step: int, report: dict[str, float]) -> None:
        self._reports.append(report)
        self.bar.update(self._task, completed=step, status=f"loss {report['loss']:.1f}")
        if step % _STEPS_PER_LINE == 0:
            self.summarise(step)

    def summarise(self, step: int) -> None:
        """Writes the means of the steps since the last line."""
        if not self._reports:
            return
        means = {name: fmean(r[name] for r in self._reports) for name in self._reports[0]}
        tokens, now = means.pop("tokens") * len(self._reports), time.perf_counter()
        self._write(step, means | {"tokens_per_second": tokens / (now - self._since)})
        self._reports, self._since = [], now

    def validated(self, step: int, epoch: int, losses: dict[str, float], *, best: bool) -> None:
        self._write(step, losses | {"epoch": epoch})
        note = " (best)" if best else ""
        self.say(f"Epoch {epoch}: validation loss {losses['valid_loss']:.2f}{note}")
        self._since = time.perf_counter()

    def _write(self, step: int, values: dict[str, float]) -> None:
        if not self._silent:
            line = {"step": step} | {name: float(f"{value:.5g}") for name, value in values.items()}
            with self._path.open("ab") as file:
                file.write(orjson.dumps(line) + b"\n")
