"""Adds fields to a record in binary MARC 21 (ISO 2709), in UTF-8 or MARC-8.

The old fields are copied as bytes. Parsing them and writing them out again would repair odd
indicators and drop empty subfields, and pymarc would turn MARC-8 into UTF-8.
"""

from dataclasses import dataclass

from model.formats.common.encodings import BYTES_AS_TEXT, MARC_8
from model.formats.common.marc_fields import MarcField
from model.formats.common.rows import Notify
from model.formats.common.source import Source
from model.formats.marc.binary import FIELD_END, RECORD_END, decoded_fields, marc_encoding
from model.formats.write_back.marc8 import encode_marc8
from model.formats.write_back.marc_headings import new_fields, place_for
from model.formats.write_back.terms import Amended, CannotAmendError, PredictedTerms

MAX_RECORD_BYTES = 99_999  # The leader has five digits for the length of the record,
MAX_FIELD_BYTES = 9_999  # and the directory has four for that of a field.

_LEADER_BYTES, _DIRECTORY_ENTRY_BYTES = 24, 12
_SUBFIELD_START = b"\x1f"


@dataclass(frozen=True, slots=True)
class _StoredField:
    tag: str
    data: bytes  # With the mark that ends it.


def amend_marc(source: Source, predicted: PredictedTerms, notify: Notify) -> Amended:
    """Puts each new field after the last one whose tag is not greater."""
    data = source.encode(source.text)
    encoding = source.forced_encoding or marc_encoding(data)
    new = new_fields(decoded_fields(data, encoding), predicted)
    if not new:
        return Amended.unchanged(source)
    fields = _stored_fields(data)
    for field in new:
        tags = [stored.tag for stored in fields]
        fields.insert(place_for(field.tag, tags), _stored(field, encoding))
    return Amended.with_text(source, _assembled(data[:_LEADER_BYTES], fields).decode(BYTES_AS_TEXT))


def _stored_fields(data: bytes) -> list[_StoredField]:
    """The fields as the directory lists them, provided that they make up the whole record."""
    base = int(data[12:17])  # Where the directory ends and the fields begin.
    fields = []
    for start in range(_LEADER_BYTES, base - 1, _DIRECTORY_ENTRY_BYTES):
        entry = data[start : start + _DIRECTORY_ENTRY_BYTES].decode(BYTES_AS_TEXT)
        tag, length, offset = entry[:3], int(entry[3:7]), base + int(entry[7:])
        fields.append(_StoredField(tag, data[offset : offset + length]))
    if base + sum(len(field.data) for field in fields) + len(RECORD_END) != len(data):
        raise CannotAmendError("it holds bytes that its directory does not list")
    return fields


def _stored(field: MarcField, encoding: str) -> _StoredField:
    subfields = (
        _SUBFIELD_START + code.encode() + _encoded(value, encoding)
        for code, value in field.subfields
    )
    data = field.indicators.encode() + b"".join(subfields) + FIELD_END
    if len(data) > MAX_FIELD_BYTES:
        raise CannotAmendError(f"a new field would pass MARC's limit of {MAX_FIELD_BYTES:,} bytes")
    return _StoredField(field.tag, data)


def _encoded(value: str, encoding: str) -> bytes:
    if encoding == MARC_8:
        return encode_marc8(value)
    try:
        return value.encode(encoding)
    except UnicodeEncodeError:
        raise CannotAmendError(f"{value!r} cannot be written in {encoding}") from None


def _assembled(leader: bytes, fields: list[_StoredField]) -> bytes:
    """The whole record. Of its leader, only the length and the base address change."""
    directory, offset = b"", 0
    for field in fields:
        directory += f"{field.tag}{len(field.data):04}{offset:05}".encode(BYTES_AS_TEXT)
        offset += len(field.data)
    base = _LEADER_BYTES + len(directory) + len(FIELD_END)
    length = base + offset + len(RECORD_END)
    if length > MAX_RECORD_BYTES:
        raise CannotAmendError(
            f"it would be {length:,} bytes long, and binary MARC allows {MAX_RECORD_BYTES:,}; "
            "MARCXML has no such limit"
        )
    leader = b"%05d%s%05d%s" % (length, leader[5:12], base, leader[17:])
    contents = b"".join(field.data for field in fields)
    return leader + directory + FIELD_END + contents + RECORD_END
