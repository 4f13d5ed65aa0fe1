"""Which of a record's scored phrases a caller gets."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from model.text.tokens import Stems
from model.text.words import looks_like_adjective

# Scores below which a nested phrase, and an adjective alone, are not worth a reader's time.
_NESTED_FLOOR, _ADJECTIVE_FLOOR = 0.2, 0.3
_MOST_OCCURRENCES = 200  # Enough to tell whether a phrase ever stands alone.
# What spellings of one phrase differ in. Matched before lowering, so that acronyms stay whole.
_SPELLING_VARIANTS = re.compile(
    r"[\s\-–'/]|(?<=o)u(?=r)|(?<=l)l|a(?=e)|(?<=\w\w)s\b|(?<=[iy])[sz](?=[aei])"
)


@dataclass(slots=True)
class Phrase:
    stems: Stems
    score: float
    positions: list[int]  # Of its first tokens in the record; none for an absent phrase.
    text: str = ""

    @classmethod
    def found(cls, stems: Stems, score: float, positions: Iterator[int]) -> "Phrase":
        return cls(stems, score, list(islice(positions, _MOST_OCCURRENCES)))


def spelling_key(text: str) -> str:
    return _SPELLING_VARIANTS.sub("", text).lower()


def distinct(phrases: Iterable[Phrase]) -> Iterator[Phrase]:
    """Of phrases that come best first, one for "data set" and "datasets", and one for
    "optimisation" and "optimization"."""
    seen: set[str] = set()
    for phrase in phrases:
        if (spelling := spelling_key(phrase.text)) not in seen:
            seen.add(spelling)
            yield phrase


def without_needless(phrases: Iterable[Phrase]) -> Iterator[Phrase]:
    """Drops, of phrases that come best first, those that add nothing to a better one."""
    kept: list[Phrase] = []
    for phrase in phrases:
        if not any(_is_needless(phrase, better) for better in kept):
            kept.append(phrase)
            yield phrase


def is_lone_adjective(phrase: Phrase, usual_spelling: Callable[[Stems], str]) -> bool:
    """ "Political" scores well only because authors list "politics", which has the same stem."""
    return (
        phrase.score < _ADJECTIVE_FLOOR
        and len(phrase.stems) == 1
        and looks_like_adjective(phrase.text)
        and usual_spelling(phrase.stems).removesuffix("s") != phrase.text
    )


def _is_needless(phrase: Phrase, better: Phrase) -> bool:
    """There is cause for a phrase and its sub-phrase if only the shorter is in the text, or if the
    text also uses it alone and both are likely."""
    short, long = sorted((phrase, better), key=lambda one: len(one.stems))
    size = len(short.stems)
    if all(long.stems[i : i + size] != short.stems for i in range(len(long.stems) - size + 1)):
        return False
    if not long.positions:
        return not short.positions
    never_alone = len(short.positions) <= len(long.positions) < _MOST_OCCURRENCES
    return never_alone or phrase.score < _NESTED_FLOOR
