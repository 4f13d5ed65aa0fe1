"""The names in a title in Title Case, where capitals do not show them."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

from model.text.capitals import could_be_name
from model.text.name_words import GIVEN_NAMES, NAME_OPENERS
from model.text.places import place_of
from model.text.words import STOP_WORDS, folded

# Periods, events, regions and bodies whose names are made of common words, one on each line.
NAMES_FILE = Path(__file__).with_name("names.txt")

_CAPITALISED = r"[A-ZÀ-Þ][a-zß-ÿ]++(?![-\w])"
_NO_STOP = (
    r"(?!(?:After|And|As|At|Before|By|For|From|In|On|Reconsidered|Revisited|Through|To|Today"
    r"|With)\b)"
)
_PAIR = re.compile(rf"\b({_CAPITALISED}) (?=({_CAPITALISED}))")
# The word after one of these is taken for a place if it may be one: "in Turkey", "in Guinea".
_AFTER_PREPOSITION = re.compile(rf"\b(?i:in|from|across) ({_CAPITALISED})(?! [A-Z])")
_NEXT_WORD = rf"(?:'s)? (?:of |of the |and the )?{_NO_STOP}{_CAPITALISED}"
_WORK = rf"({_CAPITALISED}(?: and {_CAPITALISED}(?! [A-Z])|(?:{_NEXT_WORD})*))"
# After a possessive, only a work's title has an article or another possessive: "Walker's The Color
# Purple", "Rushdie's Midnight's Children".
_AFTER_AUTHOR = re.compile(rf"(?:'s|s') (?:(?:The|An?) |(?={_CAPITALISED}'s )){_WORK}")
# Without either, it takes the whole form "in Richard Wright's Native Son".
_IN_AUTHOR_S = re.compile(rf"\b[Ii]n ({_CAPITALISED} )?({_CAPITALISED})'s {_WORK}")
_GENRES = frozenset(
    """art career comedies disease drama essays ethics fiction films letters life music novel novels
    operas paintings philosophy plays poems poetry prose sonnets stories syndrome theology theory
    thought tragedies work works writing writings""".split()  # noqa: SIM905
)
_PARTY = rf"{_NO_STOP}[A-Z]\w*+(?: (?:of )?{_NO_STOP}[A-Z]\w*+){{0,2}}"
_COURT_CASE = re.compile(rf"\b(?!(?:The|\w{{4,}}ing)\b){_PARTY} v\.? {_PARTY}")
# "The Police and Criminal Evidence Act", "the Americans with Disabilities Act"
STATUTE = re.compile(
    rf"\b[Tt]he ((?:{_CAPITALISED} ){{1,3}}(?:and|with) (?:{_CAPITALISED} ){{1,3}}Act)\b"
)
_PLACE_OR_STATE = re.compile(
    rf"\b[Tt]he ((?:{_NO_STOP}{_CAPITALISED} ){{1,2}}"
    r"(?:Congress|Desert|District|Dynasty|Empire|Ocean|Peninsula|Republic|Sea|Valley))\b"
)
_LONGEST_TITLE = 1000  # In characters. Nothing longer is searched, or kept in the cache.


def names_in(title: str) -> list[tuple[int, int]]:
    """The start and the end of each name that its words give away."""
    return _names_in(title[:_LONGEST_TITLE])


@lru_cache(maxsize=16)  # Each phrase of a record asks in turn.
def _names_in(title: str) -> list[tuple[int, int]]:
    listed = [name.span() for name in _listed_names().finditer(title)]
    places = [word.span(1) for word in _AFTER_PREPOSITION.finditer(title) if place_of(word[1])]
    places += [place.span(1) for place in _PLACE_OR_STATE.finditer(title)]
    cases = [case.span() for case in _COURT_CASE.finditer(title)]
    statutes = [statute.span(1) for statute in STATUTE.finditer(title)]
    return [*_works(title), *cases, *statutes, *listed, *people_in(title), *places]


def _works(title: str) -> Iterator[tuple[int, int]]:
    """Works that follow their authors. "Faulkner's Late Novels" and "China's Banks" are none."""
    yield from (work.span(1) for work in _AFTER_AUTHOR.finditer(title))
    for found in _IN_AUTHOR_S.finditer(title):
        given, surname, work = found.groups("")
        is_person = folded(given.strip()) in GIVEN_NAMES or could_be_name(surname)
        if is_person and not place_of(surname) and _GENRES.isdisjoint(work.lower().split()):
            yield found.span(3)


def people_in(title: str) -> Iterator[tuple[int, int]]:
    """The start and the end of each person's name.

    A given name opens one before any word, and a word like "Bill" before an unknown word.
    """
    for pair in _PAIR.finditer(title, endpos=_LONGEST_TITLE):
        first, second = folded(pair[1]), pair[2].lower()
        is_name = first in GIVEN_NAMES or (first in NAME_OPENERS and could_be_name(second))
        if is_name and second not in STOP_WORDS:
            yield pair.start(), pair.end(2)


@cache
def _listed_names() -> re.Pattern[str]:
    names = sorted(NAMES_FILE.read_text("utf-8").splitlines(), key=len, reverse=True)
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, names))})\b")
