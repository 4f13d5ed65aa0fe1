"""Accents that stand beside their letter, or for an apostrophe: `Schr¨odinger`, `Crohn´s`."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from model.text.edits import Edit, word_after, word_before
from model.text.english import FUNCTION_WORDS, is_listed, is_whole_word

_ACUTE, _GRAVE = "\N{COMBINING ACUTE ACCENT}", "\N{COMBINING GRAVE ACCENT}"
# Each combining mark, with its spacing forms, the letters that often carry it and those that may.
_ACCENTS = {
    _ACUTE: ("´ˊ", "aeiou", "ycnsz"),
    _GRAVE: ("`ˋ", "aeiou", ""),
    "\N{COMBINING DIAERESIS}": ('¨"', "aeiou", "y"),
    "\N{COMBINING CIRCUMFLEX ACCENT}": ("ˆ", "aeiou", ""),
    "\N{COMBINING TILDE}": ("˜", "n", "aoiu"),
    "\N{COMBINING CEDILLA}": ("¸", "cs", "t"),
    "\N{COMBINING CARON}": ("ˇ", "csz", "rendt"),
    "\N{COMBINING BREVE}": ("˘", "g", "aiu"),
    "\N{COMBINING RING ABOVE}": ("˚", "a", "u"),
    "\N{COMBINING DOUBLE ACUTE ACCENT}": ("˝", "ou", ""),
    "\N{COMBINING MACRON}": ("¯ˉ", "aeiou", ""),
    "\N{COMBINING DOT ABOVE}": ("˙", "z", "e"),
    "\N{COMBINING OGONEK}": ("˛", "ae", "iu"),
}
_COMBINING = {form: mark for mark, (forms, _, _) in _ACCENTS.items() for form in forms + mark}
_INSIDE_WORDS = {_COMBINING[form] for form in "¨ˆ˜¸˘˝"}  # These seldom open or end a word.
_SPACING = "".join(forms for forms, _, _ in _ACCENTS.values()).replace('"', "")
_MARKS = "".join(_ACCENTS)

_QUOTE_AS_UMLAUT = r'"(?<=[A-Za-z]")(?=[aou][a-z])(?!(?:an|and|are|as|at|of|on|or)\b)'
_UMLAUT_SIGN = re.compile(_QUOTE_AS_UMLAUT)
_SIGN = re.compile(f"[{_SPACING}{_MARKS}]")
_DETACHED = re.compile(
    rf"""(?P<quoted>[`´](?<!\w.)(?=\w)[^`´\n]{{1,80}}+[`´](?!\w|[ ][a-z]\b))
    | (?P<accent>[{_SPACING}] | [{_MARKS}](?<=[ ı].) | {_QUOTE_AS_UMLAUT})""",
    re.VERBOSE,
)
_APOSTROPHE = re.compile(
    r"""(?<=\w).[ ]?[sS]\b                                    # Crohn´s
    | (?<=\w\w[ ]).s\b
    | (?<=[sS]).(?!\w|[ ][eo]\b)                              # Graves´, but not Jos´ e
    | (?<=n).t\b | (?<=\b[ODLdl]).[A-Z][a-z]                  # don´t, O´Brien
    | (?:(?<=\bI)|(?<=\b[Ww]e)|(?<=\b[Yy]ou)|(?<=\b[Tt]hey)).(?:ll|re|ve|d|m)\b""",
    re.VERBOSE,
)
_SLAVIC_ENDING = re.compile(r"c\b|nsk")  # Petrovi´c, Sierpi´nski.
_MERGED_APOSTROPHE = re.compile(r"[ńŕĺḿ](?=s\b)")
_DOTLESS = re.compile("ı")


@dataclass(frozen=True, slots=True)
class _Accent:
    """A detached accent, with the spaces and the pieces of words on either side of it."""

    mark: str
    start: int
    end: int
    head: str
    space_before: bool
    space_after: bool
    tail: str

    @classmethod
    def found(cls, match: re.Match[str]) -> "_Accent":
        text, (start, end) = match.string, match.span()
        space_before, space_after = text[start - 1 : start] == " ", text[end : end + 1] == " "
        head, tail = word_before(text, start - space_before), word_after(text, end + space_after)
        head, tail = _SIGN.split(head)[-1], _SIGN.split(tail)[0]  # ˆ and ˇ count as letters.
        return cls(_COMBINING[match[0]], start, end, head, space_before, space_after, tail)

    def fit(self, letter: str) -> int:
        """How well a letter takes this accent, from 0 (never) to 3 (it lost its dot for it)."""
        _, often, sometimes = _ACCENTS[self.mark]
        if letter == "ı":
            return 3 * ("i" in often + sometimes)
        return 0 if not letter else 2 * (letter.lower() in often) + (letter.lower() in sometimes)

    def fits(self) -> tuple[int, int]:
        """How well the letter before takes this accent, and how well the one after."""
        before, after = self.fit(self.head[-1:]), self.fit(self.tail[:1])
        opens_word = not self.head or (self.space_before and not self.space_after)
        if self.mark == _GRAVE and opens_word and (not self.head or is_whole_word(self.tail)):
            return 0, 0  # An opening quote.
        if self.space_before and not self.space_after and self.tail[:1].isupper():
            before = 0
        if self.space_before and self.tail[:1].isdigit():
            before = 0  # A tilde for "about".
        if self.space_after and not (self.head.isalpha() and self.tail.islower()):
            after = 0
        if self.space_after and after < 3 and before and is_whole_word(self.tail):
            after = 0
        if self.space_before and after and is_whole_word(self.head) and self.head.islower():
            before = 0
        if self.mark == _ACUTE and after and _SLAVIC_ENDING.match(self.tail):
            before = 0
        return before, after


def attach_accents(text: str) -> Iterator[Edit]:
    """Put each detached accent on its letter, or make it the apostrophe that it stands for."""
    if not _may_have_accents(text):
        return
    accents = [_Accent.found(match) for match in _DETACHED.finditer(text) if match["accent"]]
    # One program wrote the whole field, so the clear cases show on which side it puts accents.
    fits = [accent.fits() for accent in accents if not _is_apostrophe(text, accent)]
    accents_follow = sum((not after) - (not before) for before, after in fits) > 0
    done = 0
    for accent in accents:
        for start, end, replacement in _mend(text, accent, accents_follow):
            if start >= done:
                yield start, end, replacement
                done = end


def _may_have_accents(text: str) -> bool:
    if "`" in text or ('"' in text and _UMLAUT_SIGN.search(text)):
        return True
    return not text.isascii() and bool(_SIGN.search(text))


def _is_apostrophe(text: str, accent: _Accent) -> bool:
    return accent.mark in (_ACUTE, _GRAVE) and bool(_APOSTROPHE.match(text, accent.start))


def _mend(text: str, accent: _Accent, accents_follow: bool) -> Iterator[Edit]:
    head, tail = accent.head, accent.tail
    if _is_apostrophe(text, accent):
        end = accent.end + (accent.space_after and tail in ("s", "S"))
        yield accent.start - accent.space_before, end, "'"
        return
    before, after = accent.fits()
    if before > after or (before == after > 0 and accents_follow):
        start = accent.start - accent.space_before - 1
        yield start, accent.end, _accented(head[-1], accent.mark)
        if accent.space_after and _word_goes_on(accent):
            yield accent.end, accent.end + 1, ""
    elif after:
        if accent.space_before and _word_began_earlier(accent):
            yield accent.start - 1, accent.start, ""
        yield accent.start, accent.end + accent.space_after + 1, _accented(tail[0], accent.mark)


def _accented(letter: str, mark: str) -> str:
    return unicodedata.normalize("NFC", letter.replace("ı", "i") + mark)


def _word_goes_on(accent: _Accent) -> bool:
    """Whether the space after an accent is inside a word: `Schro¨ dinger`, not `Poincare´ map`."""
    head, tail = accent.head, accent.tail
    if not tail.islower() or tail in FUNCTION_WORDS:
        return False
    if accent.mark in _INSIDE_WORDS and not head.endswith("e"):  # But Brontë.
        return True
    is_piece = not is_whole_word(tail) and min(len(head), len(tail)) <= 3
    return is_piece or is_listed(head + tail)


def _word_began_earlier(accent: _Accent) -> bool:
    """Whether the space before an accent is inside a word: `Schr ¨odinger`, not `the ´etale`."""
    head, tail = accent.head, accent.tail.replace("ı", "i")
    if not (head.isalpha() and tail.islower()):
        return False
    if is_listed(head + tail):
        return True
    if is_whole_word(head) and head.islower():
        return False
    return accent.mark in _INSIDE_WORDS or len(tail) <= 4 or not is_listed(tail)


def restore_apostrophes(text: str) -> Iterator[Edit]:
    """Take an apostrophe off the consonant on which it became an accent, as in `Crohńs`."""
    if not text.isascii() and any(map(text.__contains__, "ńŕĺḿ")):
        for letter in _MERGED_APOSTROPHE.finditer(text):
            yield *letter.span(), unicodedata.normalize("NFD", letter[0])[0] + "'"


def restore_dots(text: str) -> Iterator[Edit]:
    """Dot the i of an English word such as `signifıcant`; Turkish words keep their own."""
    if "ı" in text:
        for letter in _DOTLESS.finditer(text):
            word = word_before(text, letter.start()) + word_after(text, letter.start())
            if len(word) > 3 and is_listed(word.replace("ı", "i")):
                yield *letter.span(), "i"
