"""The Markdown that a run prints."""

import platform
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

ONE_CORE = "not measured: there is only one core"


class Row(NamedTuple):
    """One line of the main table: our figure, and perhaps another to set it against."""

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
    """Writes a number to about three significant digits."""
    if value >= 100:
        return f"{value:,.0f}"
    return f"{value:.1f}" if value >= 10 else f"{value:.2f}"


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def processor_name() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    name = re.search(r"model name\s*: (.+)", cpuinfo.read_text()) if cpuinfo.exists() else None
    return name[1] if name else platform.machine()
