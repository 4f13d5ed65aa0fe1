"""Hard wraps: words broken at the end of a line, and the white space that is left."""

import re
from collections.abc import Iterator

from model.text.cleaning.edits import Edit

_BREAK = re.compile(r"-(?<=\w-)[ ]*+[\r\n]\s*+(?=\w)")
_SPACES = re.compile(r"[ \r\n]{2,}|[\r\n]|^ | $")


def join_broken_words(text: str) -> Iterator[Edit]:
    if "\n" not in text and "\r" not in text:
        return
    for match in _BREAK.finditer(text):
        start, end = match.span()
        soft = text[start - 1].islower() and text[end].islower()
        yield start if soft else start + 1, end, ""


def collapse_spaces(text: str) -> Iterator[Edit]:
    if "  " in text or "\n" in text or "\r" in text or text[:1] == " " or text[-1:] == " ":
        for match in _SPACES.finditer(text):
            start, end = match.span()
            yield start, end, "" if start == 0 or end == len(text) else " "
