"""Glyphs for which a PDF named no character: `(cid:12)`, `/uniFB01`, private-use characters."""

import re
from collections.abc import Iterable
from string import ascii_letters

from model.text.edits import BREAK, Edit, substitutions, word_after, word_before
from model.text.english import is_listed, is_whole_word

_GLYPH = re.compile(
    r"\(cid: ?(?P<code>[0-9]{1,5})\)"
    r"|GLYPH(?:<[^<>]{1,60}>|\([0-9]{1,5}\))"
    r"|/uni(?P<unicode>FB0[0-4])"
    r"|/(?P<name>f_f_[il]|f_[fil])"
    r"|(?P<control>[\x0b\x0c\x0e\x0f\x1b-\x1f])"
    r"|[\ue000-\uf8ff\ufffd]"
)
_ASCII_SIGN = re.compile(r"/(?:uniFB|f_)")
_NO_CHARACTER = re.compile(r"[\ue000-\uf8ff\ufffd]")
_CONTROLS = "\x0b\x0c\x0e\x0f\x1b\x1c\x1d\x1e\x1f"

_LIGATURES = ("ff", "fi", "fl", "ffi", "ffl")
# Places in TeX's two usual font encodings, OT1 and T1.
_TEX_LIGATURES = dict(enumerate(_LIGATURES, 11)) | dict(enumerate(_LIGATURES, 27))
_TEX_ACCENTS = {18: "`", 19: "´", 20: "ˇ", 24: "¸", 126: "˜", 127: "¨"}
_SPACE_CODES = (3, 32, 160)
# Word processors store a character of the Symbol font at U+F000 plus its ASCII code.
_GREEK = "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ"
_SYMBOL_FONT = {
    chr(0xF000 + ord(key)): symbol
    for key, symbol in zip(ascii_letters + " <=>¢", _GREEK + " <=>′", strict=True)
}


def restore_glyphs(text: str) -> Iterable[Edit]:
    """Put back the letters that the word around a lost glyph shows, and cut the other glyphs."""
    return substitutions(_GLYPH, text, _restore) if _may_have_glyphs(text) else ()


def _may_have_glyphs(text: str) -> bool:
    if any(map(text.__contains__, _CONTROLS)) or (
        not text.isascii() and _NO_CHARACTER.search(text)
    ):
        return True
    return "(cid:" in text or "GLYPH" in text or bool(_ASCII_SIGN.search(text))


def _restore(glyph: re.Match[str]) -> str:
    if glyph["unicode"]:
        return chr(int(glyph["unicode"], 16))
    if glyph["name"]:
        return glyph["name"].replace("_", "")
    if glyph[0] in _SYMBOL_FONT:
        return _SYMBOL_FONT[glyph[0]]
    head, tail = word_before(glyph.string, glyph.start()), word_after(glyph.string, glyph.end())
    if glyph["control"]:  # As likely a page break, so only a word that needs it counts.
        letters = _TEX_LIGATURES[ord(glyph[0])]
        needed = tail.islower() and not is_whole_word(head + tail)
        return letters if needed and is_listed(head + letters + tail) else glyph[0]
    code = int(glyph["code"] or -1)
    if code in _SPACE_CODES:
        return " "
    if (missing := _missing_letters(head, tail, code)) is not None:
        return missing
    return glyph[0] if glyph[0] == "\ufffd" else BREAK  # That one may stand for any letter.


def _missing_letters(head: str, tail: str, code: int) -> str | None:
    """What stood between two parts of a word, if they or the glyph's code in TeX's fonts tell."""
    if head and tail == "s":
        return "'"
    usual = _TEX_LIGATURES.get(code)
    if usual and head + tail and is_listed(head + usual + tail):
        return usual
    if code in _TEX_ACCENTS and head and tail:
        return _TEX_ACCENTS[code]
    if len(head + tail) > 1 and not (head + tail)[1:].isupper() and not is_whole_word(head + tail):
        for letters in ("fi", "ffi", "fl", "ff", "ffl", "ti", "tt", "ft"):
            if is_listed(head + letters + tail):
                return letters
    if head and tail and is_whole_word(head + tail):
        return ""
    return usual if tail.islower() and (head or not is_whole_word(tail)) else None
