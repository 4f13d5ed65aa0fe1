"""How running text would word a label, which a thesaurus writes by rules of its own."""

import re
from typing import NamedTuple

from model.text.cleaning import clean
from model.text.places import NOWHERE, place_of
from model.thesaurus.labels.periods import ANY_TIME, Period, period_of

_PLAIN = re.compile(r"[A-Za-z0-9 ]{1,100}")
# The last kind sets a title apart from its author: "Shakespeare, William, 1564-1616. Hamlet".
_SUBDIVISION = re.compile(r"\s*(?:--+|—)\s*|\s–\s|(?<=\d{4})\. ")
_FINAL_STOP = re.compile(r"(?<=[a-z\d)])\.$")  # Catalogues end each heading with one.
# "Mercury (Planet)", "Jaguar <car>", and the dates in "Austen, Jane, 1775-1817".
_QUALIFIER = re.compile(r" \(([^()]+)\)(?=$|[ ,.])| <([^<>]+)>|, (\d{3,4}-\d{0,4}|\d{4})$")
_LIST_ENDING = re.compile(r"(?:^| )(?:and|or|&|etc\.?)(?: |$)", re.IGNORECASE)
_LONGEST_LABEL = 500  # In characters. No text names a longer one.


class Wording(NamedTuple):
    """A label taken apart."""

    phrases: list[str]  # What names the concept in a text, the most natural first.
    qualifier: str
    parts: list[str]  # Of a subdivided heading, each in natural order. Else empty.
    period: Period = ANY_TIME  # Of its subdivision of time, which is then not among the parts.
    place: int = NOWHERE  # The id of its last subdivision that is a known place.


def wording_of(label: str) -> Wording:
    """Drops qualifiers, turns "Child, Preschool" round, and splits "Family farms--Canada"."""
    if _PLAIN.fullmatch(label):  # As most are.
        return Wording([label], "", [])
    parts: list[str] = []
    qualifiers, period = [], ANY_TIME
    for part in _SUBDIVISION.split(_FINAL_STOP.sub("", label[:_LONGEST_LABEL])):
        qualifiers += ["".join(groups) for groups in _QUALIFIER.findall(part)]
        if len(parts) > 1 and (years := period_of(part)):
            period = years
        elif text := _cleaned(_QUALIFIER.sub("", part)):
            parts.append(text)
    qualifier = _cleaned(" ".join(qualifiers))
    if len(parts) != 1:
        return _subdivided(parts, qualifier, period)
    phrases = [_turned_round(parts[0]), parts[0]]
    if _abbreviates(qualifier, parts[0]):
        phrases.append(qualifier)
    return Wording(list(dict.fromkeys(phrases)), qualifier, [])


def _subdivided(parts: list[str], qualifier: str, period: Period) -> Wording:
    """Words "Family farms--Canada" as "Canadian family farms" too."""
    natural = [_turned_round(part) for part in parts]
    phrases = [" ".join(natural)]
    # An event has dates, as in "World War, 1914-1918". So has a person, whose name is inverted.
    if parts and period == ANY_TIME and "," not in parts[0]:
        period = period_of(qualifier) or ANY_TIME
    for at in range(len(parts) - 1, 0, -1):
        if place := place_of(parts[at]):
            rest = " ".join(natural[:at] + natural[at + 1 :])
            phrases += [f"{other} {rest}" for other in place.wordings if other != parts[at]]
            return Wording(phrases, qualifier, natural, period, place.ids[0])
    return Wording(phrases, qualifier, natural, period)


def _cleaned(text: str) -> str:
    # Cleaning is slow beside all else here, and nearly every label has no use for it.
    return text.strip() if text.isascii() else clean(text, "title").text


def _turned_round(text: str) -> str:
    pieces = text.split(", ")
    is_list = len(pieces) > 1 and _LIST_ENDING.search(pieces[-1])  # "Safety, health and welfare"
    return text if is_list else " ".join(reversed(pieces))


def _abbreviates(qualifier: str, text: str) -> bool:
    """True of "MRI" after "Magnetic resonance imaging", and false of "USA" after "Georgia"."""
    if len(qualifier) < 2 or not qualifier.isupper():
        return False
    initials = iter(word[:1].upper() for word in re.split(r"[ -]", text))
    return all(letter in initials for letter in qualifier)
