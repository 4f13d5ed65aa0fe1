"""What publishers and databases put before an abstract, after it, or in its place."""

import re
from collections.abc import Iterable, Iterator

from model.text.edits import Edit, substitutions

_REACH = 500  # How far from an end of the field a notice may lie.
_HINTS = ("©", "ⓒ", "(c)", "( c )", "copyright", "reserved", "published by", "access article")

_SIGN = r"(?:[©ⓒ]|\(\s?c\s?\))"
_YEAR = r"(?:(?:19|20)\d\d\b(?-i:(?!\s(?!by)[a-z]))|<digit>|\[digit\])"  # Not "(c) 2000 cases".
_OPENING = "|".join(
    [
        rf"\(?(?:crown )?copyright:?\s{{0,9}}(?:{_SIGN}|{_YEAR})",
        rf"\(?[©ⓒ]|{_SIGN}\s{{0,9}}{_YEAR}",
        r"copyright (?:is )?(?:held )?by the (?:author|owner)",
        r"this article is protected by copyright",
        r"this is an open(?: |-)access article",
        r"published by (?:elsevier|wiley|john wiley|springer|oxford|iop|bmj|informa)",
        r"\(psyc(?:info|articles) database record",
        r"all rights reserved",
    ]
).replace(" ", r"\s{1,9}")
_TRAILING = re.compile(
    rf"""(?:(?<=[.!?])|(?<=\n\n)|(?<=\n)(?=©|(?-i:Copyright))|(?<=[.!?]["')\]]))
      \s{{0,99}}+(?:{_OPENING})
    | \s(?:copyright\s)?©\s?(?:19|20)\d\d\b
    | (?<=[.!?])[ ]{_YEAR}[ ][\w ,&.]{{0,60}}?all[ ]rights[ ]reserved  # Its sign was lost.
    """,
    re.IGNORECASE | re.VERBOSE,
)
_LEADING = re.compile(
    rf"""\s*+(?=(?:{_OPENING})).{{0,150}}?
    (?:\b(?:ltd|inc|llc|gmbh|b\.v)(?-i:(?![a-z]))\.? | [\w)]{{2}}\. | (?=\n\n) | $)""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)

_PLACEHOLDER = re.compile(
    r"""\W*+(?:n/?a|nan|null|none|not\ available|unavailable
      | (?:no|without)\ (?:abstract|description|summary)(?:\ is)?(?:\ available|\ provided)?
      | (?:an\ )?abstract\ (?:is\ )?(?:not\ (?:available|provided)|unavailable)
      | this\ (?:article|paper|item)\ (?:has\ no|does\ not\ have\ an)\ abstract
    )(?:\ for\ this\ \w++)?\W*+""",
    re.IGNORECASE | re.VERBOSE,
)
_TITLE_NOTE = re.compile(r" ?\(author's transl\)|^\[not available\]\.?$", re.IGNORECASE)
_MEDLINE_CUT = re.compile(r"\(ABSTRACT TRUNCATED(?: AT \d+ WORDS)?\)")


def drop_placeholders(text: str) -> Iterator[Edit]:
    """Cut stand-ins such as `[No abstract available]` or `NaN`, and MEDLINE's truncation note."""
    if _PLACEHOLDER.fullmatch(text):
        yield 0, len(text), ""
    else:
        yield from substitutions(_MEDLINE_CUT, text, " ")


def drop_title_notes(text: str) -> Iterable[Edit]:
    """Cut MEDLINE's note on a translated title, and its stand-in for a missing one."""
    return substitutions(_TITLE_NOTE, text, "") if "]" in text else ()


def drop_copyright(text: str) -> Iterator[Edit]:
    """Cut a leading copyright notice by sentences, and a trailing one with all that follows."""
    start = 0
    while start < _REACH and (notice := _LEADING.match(text, start)):
        start = notice.end()
    if start:
        yield 0, start, ""
    reach = max(start, len(text) - _REACH)
    tail = text[reach:].lower()
    if any(map(tail.__contains__, _HINTS)) and (notice := _TRAILING.search(text, reach)):
        yield notice.start(), len(text), ""
