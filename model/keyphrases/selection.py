"""Which phrases add nothing to a list: second spellings, sub-phrases and lone adjectives."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Literal

from model.text.tokens import LATEST, Stems
from model.text.words import looks_like_adjective

# Scores below which a nested phrase, and an adjective alone, are not worth a reader's time.
_NESTED_FLOOR, _ADJECTIVE_FLOOR = 0.2, 0.3
_LONGER_FLOOR = 0.04
_MOST_OCCURRENCES = 200  # Enough to tell whether a phrase ever stands alone.


@dataclass(slots=True)
class Phrase:
    """A candidate with its score, its places in the record and, once spelt, its text."""

    stems: Stems
    score: float
    positions: list[int]  # Of its first tokens in the record; none for an absent phrase.
    text: str = ""

    @property
    def kind(self) -> Literal["present", "absent"]:
        return "present" if self.positions else "absent"

    @classmethod
    def found(cls, stems: Stems, score: float, positions: Iterator[int]) -> "Phrase":
        return cls(stems, score, list(islice(positions, _MOST_OCCURRENCES)))


@lru_cache(maxsize=1 << 12)
def spelling_key(text: str) -> str:
    """A phrase's key without its spaces, so that "data set" and "datasets" have the same."""
    return LATEST.phrase_key(text).replace(" / ", "").replace(" ", "")


def distinct(phrases: Iterable[Phrase]) -> Iterator[Phrase]:
    """Keeps the first of phrases that differ only in spelling, hyphens or spaces."""
    seen: set[str] = set()
    for phrase in phrases:
        if (spelling := spelling_key(phrase.text)) not in seen:
            seen.add(spelling)
            yield phrase


def without_redundant(phrases: Iterable[Phrase], *, keep_longer: bool = False) -> Iterator[Phrase]:
    """Drops, of phrases that come best first, those that add nothing to a better one.

    With `keep_longer`, "segregation indices" is kept after "segregation", unless it is unlikely.
    """
    kept: list[Phrase] = []
    for phrase in phrases:
        rivals = kept
        if keep_longer and phrase.score >= _LONGER_FLOOR:
            rivals = [better for better in kept if len(better.stems) >= len(phrase.stems)]
        if not any(_is_redundant(phrase, better) for better in rivals):
            kept.append(phrase)
            yield phrase


def is_lone_adjective(phrase: Phrase, usual_spelling: Callable[[Stems], str]) -> bool:
    """Whether a phrase is one adjective with a weak score, which authors do not list as it is."""
    return (
        phrase.score < _ADJECTIVE_FLOOR
        and len(phrase.stems) == 1
        and looks_like_adjective(phrase.text)
        and usual_spelling(phrase.stems).removesuffix("s") != phrase.text
    )


def _is_redundant(phrase: Phrase, better: Phrase) -> bool:
    """Whether one of the two is part of the other, and there is no cause to give both.

    There is cause if only the shorter is in the text, or if the text also uses it alone and both
    are likely.
    """
    short, long = (phrase, better) if len(phrase.stems) <= len(better.stems) else (better, phrase)
    size = len(short.stems)
    if short.stems[0] not in long.stems:
        return False
    if all(long.stems[i : i + size] != short.stems for i in range(len(long.stems) - size + 1)):
        return False
    if not long.positions:
        return not short.positions
    never_alone = len(short.positions) <= len(long.positions) < _MOST_OCCURRENCES
    return never_alone or phrase.score < _NESTED_FLOOR
