"""Which of a record's scored phrases a caller gets."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from model.decoding.candidates import Stems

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


def without_echoes(phrases: Iterable[Phrase], *, drop_nested: bool) -> Iterator[Phrase]:
    """Drops, of phrases that come best first, those that only repeat a better one."""
    kept: list[Phrase] = []
    spellings: set[str] = set()
    for phrase in phrases:
        # "data set" and "datasets" are one phrase, as are "optimisation" and "optimization".
        spelling = _SPELLING_VARIANTS.sub("", phrase.text).lower()
        nested = drop_nested and any(_is_needless(phrase, better) for better in kept)
        if spelling not in spellings and not nested:
            spellings.add(spelling)
            kept.append(phrase)
            yield phrase


def _is_needless(phrase: Phrase, better: Phrase) -> bool:
    """A phrase and its own sub-phrase both have cause only if the text also uses the shorter one
    alone, or if just one of them is in the text."""
    short, long = sorted((phrase, better), key=lambda one: len(one.stems))
    size = len(short.stems)
    if all(long.stems[i : i + size] != short.stems for i in range(len(long.stems) - size + 1)):
        return False
    return len(short.positions) <= len(long.positions) < _MOST_OCCURRENCES
