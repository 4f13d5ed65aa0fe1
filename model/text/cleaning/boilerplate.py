"""What publishers put round an abstract: its heading, section labels and copyright notice."""

import re
from collections.abc import Iterable

from model.text.cleaning.edits import Edit, substitutions

_LABEL = re.compile(
    r"(?:^|(?<=[.\n]))\s?(?:abstract|summary|background|introduction|objectives?|aims?|purpose"
    r"|methods?|results?|conclusions?)(?: ?:|\n)",
    re.I,
)
_NOTICE = re.compile(r"(?<=\.) (?:©|\( ?c ?\) (?:\d{4}|<digit>)|Copyright ©).{0,250}$", re.I)


def drop_labels(text: str) -> Iterable[Edit]:
    return substitutions(_LABEL, text, " ") if ":" in text or "\n" in text else ()


def drop_copyright(text: str) -> Iterable[Edit]:
    notice = _NOTICE.search(text, max(0, len(text) - 300))
    return [(notice.start(), len(text), "")] if notice else ()
