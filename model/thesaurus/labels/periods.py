"""The years that a subdivision such as "20th century" covers, and those that a text speaks of."""

import re

import numpy as np

from model.arrays import Flags, Ints
from model.thesaurus.document import Document

Period = tuple[int, int]  # Its first and last year.
ANY_TIME: Period = (0, 9999)

_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
    thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth
    twenty-first""".split()  # noqa: SIM905
_CENTURY = re.compile(rf"\b(?:(\d\d?)(?:st|nd|rd|th)|({'|'.join(_ORDINALS)}))[ -]century")
_RANGE = re.compile(r"(to )?(\d{3,4})(-(\d{3,4})?)?")
_YEAR = re.compile(r"\b(1\d{3}|20\d\d)s?\b")
_WORLD_WARS = {
    1916: re.compile(r"World War (?:I|One)\b|First World War|Great War|WWI\b"),
    1942: re.compile(r"World War (?:II|Two)\b|Second World War|WWII\b"),
}


def period_of(subdivision: str) -> Period | None:
    """Reads "20th century", "1914-1945", "1945-" or "To 1500", and gives None for a topic."""
    text = subdivision.lower()
    if century := _CENTURY.fullmatch(text):
        return _start_of(century), _start_of(century) + 99
    if not (years := _RANGE.fullmatch(text)):
        return None
    up_to, year, dash, last = years.groups()
    if up_to:
        return ANY_TIME[0], int(year)
    if not dash:
        return int(year), int(year)
    return int(year), int(last or ANY_TIME[1])


def suit_document(periods: Ints, document: Document) -> Flags:
    """Tells which of these [periods, 2] are any time, or hold a year that the text speaks of."""
    suit: Flags = (periods == ANY_TIME).all(axis=1)
    if not suit.all():
        years = np.array(years_in(document))
        suit |= ((periods[:, :1] <= years) & (years <= periods[:, 1:])).any(axis=1)
    return suit


def years_in(document: Document) -> list[int]:
    """Lists a text's years and decades, and the middle of each century or world war in it."""
    text = " ".join(document.texts.values())
    centuries = [_start_of(century) + 50 for century in _CENTURY.finditer(text.lower())]
    wars = [year for year, war in _WORLD_WARS.items() if war.search(text)]
    return [*map(int, _YEAR.findall(text)), *centuries, *wars]


def _start_of(century: re.Match[str]) -> int:
    digits, word = century.groups()
    return 100 * (int(digits) - 1 if digits else _ORDINALS.index(word))
