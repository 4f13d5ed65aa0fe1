"""The triples of an RDF file. Nothing is fetched, and a fault is reported with its line."""

import io
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from xml.parsers import expat

from pyoxigraph import Quad, RdfFormat, parse

from model.thesaurus.files.text import LineError

# Stands in where a file has relative URIs and no base. The file's own path would give the same
# thesaurus other URIs on every machine.
NO_BASE = "relative:"
LONGEST_ENTITY = 1000
MOST_EXPANSION = 10  # Times the size of the file.

_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*\?>")
_ENTITY = re.compile(r"""<\s*!ENTITY(?:\s+([\w.:-]+)\s+(?:"([^"<]*)"|'([^"'<]*)')\s*>)?""")
_REFERENCE = re.compile(r"&([\w.:-]+);")


def turtle_triples(path: Path, text: str) -> Iterator[Quad]:
    """Reads Turtle, and N-Triples, which is a part of it."""
    try:
        yield from parse(text, RdfFormat.TURTLE, base_iri=NO_BASE, lenient=True)
    except SyntaxError as error:
        why = error.msg.partition(": ")[2] or error.msg
        raise LineError(path, error.lineno or 1, f"not valid Turtle: {why}") from None


def xml_triples(path: Path, text: str) -> Iterator[Quad]:
    """Reads RDF/XML."""
    # The text is decoded already, whatever encoding it declares.
    text = _DECLARATION.sub(lambda found: "\n" * found[0].count("\n"), text)
    content = _with_checked_entities(path, text).encode()
    try:
        expat.ParserCreate().Parse(content, True)  # Oxigraph takes a file that is cut short.
    except expat.ExpatError as error:
        why = expat.ErrorString(error.code)
        raise LineError(path, error.lineno, f"not well-formed XML: {why}") from None
    try:
        yield from _parse_xml(io.BytesIO(content))
    except SyntaxError as error:
        raise LineError(path, _faulty_line(content), f"not valid RDF/XML: {error.msg}") from None


def _parse_xml(stream: io.BytesIO) -> Iterator[Quad]:
    # Lenient, because published files link to addresses with spaces in them.
    return parse(stream, RdfFormat.RDF_XML, base_iri=NO_BASE, lenient=True)


def _with_checked_entities(path: Path, text: str) -> str:
    """Allows entities that abbreviate a namespace, and puts them in Oxigraph's double quotes.

    Oxigraph expands each entity as it is declared, without limit and even inside a comment.
    """
    sizes: dict[str, int] = {}

    def expansion(part: str) -> int:
        return sum(sizes.get(found[1], 0) for found in _REFERENCE.finditer(part))

    def checked(found: re.Match[str]) -> str:
        name, value = found[1], found[2] or found[3] or ""
        sizes[name] = max(sizes.get(name, 0), len(value) + expansion(value))
        if name is None or sizes[name] > LONGEST_ENTITY:
            why = f"an XML entity must be plain text of at most {LONGEST_ENTITY:,} characters"
            raise LineError(path, text.count("\n", 0, found.start()) + 1, why)
        return f'<!ENTITY {name} "{value}"' + "\n" * found[0].count("\n") + ">"

    text = _ENTITY.sub(checked, text)
    if sizes and expansion(text) > MOST_EXPANSION * len(text):
        raise LineError(path, 1, f"its XML entities make it over {MOST_EXPANSION} times as long")
    return text


class _LineByLine(io.BytesIO):
    def read(self, size: int | None = -1) -> bytes:
        return self.readline(size)


def _faulty_line(content: bytes) -> int:
    """Oxigraph names no line in XML, so it is fed one at a time until it stops."""
    stream = _LineByLine(content)
    with suppress(SyntaxError):
        deque(_parse_xml(stream), maxlen=0)
    return content.count(b"\n", 0, stream.tell() - 1) + 1
