"""Makes small files of the binary formats."""

import io

import openpyxl
import pypdf
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject


def marc(*fields, coding=b"a", status=b"n"):
    """A binary MARC record from tags and bytes, in which `$` begins a subfield."""
    directory, data = b"", b""
    for tag, value in fields:
        value = value.replace(b"$", b"\x1f") + b"\x1e"
        directory += b"%s%04d%05d" % (tag.encode(), len(value), len(data))
        data += value
    base = 24 + len(directory) + 1
    leader = b"%05d%sam %s22%05d i 4500" % (base + len(data) + 1, status, coding, base)
    return leader + directory + b"\x1e" + data + b"\x1d"


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    return _saved(book.save)


def pdf(*pages, password=None, **properties):
    """A PDF with one line of text on each page."""
    writer = pypdf.PdfWriter()
    font = _dictionary(
        Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica")
    )
    for text in pages:
        page = writer.add_blank_page(600, 800)
        page[NameObject("/Resources")] = _dictionary(Font=_dictionary(F1=font))
        content = DecodedStreamObject()
        content.set_data(f"BT /F1 12 Tf 50 700 Td ({text}) Tj ET".encode())
        page.replace_contents(content)
    writer.add_metadata({f"/{name}": value for name, value in properties.items()})
    if password is not None:
        writer.encrypt(password, "owner")
    return _saved(writer.write)


def _dictionary(**items):
    return DictionaryObject({NameObject(f"/{name}"): value for name, value in items.items()})


def _saved(save):
    stream = io.BytesIO()
    save(stream)
    return stream.getvalue()
