"""Which capitals belong to a word, and which only to its place in a title or sentence."""

import re
from collections import Counter
from collections.abc import Container, Mapping

from model.text.capitals import could_be_name
from model.text.name_words import EPONYMS, GIVEN_NAMES, NAME_HEADS, NAME_PARTS

# A word by itself, and not part of a name such as "As(V)" or "Vue.js", whose case is never style.
_WORD = re.compile(r"(?<![\w])(?<!\w[.(\[])[^\W_]{2,}+(?![(\[_]\w|\.[^\W\d])")
# A form of address, or a surname that is also a common word: "Mrs.", "Young's".
_NAME_BY_ITS_ENDING = re.compile(
    rf"(?=[A-Z])(?i:(?:dr|mrs?|ms|mt|prof|rev|st)\. |(?:{'|'.join(sorted(EPONYMS))})'s\b)"
)
_INITIALS = re.compile(r"\b(?:[a-z]\. ?)+(?=[A-Z][a-z])")
# The letter that labels a thing: "hepatitis b". The lettered pigments are properly in lower case.
_LAST_LETTER = re.compile(r"(?<!cytochrome )(?<!chlorophyll )(?<=\w\w )[a-z]$")
# Each word, with the word before it or the full stop that it follows.
_IN_CONTEXT = re.compile(r"([^\W_]++|^|[.?!:])[^\w.?!:]*+(?=([^\W_]{2,48}))")


class CapitalsCounter:
    """Counts the records in which authors, mid-sentence, gave a word capitals or none."""

    def __init__(self) -> None:
        self._alone: Counter[str] = Counter()
        self._in_a_run: Counter[tuple[str, str]] = Counter()

    def add(self, text: str) -> None:
        if text.islower() or text.isupper():
            return
        pairs = {pair for pair in _IN_CONTEXT.findall(text) if pair[0].isalnum()}
        runs = {(before, word) for before, word in pairs if word.istitle() and before.istitle()}
        self._in_a_run.update(runs)
        self._alone.update({word for _, word in pairs - runs})

    def usual(self, min_count: int, doubtful: Container[str] = ()) -> dict[str, str]:
        """The usual spelling of each word that is rarely in lower case.

        In a run of capitals, "Carlo" counts after the name "Monte", but "Envelopment" does not
        after "Data". For the `doubtful` words one record is enough.
        """
        names = _mostly_capitalised(self._alone, min_count, doubtful)
        counts = self._alone.copy()
        for (before, word), count in self._in_a_run.items():
            if before.lower() in names:
                counts[word] += count
        return _mostly_capitalised(counts, min_count, doubtful)


def _mostly_capitalised(
    counts: Counter[str], min_count: int, doubtful: Container[str]
) -> dict[str, str]:
    frequent = sorted(
        (count, word)
        for word, count in counts.items()
        if count >= min_count or word.lower() in doubtful
    )
    return {word.lower(): word for count, word in frequent if count > 2 * counts[word.lower()]}


def without_styling(phrase: str, usual: Mapping[str, str], *, shouted: bool = False) -> str:
    """Lowers the capitals that a word does not usually have. Acronyms stay, unless the whole text
    was in capitals, and so do single letters, whose case is their meaning: "C", "vitamin D"."""

    def recased(match: re.Match[str]) -> str:
        word = match[0]
        if _NAME_BY_ITS_ENDING.match(phrase, match.start()):
            return word.title()
        if shouted:
            return usual.get(word.lower(), word.lower() if word.isalpha() else word)
        is_styled = word.isalpha() and word.istitle() and usual.get(word.lower()) != word
        return word.lower() if is_styled else word

    return _WORD.sub(recased, phrase).replace("'S", "'s" if shouted else "'S")


def without_heading_capital(phrase: str, usual: Mapping[str, str]) -> str:
    """Lowers a common first word, which cataloguers capitalise: "Sustainable architecture"."""
    first, space, rest = phrase.partition(" ")
    if could_be_name(first) or any(map(str.isupper, rest)):
        return phrase
    return without_styling(first, usual) + space + rest


def with_lost_capitals(phrase: str) -> str:
    """Gives back the capitals that a list of keywords took from the start of a name, from
    initials and from a label: "new Mexico", "l.s. Vygotsky", "hemophilia a"."""
    for letters in (_INITIALS, _LAST_LETTER):
        phrase = letters.sub(lambda match: match[0].upper(), phrase)
    first, _, rest = phrase.partition(" ")
    opens_name = first in NAME_PARTS or first in NAME_HEADS or first in GIVEN_NAMES
    return phrase[0].upper() + phrase[1:] if opens_name and rest[:2].istitle() else phrase


def in_usual_case(phrase: str, usual: Mapping[str, str], *, shouted: bool = False) -> str:
    """Also gives capitals back to the words that usually have them."""
    lowered = without_styling(phrase, usual, shouted=shouted)
    return _WORD.sub(lambda word: usual.get(word[0], word[0]), lowered)
