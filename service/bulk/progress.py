"""What a run says on stderr: notices, progress and the closing summary."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

from service.bulk.outcomes import INTERNAL_ERROR, NOT_WRITTEN, UNREADABLE, OutputChunk
from service.bulk.state import State

MOST_MESSAGES_SHOWN = 20
SECONDS_BETWEEN_LOG_LINES = 30.0

_OUTCOMES = {
    "ok": "ok",
    "skipped": "skipped",
    "no_text": "without text",
    UNREADABLE: "unreadable",
    INTERNAL_ERROR: "failed in the model",
    NOT_WRITTEN: "could not take their phrases",
}


class ProgressReporter:
    """Shows a progress bar on a terminal, and otherwise writes a line now and then."""

    def __init__(self, total_bytes: int | None, writes_back: bool) -> None:
        self._writes_back = writes_back
        # A catalogue file has no place for errors, so stderr is the only record of them.
        self._most_messages = None if writes_back else MOST_MESSAGES_SHOWN
        self._console = Console(stderr=True, markup=False, emoji=False, highlight=False)
        self._bar = Progress(
            BarColumn(),
            TaskProgressColumn(),
            "{task.description}",
            TimeRemainingColumn(),
            console=self._console,
            transient=True,
            auto_refresh=False,  # It would start a thread, and workers are forked.
            redirect_stdout=False,
            disable=not self._console.is_terminal,
        )
        self._task = self._bar.add_task("starting", total=total_bytes)
        self._total_bytes = total_bytes
        self._started = self._logged = time.monotonic()
        self._records = self._messages = 0

    @contextmanager
    def showing_progress(self) -> Iterator[None]:
        if self._bar.disable:
            yield
            return
        with self._bar:
            yield

    def say(self, message: str) -> None:
        """Prints a message, escaping any control characters that it quotes from a file."""
        printable = "".join(c if c.isprintable() else repr(c)[1:-1] for c in message)
        self._console.print(printable, soft_wrap=True)

    def advance(self, chunk: OutputChunk, state: State, bytes_read: int) -> None:
        self._show_messages(chunk.messages)
        self._records += chunk.tally.total()
        progress = f"{state.records:,} records, {self._rate():,.0f} a second"
        self._bar.update(self._task, completed=bytes_read, description=progress, refresh=True)
        if self._bar.disable and time.monotonic() - self._logged >= SECONDS_BETWEEN_LOG_LINES:
            share = f", {bytes_read / self._total_bytes:.0%} read" if self._total_bytes else ""
            self.say(progress + share)
            self._logged = time.monotonic()

    def summarise(self, state: State) -> None:
        outcomes = [(state.tally.get(code, 0), words) for code, words in _OUTCOMES.items()]
        outcomes += [(count, code) for code, count in state.tally.items() if code not in _OUTCOMES]
        counts = ", ".join(f"{count:,} {words}" for count, words in outcomes if count)
        summary = f"{state.records:,} record{'' if state.records == 1 else 's'}"
        summary += f": {counts}." if counts else "."
        if self._writes_back:
            summary += f" {state.amended:,} gained something."
        if self._records > 1:
            elapsed = timedelta(seconds=round(time.monotonic() - self._started))
            summary += f" This run took {elapsed}, at {self._rate():,.0f} records a second."
        self.say(summary)

    def _show_messages(self, messages: list[str]) -> None:
        for message in messages:
            self._messages += 1
            if self._most_messages is None or self._messages <= self._most_messages:
                self.say(message)
            elif self._messages == self._most_messages + 1:
                self.say("Further errors are given in the output only.")

    def _rate(self) -> float:
        return self._records / (time.monotonic() - self._started)
