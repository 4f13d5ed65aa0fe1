"""Cuts a file of binary MARC into its records, and decodes each as UTF-8 or MARC-8."""

import logging
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from html import unescape
from typing import TYPE_CHECKING

from model.formats.common.encodings import BYTES_AS_TEXT, ENCODING_REMEDY, MARC_8
from model.formats.common.input_file import InputFile
from model.formats.common.layouts import FieldNames
from model.formats.common.marc_fields import MarcField, marc_record
from model.formats.common.rows import BadRowError, Row, UnreadableFileError, bad_row
from model.record import Record

if TYPE_CHECKING:
    import pymarc

FIELD_END, RECORD_END = b"\x1e", b"\x1d"
# A leader or, in case that is damaged, the end of a directory.
MARC_START = rb"(?s)\d{5}[a-z ]{3}..22\d{5}|.*?\d{12}\x1e"

_CODING = slice(9, 10)  # In the leader.
# Some systems put line ends or padding between records, and editors a byte-order mark.
_RECORD_START = re.compile(r"[^\s\0\x1a\xef\xbb\xbf]")
_RECORD_END = re.compile(r"\x1d|\x1e(?=\d{5}[a-z][a-z ]{2}..22\d{5}.{7}\d{12})")
_CHARACTER_REFERENCE = re.compile(r"&#x[\da-fA-F]{4,6};")  # For a letter that MARC-8 lacks.


def marc_rows(file: InputFile) -> Iterator[Row]:
    """Goes by the mark at each record's end, since the length in its leader may be wrong."""
    cursor, number = file.cursor, 0
    if "\x1e" not in file.head() and not re.match(r"\d{5}[a-z]", file.head()):
        raise UnreadableFileError("it is not binary MARC")
    is_encoding_named = file.forced_encoding is not None
    while cursor.seek(_RECORD_START):
        number, start = number + 1, cursor.consumed
        cursor.mark()
        cursor.pass_over(_RECORD_END)
        try:
            data = cursor.since_mark().encode(BYTES_AS_TEXT)
        except BadRowError as error:
            yield bad_row(number, str(error))
            continue
        # Some systems export Latin-1 under the same leader, and most of it is valid MARC-8.
        if not is_encoding_named and not data.isascii() and marc_encoding(data) == MARC_8:
            file.notify(f"not UTF-8, so read as MARC-8; {ENCODING_REMEDY}")
            is_encoding_named = True
        read = partial(_record, data, file.names, file.forced_encoding)
        yield Row(number, read, cursor.extent_from(start))


def parse_marc(data: bytes) -> "pymarc.Record":
    """Parses one record, and leaves its values as bytes. Raises BadRowError."""
    import pymarc

    logging.getLogger("pymarc").setLevel(logging.ERROR)  # It warns of each missing indicator.
    if not data.endswith(RECORD_END):
        raise BadRowError("the MARC record is cut short")
    try:
        # The directory is checked below, so a wrong length in the leader need not count.
        record = pymarc.Record(b"00000" + data[5:], to_unicode=False)
    except (pymarc.exceptions.PymarcException, ValueError, IndexError):
        raise BadRowError("the MARC record's leader or directory is damaged") from None
    if not _directory_fits(data):
        raise BadRowError("the MARC record's directory does not match its fields")
    return record


def marc_encoding(data: bytes) -> str:
    """Tells UTF-8 from MARC-8. Many systems export UTF-8 without saying so in the leader."""
    if data[_CODING] == b"a":
        return "utf-8"
    if not data.isascii():
        with suppress(UnicodeDecodeError):
            data.decode()
            return "utf-8"
    return MARC_8


def decode_value(value: bytes, encoding: str) -> str:
    """Decodes a subfield or control field, in NFC. Raises UnicodeDecodeError."""
    if encoding != MARC_8:
        return unicodedata.normalize("NFC", value.decode(encoding))
    from pymarc import marc8_to_unicode

    is_plain = value.isascii() and b"\x1b" not in value
    text = value.decode() if is_plain else marc8_to_unicode(value, hide_utf8_warnings=True)
    return _CHARACTER_REFERENCE.sub(lambda reference: unescape(reference[0]), text)


def decoded_fields(data: bytes, encoding: str) -> list[MarcField]:
    """Parses and decodes one record. Raises BadRowError."""
    try:
        return [_decoded(field, encoding) for field in parse_marc(data).fields]
    except UnicodeDecodeError:
        raise BadRowError(
            f"the MARC record is not valid {encoding}; name its encoding with --encoding"
        ) from None


def _directory_fits(data: bytes) -> bool:
    """Whether each field ends where the directory says, which pymarc takes on trust."""
    base = int(data[12:17])
    entries = [data[at : at + 12] for at in range(24, base - 1, 12)]
    ends = [base + int(entry[7:]) + int(entry[3:7]) for entry in entries]
    return max(ends) == len(data) - 1 and all(data[end - 1 : end] == FIELD_END for end in ends)


def _record(data: bytes, names: FieldNames, forced_encoding: str | None) -> Record:
    fields = decoded_fields(data, forced_encoding or marc_encoding(data))
    return marc_record(data[:24].decode(BYTES_AS_TEXT), fields, names)


def _decoded(field: "pymarc.Field", encoding: str) -> MarcField:
    raw = [("", field.data)] if field.is_control_field() else field.subfields
    subfields = [(code, decode_value(value, encoding)) for code, value in raw]  # type: ignore[arg-type]
    return MarcField(field.tag, "".join(field.indicators or ()), subfields)
