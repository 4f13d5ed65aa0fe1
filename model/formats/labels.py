"""Keyphrases, from the ways in which files list them."""

import ast
import re
from collections.abc import Iterable
from contextlib import suppress

from model.formats.choosing import encodable

_SEPARATOR = re.compile(r";|\|+|\s--\s|(?<=[^\W\d])--(?=\w)|\n\s*\n")
_LIST_LITERAL = re.compile(r"""\s*\[\s*(?:["'].{0,10000})?\]\s*""")
_PRESENT_END = "<peos>"  # KP20k's target files put it between present and absent phrases.


def tidy_labels(labels: Iterable[object]) -> tuple[str, ...]:
    """Items of a real list, each of which is one keyphrase."""
    texts = (label.replace(_PRESENT_END, "").strip() for label in labels if isinstance(label, str))
    return tuple(encodable(text) for text in texts if text)


def split_labels(values: list[str]) -> tuple[str, ...]:
    """Cells or elements, each of which may hold several keyphrases."""
    if len(values) == 1 and _LIST_LITERAL.fullmatch(values[0]):  # As pandas writes a list.
        with suppress(ValueError, SyntaxError, TypeError):
            return tidy_labels(ast.literal_eval(values[0].strip()))
    labels = [label for value in values for label in _SEPARATOR.split(value)]
    # Beside other separators, a comma belongs to its phrase: "Diabetes Mellitus, Type 2".
    return tidy_labels(re.split(r",(?!\d)", labels[0]) if len(labels) == 1 else labels)
