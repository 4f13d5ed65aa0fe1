"""Text in MARC-8, the character set of older catalogues. pymarc reads it, but cannot write it."""

import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import groupby

# Each character set, by the byte that names it, with the escapes that enter and leave it.
_ASCII = 0x42
_ESCAPES = {
    _ASCII: (b"", b""),
    0x45: (b"", b""),  # ANSEL, for more Latin letters and diacritics, is in force by default too.
    0x62: (b"\x1bb", b"\x1bs"),  # Subscripts.
    0x70: (b"\x1bp", b"\x1bs"),  # Superscripts.
    0x53: (b"\x1b(S", b"\x1b(B"),  # Greek.
    0x4E: (b"\x1b(N", b"\x1b(B"),  # Cyrillic.
}
_PLAIN_PUNCTUATION = str.maketrans("‘’“”‐‑–—", "''\"\"----")  # MARC-8 has no others.


def encode_marc8(text: str) -> bytes:
    """Encodes text. Other characters become references such as `&#x2260;`, as MARC 21 allows."""
    text = unicodedata.normalize("NFC", text).translate(_PLAIN_PUNCTUATION)
    codes = (code for character in text for code in _codes_of(character))
    data = b""
    for charset, run in groupby(codes, key=lambda code: code[0]):
        enter, leave = _ESCAPES[charset]
        data += enter + bytes(byte for _, byte in run) + leave
    return data


def _codes_of(character: str) -> Iterator[tuple[int, int]]:
    """The character sets and bytes for one character. A diacritic comes before its letter."""
    codes = _code_table()
    decomposed = unicodedata.normalize("NFD", character)
    parts = character if character in codes else decomposed[1:] + decomposed[0]
    if unicodedata.combining(character) or not all(part in codes for part in parts):
        return ((_ASCII, byte) for byte in f"&#x{ord(character):04X};".encode())
    return (codes[part] for part in parts)


@cache
def _code_table() -> dict[str, tuple[int, int]]:
    from pymarc.marc8_mapping import CODESETS

    codes: dict[str, tuple[int, int]] = {}
    for charset in _ESCAPES:
        for byte, (code_point, _) in CODESETS[charset].items():
            if chr(code_point).isprintable():
                codes.setdefault(chr(code_point), (charset, byte))
    return codes
