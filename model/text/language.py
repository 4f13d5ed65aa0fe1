"""Whether a field is confidently not English.

CLD3 alone is sure that many English titles are Portuguese or Luxembourgish, and it is slow beside
the rest of the pipeline. So it only confirms what the words themselves suggest.
"""

import re

import gcld3

from model.text.english import english_words

_SAMPLE_LENGTH = 400
_WORD = re.compile(r"[^\W\d_]{2,}")
_OTHER_SCRIPT = re.compile(r"[\u0400-\u1dff\u2e80-\ud7ff]|[\u0370-\u03ff]{3}")  # Not α or β alone.
_ACCENTED_WORD = re.compile(r"\b[a-z]*+[ß-öø-\u024f\u1e00-\u1eff]")  # Not a capitalised name.

# Common in English prose, and rare in any other language.
_GIVEAWAYS = (" the ", " and ", " of ", " with ", " that ", " this ", " which ", " from ")
_CHARACTERS_PER_GIVEAWAY = 130
FOREIGN_PARTICLES = frozenset(
    """au aux dans de des du en entre et la le les ou pour qu que qui sur un une
    am auf aus bei das dem den der die durch ein eine einer eines im ist mit und zu zum zur
    con del el las los para por se sobre una da dos em na nas um uma dei della delle di il nel nella
    een het van voor av och og til dalam dan dengan pada terhadap untuk yang ve""".split()  # noqa: SIM905
)

_identifier = gcld3.NNetLanguageIdentifier(min_num_bytes=0, max_num_bytes=1000)


def is_foreign(cleaned_text: str) -> bool:
    """Whether a text is foreign as a whole: a long one at its start, its middle and its end.

    Models of tokenisation 1 judge each field by this alone.
    """
    return all(map(_is_foreign_passage, _samples(cleaned_text)))


def _samples(text: str) -> list[str]:
    last = len(text) - _SAMPLE_LENGTH
    if last <= _SAMPLE_LENGTH // 2:
        return [text]
    return [text[start : start + _SAMPLE_LENGTH] for start in (0, last // 2, last)]


def _is_foreign_passage(passage: str) -> bool:
    lowered = passage.lower()
    if sum(map(lowered.count, _GIVEAWAYS)) > len(passage) // _CHARACTERS_PER_GIVEAWAY:
        return False
    words = _WORD.findall(lowered)
    if not words:
        return False
    english = sum(map(english_words().__contains__, words))
    if not passage.isascii() and _is_in_another_script(words, english):
        return True
    if len(words) < 3:  # As likely a name, or a species.
        return False
    if FOREIGN_PARTICLES.intersection(words) or _ACCENTED_WORD.search(passage):
        return english <= 0.6 * len(words) and identified_as_foreign(passage, confidence=0.5)
    return english <= 0.25 * len(words) and identified_as_foreign(passage, confidence=0.9)


def _is_in_another_script(words: list[str], english: int) -> bool:
    """Whether much is in a script other than Latin, counted by letters as some have no spaces."""
    letters = "".join(words)
    other = sum(map(len, _OTHER_SCRIPT.findall(letters)))
    return 4 * other > len(letters) and 2 * english < len(words)


def identified_as_foreign(passage: str, confidence: float) -> bool:
    """Whether CLD3 names a language other than English, with at least this probability."""
    verdict = _identifier.FindLanguage(passage)
    return bool(verdict.language != "en" and verdict.probability >= confidence)
