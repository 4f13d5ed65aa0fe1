"""A record from its XML, taken out of OAI-PMH, SRU or METS if it came in one."""

import re
from typing import NoReturn
from xml.etree.ElementTree import Element

from model.formats.common.choosing import first_text, gather
from model.formats.common.layouts import FieldNames, Layout
from model.formats.common.marc_fields import MarcField, marc_record
from model.formats.common.rows import BadRowError, DeletedRecordError
from model.formats.xml.schemas import XML_SCHEMAS, XmlPlace
from model.formats.xml.tree import parse, texts_at
from model.record import Record

_WRAPPED = ("metadata/*", "recordData/*", "payload/*")  # By OAI-PMH, SRU and DataCite.
_COLLECTIONS = ("collection", "modsCollection", "xmlData")
_MARC_ELEMENTS = ("leader", "controlfield", "datafield")


def record_from_xml(
    xml: str, first_line: int, names: FieldNames, forced_format: str | None
) -> Record:
    root = parse(xml, first_line)
    harvested_id = root.findtext("header/identifier", "").strip() or None
    if root.find("header[@status='deleted']") is not None:
        deleted(harvested_id)
    payload = _payload(root)
    schema = _schema_name(payload)
    if forced_format in XML_SCHEMAS and schema != forced_format and len(payload):
        raise BadRowError(f"<{payload.tag}> is not {forced_format}, as --format says", harvested_id)
    if schema == "marcxml":
        return marc_record(payload.findtext("leader", ""), _marc(payload), names, harvested_id)
    paths = {field: _path(name) for field, name in names.given().items()}
    layout = XML_SCHEMAS[schema].layout.overridden(paths)

    def select(place: XmlPlace) -> list[str]:
        return place(payload) if callable(place) else texts_at(payload, place)

    own_id = first_text(layout.id, select) or root.get("OBJID", "").strip() or None
    record_id = (own_id or harvested_id) if names.id else (harvested_id or own_id)
    if payload.findtext("eprint_status") == "deletion":
        deleted(record_id)
    if schema == "oai-dc" and _is_unknown(payload, layout):
        why = f"<{payload.tag}> is an unknown kind of metadata; harvest oai_dc"
        raise BadRowError(why, record_id)
    return gather(layout, select, record_id).choose()


def deleted(record_id: str | None) -> NoReturn:
    raise DeletedRecordError(record_id)


def _payload(root: Element) -> Element:
    """The element that holds the record's own fields."""
    payload = root
    for path in _WRAPPED:
        found = payload.find(path)
        payload = payload if found is None else found
    if payload.tag == "mets":
        sections = payload.findall("dmdSec/mdWrap/xmlData")
        payload = next(filter(_is_descriptive, sections), payload)
    # METS has either a whole record in its `xmlData`, or that record's fields.
    while payload.tag in _COLLECTIONS and len(payload) == 1 and _is_record(payload[0]):
        payload = payload[0]
    return payload


def _is_descriptive(section: Element) -> bool:
    """Whether a section of METS has a title or the like; others are about files and rights."""
    return any(e.tag in ("title", "abstract", "field", "datafield") for e in section.iter())


def _is_record(element: Element) -> bool:
    return len(element) > 0 and element.tag != "titleInfo"


def _schema_name(payload: Element) -> str:
    """Dublin Core stands for any schema that is not known, since many borrow its names."""
    children = {child.tag for child in payload}
    if children.intersection(_MARC_ELEMENTS):
        return "marcxml"
    if payload.tag == "article" and "title" in children:  # As in dblp. JATS has it in `front`.
        return "oai-dc"
    for name, schema in XML_SCHEMAS.items():
        if payload.tag in schema.elements or schema.telltales & children:
            return name
    return "oai-dc"


def _marc(record: Element) -> list[MarcField]:
    fields = []
    for field in record:
        indicators = (field.get("ind1") or " ") + (field.get("ind2") or " ")
        subfields = [(sub.get("code", ""), "".join(sub.itertext())) for sub in field]
        fields.append(
            MarcField(field.get("tag", ""), indicators, subfields or [("", field.text or "")])
        )
    return fields


def _path(name: str) -> str:
    """Makes a path of a name that the user gave: `dc:source` is that element at any depth."""
    steps = re.findall(r"[\w-]+", re.sub(r"[\w-]+:", "", name))
    return ".//" + ("/".join(steps) or "-")


def _is_unknown(payload: Element, layout: Layout[XmlPlace]) -> bool:
    """Whether an element has content, but none of Dublin Core's fields of text."""
    if payload.tag == "dc" or not len(payload):
        return False
    paths = [place for place in layout.text_places() if isinstance(place, str)]
    return all(payload.find(path) is None for path in paths)
