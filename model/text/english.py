"""The words of scholarly English, for mending hyphenation and recognising English."""

from functools import cache
from pathlib import Path

WORD_LIST = Path(__file__).with_name("english.txt")

FUNCTION_WORDS = frozenset(
    """a about after against among an and are as at be been between but by can during for from has
    have how in into is it its not of on or our over than that the their these this those through
    to toward towards under using versus via was we were what when which while who whose with
    within without""".split()  # noqa: SIM905
)
_FRAGMENTS = frozenset(
    """able ally ance ation ations ary cant coe com con dif diff eff ence ent ers est
    fice fluence fluenced fluences
    ful ics ies ing ings ish ism ist ity ive ment ments ness ous pre pro sig spe ted ter
    tion tions tive ture""".split()  # noqa: SIM905
)


@cache
def english_words() -> frozenset[str]:
    """Lower-case words; one like `real-time` has its hyphen if it is usually written so."""
    return frozenset(WORD_LIST.read_text(encoding="ascii").split())


def is_listed(word: str) -> bool:
    """Whether the word list has this word, in any case."""
    return word.lower() in english_words()


def is_whole_word(piece: str) -> bool:
    """Whether a piece of text is an English word, and unlikely to be part of a broken one.

    The list also holds abbreviations and some fragments, most of which are short.
    """
    lowered = piece.lower()
    if len(lowered) <= 2:
        return lowered in FUNCTION_WORDS
    return lowered in english_words() and lowered not in _FRAGMENTS
