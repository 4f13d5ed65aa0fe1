"""Rebuilds the English word list: `python -m model.training.data.word_list FILE...`."""

import re
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from model.formats.labelled import read_labelled
from model.text.english import WORD_LIST

_LOWER_CASE_WORD = re.compile(r"(?<![\w-])[a-z]++(?:-[a-z]++)?(?![\w-])")
# How many abstracts must use a word, by its length. Rare short ones are mostly acronyms, foreign
# particles and the halves of broken words.
_FEWEST_ABSTRACTS = {1: 20_000, 2: 1_000, 3: 60, 4: 12}
_FEWEST_FOR_LONG_WORDS = 3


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
    records = (record for name in sys.argv[1:] for record in read_labelled(Path(name), print))
    words = collect_words(record.abstract or "" for record in records)
    WORD_LIST.write_text("\n".join(words) + "\n", encoding="ascii")
