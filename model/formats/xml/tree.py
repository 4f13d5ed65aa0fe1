"""One record's XML as a tree with plain names, and the running text of its elements."""

import html
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from model.formats.common.rows import BadRowError

MAX_DEPTH = 200

# XML forbids these characters, yet text pasted from PDFs brings them into many harvests.
_FORBIDDEN = re.compile(
    r"[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
    r"|&#0*(?:[0-8]|1[124-9]|2\d|3[01]);|&#x0*(?:[0-8bcefBCEF]|1[\da-fA-F]|[fF]{3}[eEfF]);"
)
# Java's serialisers write an emoji or a mathematical letter as two references, one for each half.
_HALVES = re.compile(r"(?:&#(?:5[5-7]\d{3}|x[dD][\da-fA-F]{3});)+")
_HEADINGS = frozenset({"title", "head"})
_BLOCKS = _HEADINGS | {"p", "sec", "div", "list-item", "item", "caption", "AbstractText", "td"}
_SPACES = frozenset({"break", "br", "lb", "s"})
_FORMULAS = frozenset({"annotation", "disp-formula", "formula", "tex-math"})
_APPARATUS = frozenset({"def-list", "fn", "label", "note", "object-id", "ref-list", "table"})
_NOT_PROSE = _FORMULAS | _APPARATUS | {"CopyrightInformation", "permissions"}


def parse(xml: str, first_line: int) -> Element:
    """Parses a record and drops its prefixes, which are declared outside it and vary by server."""
    builder, names = TreeBuilder(), list[str]()

    def start(name: str, attributes: dict[str, str]) -> None:
        names.append(name.rpartition(":")[2])
        if len(names) > MAX_DEPTH:
            raise BadRowError("the XML is nested too deeply")
        builder.start(names[-1], attributes)

    parser = expat.ParserCreate()
    parser.UseForeignDTD(True)  # Loads nothing, but lets `&alpha;` reach the handler below.
    parser.SkippedEntityHandler = lambda name, _: builder.data(html.unescape(f"&{name};"))
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: builder.end(names.pop())
    parser.CharacterDataHandler = builder.data
    try:
        parser.Parse(_HALVES.sub(_joined, _FORBIDDEN.sub(" ", xml)), True)
    except expat.ExpatError as error:
        why, line = expat.ErrorString(error.code), first_line + error.lineno - 1
        raise BadRowError(f"malformed XML in line {line}: {why}") from None
    return builder.close()


def running_text(element: Element) -> str:
    """An element's paragraphs, without citations, tables, formulas or an abstract's headings."""
    omitted = _NOT_PROSE | _HEADINGS if element.tag.endswith("abstract") else _NOT_PROSE
    paragraphs = "".join(_pieces(element, omitted)).split("\0")
    return "\n\n".join(text for paragraph in paragraphs if (text := paragraph.strip()))


def texts_at(element: Element, path: str) -> list[str]:
    return [text for found in element.iterfind(path) if (text := running_text(found))]


def _joined(halves: re.Match[str]) -> str:
    numbers = re.findall(r"\w+", halves[0].replace("x", "0x"))
    units = b"".join(int(number, 0).to_bytes(2, "big") for number in numbers)
    return units.decode("utf-16-be", "replace")


def _pieces(element: Element, omitted: frozenset[str]) -> Iterator[str]:
    """Yields an element's text with NUL, which no XML can hold, between its paragraphs."""
    yield element.text or ""
    for child in element:
        gap = "\0" if child.tag in _BLOCKS else " " if child.tag in _SPACES else ""
        yield gap
        if child.tag not in omitted and "bibr" not in (child.get("type"), child.get("ref-type")):
            yield from _pieces(child, omitted)
        yield gap + (child.tail or "")
