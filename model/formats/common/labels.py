"""Keyphrases and subjects, from the ways in which files list them."""

import ast
import re
from collections.abc import Iterable
from contextlib import suppress

_SEPARATOR = re.compile(r";|\|+|\s--\s|(?<=[^\W\d])--(?=\w)|\n\s*\n")
_SUBJECT_SEPARATOR = re.compile(r";|\|+|[\r\n]+|(?<=>)\s++(?=<)|\s(?=https?://)")
_COMMA = re.compile(r",(?!\d)")
_LIST_LITERAL = re.compile(r"""\s*\[\s*(?:["'].{0,10000})?\]\s*""")
_PRESENT_END = "<peos>"  # KP20k's target files put it between present and absent phrases.
_SURROGATE = re.compile("[\ud800-\udfff]")


def encodable(text: str) -> str:
    """Replaces halves of surrogate pairs, which JSON can spell and UTF-8 cannot, one for one."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def tidy_labels(labels: Iterable[object]) -> tuple[str, ...]:
    """Trims the items of a real list, each of which is one label, and drops the empty ones."""
    texts = (label.replace(_PRESENT_END, "").strip() for label in labels if isinstance(label, str))
    return tuple(encodable(text) for text in texts if text)


def split_labels(values: list[str]) -> tuple[str, ...]:
    """Splits cells or elements, each of which may hold several keyphrases."""
    if (listed := _python_list(values)) is not None:
        return listed
    labels = [label for value in values for label in _SEPARATOR.split(value)]
    # Beside other separators, a comma belongs to its phrase: "Diabetes Mellitus, Type 2".
    return tidy_labels(_COMMA.split(labels[0]) if len(labels) == 1 else labels)


def split_headings(headings: list[str]) -> tuple[str, ...]:
    """Makes keyphrases of subject headings: one of each subdivision, with its commas."""
    return tidy_labels(label for heading in headings for label in _SEPARATOR.split(heading))


def split_subjects(values: list[str]) -> tuple[str, ...]:
    """Splits cells that may each hold several subjects, but never at a comma or at `--`."""
    if (listed := _python_list(values)) is not None:
        return listed
    subjects = (subject for value in values for subject in _SUBJECT_SEPARATOR.split(value))
    return tidy_labels(subjects)


def keywords_as_subjects(values: list[str]) -> tuple[str, ...]:
    """Takes free keywords for subjects, where a format has no other field for those."""
    subjects = split_subjects([" ".join(value.split()) for value in values])
    return tidy_labels(_COMMA.split(subjects[0])) if len(subjects) == 1 else subjects


def _python_list(values: list[str]) -> tuple[str, ...] | None:
    """Reads a lone value such as `['wheat', 'roots']`, which is how pandas writes a list."""
    if len(values) == 1 and _LIST_LITERAL.fullmatch(values[0]):
        with suppress(ValueError, SyntaxError, TypeError):
            return tidy_labels(ast.literal_eval(values[0].strip()))
    return None
