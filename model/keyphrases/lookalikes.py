"""Absent phrases that resemble what a record says, and so score well, but would mislead."""

import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches

from model.keyphrases.selection import Phrase
from model.text.title_names import people_in
from model.text.words import folded
from model.vocabulary.lexicon import Lexicon

_LABEL = r"(?:[ -]?(\d{1,2})|[ -]([A-Z]|[IVX]{2,4}))\b"
_LABELLED_WORD = re.compile(rf"\b([A-Za-z]{{2,}}+){_LABEL}")  # type 2, CD8, hepatitis C
_ENDS_ON_SYMBOL = re.compile(r"[a-z]+ [A-Z][A-Z\d]*")  # "violation CP"
_LEAST_SIMILARITY = 0.8  # Of two spellings. One letter in five may differ.


def is_sibling(phrase: Phrase, texts: Collection[str]) -> bool:
    """Whether the record numbers or letters a thing otherwise: "type 2" where it has "type 1"."""
    for word, *label in _LABELLED_WORD.findall(phrase.text.upper()):
        labelled = re.compile(rf"\b(?i:{word}){_LABEL}")
        in_record = {found for text in texts for found in labelled.findall(text)}
        if in_record and tuple(label) not in in_record:
            return True
    return False


def is_namesake(phrase: Phrase, title: str) -> bool:
    """Whether a phrase takes only half the name of a person in the title.

    So are "Hannah Arendt" for Hannah Höch, and "Nash equilibrium" for Paul Nash.
    """
    words = set(map(folded, phrase.text.split()))
    names = (set(map(folded, title[start:end].split())) for start, end in people_in(title))
    return any(len(name & words) == 1 for name in names)


def is_garbled(phrase: Phrase, present: Iterable[Phrase], lexicon: Lexicon) -> bool:
    """Whether a phrase is a translation or a misspelling that some authors listed.

    No English training text that lists such a phrase also holds it. It either opens on its noun,
    as "lymphocytes T" does, or is spelt nearly as a present phrase is, as "Chili" is like "Chile".
    """
    if not lexicon.is_never_present(phrase.stems):
        return False
    for stems in (phrase.stems, phrase.stems[:2]):
        in_english_order = (*stems[1:], stems[0])
        # French lists may outnumber English ones, so a closing symbol needs only some of those.
        listed = 0 if _ENDS_ON_SYMBOL.fullmatch(phrase.text) else lexicon.times_listed(stems)
        if listed < lexicon.times_listed(in_english_order) and lexicon.is_never_present(stems):
            return True
    spellings = [other.text.lower() for other in present if len(other.stems) == len(phrase.stems)]
    return bool(get_close_matches(phrase.text.lower(), spellings, cutoff=_LEAST_SIMILARITY))
