"""The words of scholarly English, for mending hyphenation and recognising English."""

from functools import cache
from pathlib import Path

WORD_LIST = Path(__file__).with_name("english.txt")


@cache
def english_words() -> frozenset[str]:
    """Lower-case words; one like `real-time` has its hyphen if it is usually written so."""
    return frozenset(WORD_LIST.read_text(encoding="ascii").split())
