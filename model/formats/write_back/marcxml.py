"""Adds fields to a record in MARCXML, in the prefix and layout of its own fields.

The record is edited in place: a library that parsed it and wrote it out would lose its comments,
attributes and any OAI-PMH envelope.
"""

import re
from xml.sax.saxutils import escape

from model.formats.common.marc_fields import MarcField
from model.formats.common.rows import Notify
from model.formats.common.source import Source
from model.formats.write_back.marc_headings import new_fields, place_for
from model.formats.write_back.terms import Amended, CannotAmendError, PredictedTerms
from model.formats.xml.tree import parse

# Comments and CDATA are matched only so that tags inside them are passed over.
_OPAQUE = r"<!--.*?-->|<!\[CDATA\[.*?\]\]>"
_FIELD = re.compile(
    rf"{_OPAQUE}|<(?P<name>(?P<prefix>(?:[\w.-]+:)?)(?:leader|controlfield|datafield))"
    rf"(?P<attributes>(?:\s[^<>]*?)?)(?:/>|>(?P<content>(?:{_OPAQUE}|.)*?)</(?P=name)\s*>)",
    re.DOTALL,
)
_TAG = re.compile(r"""\stag\s*=\s*["']([^"']*)""")
_NAMESPACE = re.compile(r"""\sxmlns(?::[\w.-]+)?\s*=\s*(?:"[^"]*"|'[^']*')""")


def amend_marcxml(source: Source, predicted: PredictedTerms, notify: Notify) -> Amended:
    """Puts each new field after the last one whose tag is not greater."""
    xml = source.text
    elements = [match for match in _FIELD.finditer(xml) if match["name"]]
    datafields = [element for element in elements if element["name"].endswith("datafield")]
    if not datafields:
        raise CannotAmendError("it is not a MARC record")
    tags = [_tag(element) for element in elements]
    new = new_fields(_existing_fields(source.readable(xml)), predicted)

    insertions: dict[int, str] = {}
    for field in new:
        after = elements[max(place_for(field.tag, tags) - 1, 0)].end()
        insertions[after] = insertions.get(after, "") + _element(field, like=datafields[-1])
    for position in sorted(insertions, reverse=True):
        xml = xml[:position] + insertions[position] + xml[position:]
    return Amended.with_text(source, xml)


def _tag(element: re.Match[str]) -> str:
    tag = _TAG.search(element["attributes"])
    return tag[1] if tag else "000"  # The leader comes before all fields.


def _existing_fields(xml: str) -> list[MarcField]:
    return [
        MarcField(
            field.get("tag", ""), "", [(sub.get("code", ""), sub.text or "") for sub in field]
        )
        for field in parse(xml, first_line=1).iter("datafield")
    ]


def _element(field: MarcField, like: re.Match[str]) -> str:
    """The field as XML, with the white space that goes before it."""
    prefix, content = like["prefix"], like["content"] or ""
    namespaces = "".join(_NAMESPACE.findall(like["attributes"]))
    before_subfield = content[: len(content) - len(content.lstrip())]
    subfields = "".join(
        f'{before_subfield}<{prefix}subfield code="{code}">{_text(value)}</{prefix}subfield>'
        for code, value in field.subfields
    )
    first, second = field.indicators[0], field.indicators[1]
    return (
        f"{_trailing_space(like.string[: like.start()])}"
        f'<{prefix}datafield{namespaces} tag="{field.tag}" ind1="{first}" ind2="{second}">'
        f"{subfields}{_trailing_space(content)}</{prefix}datafield>"
    )


def _trailing_space(text: str) -> str:
    return text[len(text.rstrip()) :]


def _text(value: str) -> str:
    """In ASCII with character references, which is right whatever encoding the file declares."""
    return escape(value).encode("ascii", "xmlcharrefreplace").decode()
