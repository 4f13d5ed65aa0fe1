"""Adds to the `keywords` of a BibTeX entry.

The entry is edited in place: a library that parsed it and wrote it out would change its layout,
its quotes and its macros.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from model.formats.citations.bibtex import (
    LAYOUT,
    keyword_separator,
    plain_keywords,
    without_comments,
)
from model.formats.common.labels import split_labels
from model.formats.common.rows import Notify
from model.formats.common.source import Source
from model.formats.write_back.terms import (
    Amended,
    CannotAmendError,
    PredictedTerms,
    as_source_text,
    encodable_terms,
    new_terms,
    with_parts,
)

_OPENING = re.compile(r"\s*@\s*\w+\s*[{(][^,]*,")  # The type, the citation key and its comma.
_FIELD_NAME = re.compile(r"\s*(?P<name>[^\s=,{}\"]+)\s*=\s*")
_STRUCTURE = re.compile(r'\\[{}"]|[{}",]')
_SPACE_BEFORE_FIELD = re.compile(r"[ \t]*((?:\r\n?|\n)[ \t]*)")
_KEYWORD = re.compile(r"(?:\{[^{}]*\}|[^,;|\r\n])+")  # Braces keep a comma inside one keyword.
_DOUBLE_BRACED_LIST = re.compile(r"\{\{[^{};]*;[^{}]*\}\}")  # As Web of Science writes it.
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"{": r"\textbraceleft{}", "}": r"\textbraceright{}", '"': '{"}'}
)


@dataclass(frozen=True, slots=True)
class _Field:
    name: str
    value: str  # With its braces or quotes.
    end: int  # Of the value, in the entry.


def amend_bibtex(source: Source, predicted: PredictedTerms, notify: Notify) -> Amended:
    """Extends the entry's `keywords` field, or gives it one."""
    entry = source.text
    opening = _OPENING.match(entry)
    if not opening:
        raise CannotAmendError("no comma follows its citation key")
    fields = list(_fields(without_comments(entry), opening.end()))
    existing = [
        keyword
        for field in fields
        if field.name in LAYOUT.keyphrases
        for keyword in _keywords(source.readable(field.value))
    ]
    existing += with_parts(predicted.record.keyphrases)  # These have their macros expanded.
    terms = new_terms(predicted.subjects + predicted.phrases, existing)
    terms = encodable_terms(terms, source, notify)
    terms = [replace(term, text=_in_latex(term.text)) for term in terms]
    terms = new_terms(terms, existing)  # An earlier pass wrote them in this form.
    if not terms:
        return Amended.unchanged(source)

    keywords = [term.text for term in terms]
    if old := next((field for field in fields if field.name == "keywords"), None):
        at, new = _extension(old, keywords)
    else:  # Straight after the key is the one place where no comma can be missing.
        space = _SPACE_BEFORE_FIELD.match(entry, opening.end())
        at, new = (
            opening.end(),
            f"{space[1] if space else ' '}keywords = {{{', '.join(keywords)}}},",
        )
    return Amended.with_text(source, entry[:at] + as_source_text(new, source) + entry[at:])


def _fields(entry: str, start: int) -> Iterator[_Field]:
    """The fields from `start` on, which are parted by the commas outside braces and quotes."""
    last = len(entry.rstrip()) - 1  # The bracket that closes the entry.
    while name := _FIELD_NAME.match(entry, start, last):
        end = _next_comma(entry, name.end(), last)
        value = entry[name.end() : end].rstrip()
        yield _Field(name["name"].casefold(), value, name.end() + len(value))
        start = end + 1


def _next_comma(entry: str, start: int, last: int) -> int:
    depth, quoted = 0, False
    for token in _STRUCTURE.finditer(entry, start, last):
        if token[0] == "{":
            depth += 1
        elif token[0] == "}":
            depth -= 1
        elif token[0] == '"' and depth == 0:
            quoted = not quoted
        elif token[0] == "," and depth == 0 and not quoted:
            return token.start()
    return last


def _keywords(value: str) -> list[str]:
    """All that could be a keyword in a field's value, whatever stands between them."""
    content = value[1:-1] if value.endswith(("}", '"')) else value
    return _KEYWORD.findall(content) + with_parts(split_labels([plain_keywords(content)]))


def _extension(field: _Field, keywords: list[str]) -> tuple[int, str]:
    """Where to insert what, so that the field goes on with the separator that it uses."""
    if not field.value.endswith(("}", '"')):  # A macro, to which `#` joins more text.
        return field.end, f" # {{, {', '.join(keywords)}}}"
    brackets = 2 if _DOUBLE_BRACED_LIST.fullmatch(field.value) else 1
    content = field.value[brackets:-brackets].strip()
    separator = keyword_separator(content)
    listed = separator.join(keywords)
    if content:
        listed = (" " if content.endswith((",", ";", "|")) else separator) + listed
    return field.end - brackets, listed


def _in_latex(text: str) -> str:
    escaped = text.translate(_LATEX)
    return f"{{{escaped}}}" if "," in text or ";" in text else escaped
