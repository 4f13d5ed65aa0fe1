"""What a run does with every batch, in a form that can be sent to worker processes."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from service.bulk.writers import Writer
from service.engine.engine import Engine
from service.engine.options import Options
from service.loading import loading

THESAURUS = "thesaurus"  # A run has at most one, which its engine knows by this name.


@dataclass(frozen=True, slots=True)
class EngineSettings:
    model: Path | None
    device: str
    max_windows: int
    thesaurus: Path | None = None


@dataclass(frozen=True, slots=True)
class Task:
    engine: EngineSettings
    options: Options
    writer: Writer
    skip_indexed: bool = False


@cache
def load_engine(settings: EngineSettings) -> Engine:
    """The one engine of this process. It has one thread, as cores are shared out by process."""
    thesauri = {THESAURUS: settings.thesaurus} if settings.thesaurus else {}
    with loading():
        return Engine(
            settings.model,
            settings.device,
            threads=1,
            max_windows=settings.max_windows,
            thesauri=thesauri,
        )
