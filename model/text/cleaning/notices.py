"""The copyright notice after an abstract, or before it."""

import re
from collections.abc import Iterator

from model.text.cleaning.edits import Edit

_REACH = 500  # How far from an end of the field a notice may lie.
_HINTS = ("©", "ⓒ", "(c)", "( c )", "copyright", "rights res", "published by", "access article")

_SIGN = r"(?:[©ⓒ]|\([ ]?c[ ]?\))"
_YEAR = r"(?:(?:19|20)\d\d\b(?-i:(?![ ](?!by)[a-z]))|<digit>|\[digit\])"  # Not "(c) 2000 cases".
_OPENING = rf"""
    \(?(?:crown[ ])?copyright[ ]?:?[ ]?(?:{_SIGN}|{_YEAR})
  | \(?[©ⓒ] | {_SIGN}[ ]?{_YEAR}
  | copyright[ ](?:is[ ])?(?:held[ ])?by[ ]the[ ](?:author|owner)
  | this[ ]article[ ]is[ ]protected[ ]by[ ]copyright
  | this[ ]is[ ]an[ ]open[ -]access[ ]article
  | published[ ]by[ ](?:elsevier|wiley|john[ ]wiley|springer|oxford|iop|bmj|informa)
  | \(psyc(?:info|articles)[ ]database[ ]record
  | all[ ]rights[ ]reserved
"""
_TRAILING = re.compile(
    rf"""(?:(?<=[.!?\r\n])|(?<=[.!?]["')\]]))[ ]{{0,9}}+(?:{_OPENING})
    | [ ](?:copyright[ ])?©[ ]?(?:19|20)\d\d\b
    | (?<=[.!?])[ ]{_YEAR}[ ][\w ,&.]{{0,60}}?all[ ]rights[ ]reserved  # Its sign was lost.
    """,
    re.IGNORECASE | re.VERBOSE,
)
_LEADING = re.compile(
    rf"""\s*+(?=(?:{_OPENING})).{{0,150}}?
    (?:\b(?:ltd|inc|llc|gmbh|b\.v)(?-i:(?![a-z]))\.? | [\w)]{{2}}\. | (?=\n\n) | $)""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)


def drop_copyright(text: str) -> Iterator[Edit]:
    """A leading notice goes sentence by sentence; a trailing one takes all that follows it."""
    start = 0
    while start < _REACH and (notice := _LEADING.match(text, start)):
        start = notice.end()
    if start:
        yield 0, start, ""
    reach = max(start, len(text) - _REACH)
    tail = text[reach:].lower()
    if any(map(tail.__contains__, _HINTS)) and (notice := _TRAILING.search(text, reach)):
        yield notice.start(), len(text), ""
