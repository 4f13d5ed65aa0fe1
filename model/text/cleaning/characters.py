"""One spelling for each letter: ligatures, invisible characters, mojibake and accents."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

from model.text.edits import Edit, substitutions

_PLAIN = {
    **dict.fromkeys("\u2010\u2011\u2012\u2043\ufe63\uff0d", "-"),
    **dict.fromkeys("\u2018\u2019\u201b\u02bc\x91\x92", "'"),
    **dict.fromkeys("\u201c\u201d\u201f\x93\x94", '"'),
    **dict.fromkeys("\x0b\x0c\x85\u2028\u2029", "\n"),
    **dict.fromkeys("\u034f\ufffc\ufffe\uffff", ""),
    **dict.fromkeys(map(chr, range(0xFE00, 0xFE10)), ""),  # Variation selectors.
    "\x96": "–",  # Like \x91 to \x94: Windows-1252 that was read as Latin-1.
    "\x97": "—",
}
_PRESENTATION_FORMS = (
    range(0x0132, 0x0134),  # The Dutch ij.
    range(0xFB00, 0xFB07),  # Ligatures.
    range(0xFF01, 0xFF5F),  # Full-width ASCII.
    range(0x1D400, 0x1D800),  # Mathematical bold, italic and the like.
)
_INVISIBLE = {"Cc", "Cf", "Cs"}  # Controls, format characters, lone surrogates.
_SUSPECT = re.compile(r"[^ -~\n\r\xc0-\u0131\u0391-\u03c9\u0410-\u044f\u4e00-\u9fff]")
# What goes with a soft hyphen: its line break, or the second hyphen that some PDFs add.
_AFTER_SOFT_HYPHEN = re.compile(r"[ \t]*+[\r\n]\s*+|(?<=-\xad)\u2010")

_CONTINUATION = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
_MOJIBAKE = re.compile(f"[ÂÃÄÅÎÏâï](?:(?<=[âï]){_CONTINUATION}|(?<![âï])){_CONTINUATION}")

_PRIME = re.compile("\u2032(?<=[\\dNOSop].)(?=[-,])")
_NON_ASCII = re.compile(r"[^\x00-\x7f]+")
_MOST_MARKS = 30  # As in Unicode's stream-safe text: ordering marks takes quadratic time.


def repair_mojibake(text: str) -> Iterable[Edit]:
    """Decode again UTF-8 that was read as Windows-1252 or Latin-1: `SchrÃ¶dinger`."""
    if text.isascii() or not any(lead in text for lead in "ÂÃÎâï"):
        return ()
    return substitutions(_MOJIBAKE, text, _decode_again)


def _decode_again(match: re.Match[str]) -> str:
    octets = b"".join(c.encode("latin-1" if c <= "\xff" else "cp1252") for c in match[0])
    return octets.decode(errors="ignore") or match[0]


def simplify(text: str) -> Iterator[Edit]:
    """Replace typographic letters, hyphens, quotes and spaces, and drop invisible characters."""
    if text.isascii() and text.isprintable():
        return
    done = 0
    for match in _SUSPECT.finditer(text):
        start, end = match.span()
        if start < done or (plain := _plain(match[0])) == match[0]:
            continue
        if match[0] == "\xad" and (rest := _AFTER_SOFT_HYPHEN.match(text, end)):
            end = rest.end()
        done = end
        yield start, end, plain


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    if character in _PLAIN:
        return _PLAIN[character]
    if character.isspace():
        return " "
    if unicodedata.category(character) in _INVISIBLE:
        return ""
    if any(ord(character) in forms for forms in _PRESENTATION_FORMS):
        return unicodedata.normalize("NFKC", character)
    return character


def simplify_primes(text: str) -> Iterable[Edit]:
    """Write the primes of a chemical's locants as apostrophes, which is how they are tokenised."""
    return () if text.isascii() else substitutions(_PRIME, text, "'")


def compose(text: str) -> Iterator[Edit]:
    """Normalise to NFC, a letter at a time so that offsets stay exact."""
    if text.isascii() or unicodedata.is_normalized("NFC", text):
        return
    for run in _NON_ASCII.finditer(text):
        for start, end in _clusters(text, max(run.start() - 1, 0), run.end()):
            composed = unicodedata.normalize("NFC", text[start : min(end, start + _MOST_MARKS)])
            if composed != text[start:end]:
                yield start, end, composed


def _clusters(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The span of each letter with its marks (or of each Hangul syllable with its jamo)."""
    for position in range(start + 1, end):
        character = text[position]
        if unicodedata.category(character)[0] != "M" and not "\u1160" <= character <= "\u11ff":
            yield start, position
            start = position
    yield start, end
