"""The scores of one gold file, as a table for people and as JSON for programs."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from rich import box
from rich.table import Table
from rich.text import Text

from model.evaluation.matching import KINDS, Kind
from model.evaluation.metrics import METRICS, Estimate
from model.evaluation.protocol import Protocol
from model.evaluation.scoring import Scores
from model.evaluation.subjects import SubjectScores


@dataclass(slots=True)
class ScoreReport:
    records: int
    protocol: Protocol
    scores: dict[Kind, Scores] = field(default_factory=dict)  # Of phrases, if they were scored.
    uck: float | None = None
    subjects: SubjectScores | None = None

    def as_json(self) -> dict[str, Any]:
        content: dict[str, Any] = {kind: _values(scores) for kind, scores in self.scores.items()}
        if self.scores:
            content["intervals"] = {kind: _intervals(one) for kind, one in self.scores.items()}
        if self.uck is not None:
            content["uck"] = round(self.uck, 4)
        if self.subjects:
            content["subjects"] = self.subjects.as_json()
        return content | {"records": self.records}

    def heading(self, name: str) -> Text:
        records = f"{self.records:,} record{'' if self.records == 1 else 's'}"
        protocol = f", {self.protocol.title()}'s protocol" if self.scores else ""
        return Text.assemble((name, "bold"), f": {records}{protocol}")

    def tables(self) -> Iterator[Table]:
        if self.scores:
            yield self._phrase_table()
        if self.subjects:
            yield self.subjects.table()

    def _phrase_table(self) -> Table:
        table = Table("", box=box.SIMPLE_HEAD)
        for kind in KINDS:
            table.add_column(kind, justify="right")
            table.add_column("95%", justify="right", style="dim", header_style="dim")
        both = [self.scores[kind] for kind in KINDS]
        for metric in METRICS:
            cells = [cell for scores in both for cell in _cells(scores.metrics.get(metric))]
            table.add_row(metric.upper(), *cells)
        table.add_section()
        for label, digits, (present, absent) in _details(both):
            table.add_row(label, _number(present, digits), "", _number(absent, digits))
        if self.uck is not None:
            table.add_row("uck, both kinds", _number(self.uck, 3))
        return table


def _values(scores: Scores) -> dict[str, float | None]:
    """A metric is null where the protocol leaves no record to score."""
    values = {name: round(estimate.value, 2) for name, estimate in scores.metrics.items()}
    errors = {"ece": scores.calibration_error, "ece@m": scores.cut_calibration_error}
    return {name: values.get(name) for name in METRICS} | {
        name: round(error, 4) for name, error in errors.items() if error is not None
    }


def _intervals(scores: Scores) -> dict[str, list[float]]:
    return {
        name: [round(low, 2), round(high, 2)] for name, (_, low, high) in scores.metrics.items()
    }


def _details(both: list[Scores]) -> Iterator[tuple[str, int, list[float | None]]]:
    yield "gold phrases a record", 1, [scores.gold for scores in both]
    yield "predicted (M)", 1, [scores.predicted for scores in both]
    if any(scores.calibration_error is not None for scores in both):
        yield "ECE, whole ranking", 3, [scores.calibration_error for scores in both]
        yield "ECE, top M", 3, [scores.cut_calibration_error for scores in both]


def _cells(estimate: Estimate | None) -> tuple[str, str]:
    if estimate is None:
        return "-", ""
    return f"{estimate.value:.1f}", f"{estimate.low:.1f}-{estimate.high:.1f}"


def _number(value: float | None, digits: int) -> str:
    return "-" if value is None else f"{value:.{digits}f}"
