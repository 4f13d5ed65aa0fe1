"""Continents, countries and some of their states, in any wording that a text may use."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from model.text.words import word_hash

# A line for each place: the name that headings use, then other wordings. It lies in the nearest
# place above it that is indented less.
PLACES_FILE = Path(__file__).with_name("places.txt")
NOWHERE = 0

_CAPITALISED_RUN = re.compile(r"\b[A-Z][\w.]*(?: (?:and |of |d')?[A-Z][\w.]*)*")
_MOST_WORDS = 4


class Place(NamedTuple):
    wordings: list[str]
    ids: list[int]  # Its own, then those of the places that it lies in.


def place_of(subdivision: str) -> Place | None:
    return _places().get(_key(subdivision))


def places_in(text: str) -> set[int]:
    """Gives the ids of the places that a text names, and of those that they lie in."""
    found: set[int] = set()
    for run in _CAPITALISED_RUN.findall(text):
        words = run.split()
        while words:  # The longest name first, since New Mexico is not in Mexico.
            for size in range(min(len(words), _MOST_WORDS), 0, -1):
                if place := place_of(" ".join(words[:size])):
                    found.update(place.ids)
                    break
            words = words[size:]
    return found


def _key(name: str) -> str:
    """The same for "U.S." and "US", and for "Kenyan" and "Kenyans"."""
    return name.replace(".", "").removesuffix("s").lower()


@cache
def _places() -> dict[str, Place]:
    places: dict[str, Place] = {}
    ids: list[int] = []
    for line in PLACES_FILE.read_text("utf-8").splitlines():
        depth = len(line) - len(line.lstrip())
        wordings = line.strip().split(", ")
        ids = [word_hash(wordings[0]), *ids[len(ids) - depth :]]
        places |= dict.fromkeys(map(_key, wordings), Place(wordings, ids))
    return places
