"""A record from its XML: Dublin Core, MARC, PubMed, JATS or TEI, bare or inside OAI-PMH."""

import re
from typing import NoReturn
from xml.etree.ElementTree import Element

from model.formats.choosing import gather
from model.formats.formats import FieldNames
from model.formats.labels import split_labels
from model.formats.layouts import DUBLIN_CORE, XML_LAYOUTS, Layout
from model.formats.rows import BadRowError, DeletedRecordError
from model.formats.xml_tree import parse, running_text
from model.record import Record

_MARC_STATUS = slice(5, 6)  # In the leader.


def record_from_xml(xml: str, first_line: int, names: FieldNames) -> Record:
    root = parse(xml, first_line)
    payload = next(iter(root.findall("metadata/*") + root.findall("recordData/*")), root)
    kind = _kind(payload)
    paths = {field: _path(name) for field, name in names.given().items()}
    layout = XML_LAYOUTS.get(kind, DUBLIN_CORE).overridden(paths)

    def select(path: str) -> list[str]:
        texts = [text for element in payload.iterfind(path) if (text := running_text(element))]
        return [text.removesuffix(" /") for text in texts] if kind == "marc" else texts

    ids = [text for path in layout.id for text in select(path)]
    harvested = root.findtext("header/identifier", "").strip()
    record_id = ids[0] if ids and (names.id or not harvested) else harvested or None
    if _is_deleted(root, payload):
        deleted(record_id)
    if kind not in XML_LAYOUTS and len(payload) and not _fits(payload, layout):
        raise BadRowError(f"<{kind}> is an unknown kind of metadata; harvest oai_dc", record_id)
    subjects = next(filter(None, map(select, layout.keyphrases)), [])
    if kind == "marc":
        subjects = [subject.removesuffix(".") for subject in subjects]
    return gather(layout, select, record_id, split_labels(subjects)).choose()


def deleted(record_id: str | None) -> NoReturn:
    raise DeletedRecordError(record_id)


def _kind(payload: Element) -> str:
    is_marc = any(child.tag == "leader" or child.tag.isdecimal() for child in payload)
    return "marc" if is_marc else payload.tag


def _path(name: str) -> str:
    """`dc:source` is an element of that name at any depth, and `500.a` a MARC subfield."""
    return ".//" + ("/".join(re.findall(r"[\w-]+", re.sub(r"[\w-]+:", "", name))) or "-")


def _is_deleted(root: Element, payload: Element) -> bool:
    withdrawn = root.find("header[@status='deleted']") is not None
    return withdrawn or payload.findtext("leader", "")[_MARC_STATUS] == "d"


def _fits(payload: Element, layout: Layout) -> bool:
    paths = layout.title + layout.abstract + layout.description + layout.text
    return any(payload.find(path) is not None for path in paths)
