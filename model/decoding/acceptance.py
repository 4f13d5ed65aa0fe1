"""The chance that a cataloguer accepts an absent phrase, as learned from verdicts on such phrases.

One regression serves many models, so it reads no vector directly: each training turns the space
another way. It learns what a phrase is about from its cosines with a few landmarks.
"""

from functools import cache
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from model.decoding.settings import Ranker

SHIPPED_FILE = Path(__file__).with_suffix(".json")


class Acceptance(BaseModel):
    """A ranker of the chance of acceptance, and the landmarks that its evidence refers to."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    landmarks: tuple[str, ...]  # Common phrases that lie far apart, such as "education".
    ranker: Ranker


@cache
def shipped_acceptance() -> Acceptance:
    """Reads what `python -m benchmarks.acceptance` fitted."""
    return Acceptance.model_validate_json(SHIPPED_FILE.read_bytes())
