"""The words of scholarly English, for mending hyphenation and recognising English.

`python -m model.text.english FILE...` rebuilds the list from files of labelled records.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import Path

_FILE = Path(__file__).with_name("english.txt")
_LOWER_CASE_WORD = re.compile(r"(?<![\w-])[a-z]++(?:-[a-z]++)?(?![\w-])")
# How many abstracts must use a word, by its length. Rare short ones are mostly acronyms, foreign
# particles and the halves of broken words.
_FEWEST_ABSTRACTS = {1: 20_000, 2: 1_000, 3: 60, 4: 12}
_FEWEST_FOR_LONG_WORDS = 3


@cache
def english_words() -> frozenset[str]:
    """Lower-case words; one like `real-time` has its hyphen if it is usually written so."""
    return frozenset(_FILE.read_text(encoding="ascii").split())


def collect_words(abstracts: Iterable[str]) -> list[str]:
    """The words that several abstracts use. Names, being capitalised, stay out."""
    counts = Counter(word for text in abstracts for word in set(_LOWER_CASE_WORD.findall(text)))
    common = {word for word, count in counts.items() if count >= _fewest_uses(word)}
    return sorted(word for word in common if "-" not in word or _beats_closed_form(word, counts))


def _fewest_uses(word: str) -> int:
    return _FEWEST_ABSTRACTS.get(len(word), _FEWEST_FOR_LONG_WORDS)


def _beats_closed_form(compound: str, counts: Counter[str]) -> bool:
    return counts[compound] > counts[compound.replace("-", "")] > 0


if __name__ == "__main__":
    from model.records.labelled import read_labelled

    records = (record for name in sys.argv[1:] for record in read_labelled(Path(name), print))
    words = collect_words(record.abstract or "" for record in records)
    _FILE.write_text("\n".join(words) + "\n", encoding="ascii")
