"""The Markdown that a run prints."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

ONE_CORE = "not measured: there is only one core"


class Row(NamedTuple):
    measure: str
    hyans: str
    beside: str = ""
    ratio: float | None = None

    def cells(self) -> list[str]:
        ratio = "" if self.ratio is None else f"{figure(self.ratio)}x"
        return [self.measure, self.hyans, self.beside, ratio]


def compare(measure: str, ours: float, other_name: str, other: float, unit: str = "") -> Row:
    beside = f"{other_name}: {figure(other)}{unit}"
    return Row(measure, f"{figure(ours)}{unit}", beside, ours / other)


def figure(value: float) -> str:
    """About three significant digits."""
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
