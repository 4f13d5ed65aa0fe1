"""How running text would word a label, which a thesaurus writes by rules of its own."""

import re
from typing import NamedTuple

from model.text.cleaning import clean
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
        natural = [_turned_round(part) for part in parts]
        return Wording([" ".join(natural)], qualifier, natural, period)
    phrases = [_turned_round(parts[0]), parts[0]]
    if _abbreviates(qualifier, parts[0]):
        phrases.append(qualifier)
    return Wording(list(dict.fromkeys(phrases)), qualifier, [])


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
