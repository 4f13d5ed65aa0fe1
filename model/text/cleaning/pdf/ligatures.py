"""Words that fell apart at a ligature: `ﬁ eld`, `ef ﬁ cient`, `diff erent`."""

import re
import unicodedata
from collections.abc import Iterator

from model.text.edits import Edit, word_after, word_before
from model.text.english import is_listed, is_whole_word

_LIGATURE = re.compile(r"[ﬀ-ﬄ]|f(?:f[il]?|[il])(?= )")
_BEFORE_FI = re.compile(r"(?:[\w-]|\b(?i:sci|cli|wi|hi|lo|li) |\d )$")
_SPELT_OUT = re.compile(r"f[fil] [a-z]")


def join_split_words(text: str) -> Iterator[Edit]:
    """Remove the spaces that a ligature left inside its word."""
    if not (_SPELT_OUT.search(text) or any(map(text.__contains__, "ﬀﬁﬂﬃﬄ"))):
        return
    done = 0
    for ligature in _LIGATURE.finditer(text):
        start, end = ligature.span()
        joins_before, joins_after = _joins(ligature)
        if joins_before and start > done:
            yield start - 1, start, ""
        if joins_after:
            yield end, end + 1, ""
            done = end + 1


def _joins(ligature: re.Match[str]) -> tuple[bool, bool]:
    """Whether the space before a ligature lies inside its word, and whether the one after does."""
    text, (start, end) = ligature.string, ligature.span()
    piece = _spelt(word_before(text, start) + ligature[0] + word_after(text, end))
    before = _spelt(word_before(text, start - 1)) if text[start - 1 : start] == " " else ""
    after = _spelt(word_after(text, end + 1)) if text[end : end + 1] == " " else ""
    if not after.islower():
        after = ""
    letters = _spelt(ligature[0])
    is_glyph = len(ligature[0]) == 1

    if piece == letters and before and after:  # It stands alone.
        rest_is_word = is_whole_word(piece + after)
        if is_listed(before + piece + after) and not (rest_is_word and is_whole_word(before)):
            return True, True
        if not rest_is_word:
            is_split = is_glyph or _opens_a_word(ligature, after)
            return is_glyph and not is_whole_word(before), is_split
    if after:
        if is_listed(piece + after):
            return False, not (len(piece) > 2 and is_whole_word(piece) and is_whole_word(after))
        # Many words end in ff, but few in fi or fl.
        ends_word = piece.islower() and piece != letters
        suspect = letters != "ff" and (is_glyph or ends_word or _opens_a_word(ligature, after))
        return False, suspect and not is_listed(piece) and not is_listed(after)
    return bool(before) and not is_whole_word(piece) and is_listed(before + piece), False


def _opens_a_word(ligature: re.Match[str], after: str) -> bool:
    """Whether a spelt-out ligature opens an unlisted word: `fi duciary`, but not `sci fi zine`."""
    before = ligature.string[max(0, ligature.start() - 4) : ligature.start()]
    is_word_itself = _BEFORE_FI.search(before) or after in ("oz", "dr")
    return ligature[0] != "ff" and not (is_word_itself or is_listed(after))


def _spelt(piece: str) -> str:
    return unicodedata.normalize("NFKC", piece)
