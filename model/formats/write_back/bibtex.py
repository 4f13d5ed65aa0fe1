"""Adds to the `keywords` of a BibTeX entry.

The entry is edited in place: a library that parsed it and wrote it out would change its layout,
its quotes and its macros.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from model.formats.common.rows import Notify
from model.formats.common.source import Source
from model.formats.write_back.terms import (
    Amended,
    CannotAmendError,
    PredictedTerms,
    as_source_text,
    encodable_terms,
    new_terms,
)

_OPENING = re.compile(r"\s*@\s*\w+\s*[{(][^,]*,")  # The type, the citation key and its comma.
_FIELD_NAME = re.compile(r"(?:\s|%[^\r\n]*)*+(?P<name>[^\s=,{}\"]+)\s*=\s*")
_STRUCTURE = re.compile(r'\\[{}"]|[{}",]')
_SPACE_BEFORE_FIELD = re.compile(r"[ \t]*((?:\r\n?|\n)[ \t]*)")
_KEYWORD = re.compile(r"(?:\{[^{}]*\}|[^,;])+")  # Braces keep a comma inside one keyword.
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
    fields = [field for field in _fields(entry, opening.end()) if field.name == "keywords"]

    existing = [keyword for field in fields for keyword in _keywords(source.readable(field.value))]
    terms = new_terms(predicted.subjects + predicted.phrases, predicted.record.keyphrases)
    terms = encodable_terms(terms, source, notify)
    terms = [replace(term, text=_in_latex(term.text)) for term in terms]
    terms = new_terms(terms, existing)
    if not terms:
        return Amended.unchanged(source)

    keywords = [term.text for term in terms]
    if fields:
        at, new = _extension(fields[0], keywords)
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
    """The keywords in a value, whether commas part them or only semicolons do."""
    content = value[1:-1] if value.endswith(("}", '"')) else value
    return _KEYWORD.findall(content) + content.split(";")


def _extension(field: _Field, keywords: list[str]) -> tuple[int, str]:
    """Where to insert what, so that the field goes on with the separator that it uses."""
    outside_braces = re.sub(r"\{[^{}]*\}", "", field.value[1:-1])
    separator = "; " if ";" in outside_braces else ", "
    listed = separator.join(keywords)
    if not field.value.endswith(("}", '"')):  # A macro, to which `#` joins more text.
        return field.end, f" # {{{separator}{listed}}}"
    content = field.value[1:-1].strip()
    if not content:
        return field.end - 1, listed
    return field.end - 1, (" " if content.endswith((",", ";")) else separator) + listed


def _in_latex(text: str) -> str:
    escaped = text.translate(_LATEX)
    return f"{{{escaped}}}" if "," in text or ";" in text else escaped
