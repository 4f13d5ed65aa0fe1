"""A PDF as one record, from its text layer."""

import io
import logging
import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from model.formats.common.cursor import MAX_ROW_CHARACTERS, TOO_LONG
from model.formats.common.input_file import InputFile
from model.formats.common.labels import encodable, split_labels
from model.formats.common.rows import BadRowError, Row
from model.record import Record

if TYPE_CHECKING:
    from pypdf import PdfReader

MAX_FILE_BYTES = 200_000_000
MAX_CONTENT_BYTES = 50_000_000  # Of the pages' unpacked drawing instructions, without images.
FEWEST_WORDS = 2
MOST_STAMP_WORDS = 30
SEARCHED_CHARACTERS = 10_000  # For the title, which may follow a repository's cover sheet.

# A reader must allow for stray bytes before the header, but a text may speak of one too.
PDF_START = rb"\s*%PDF-|(?s:.*?)%PDF-\d\.\d\s+(?:%|\d+ 0 obj)"

_WORD = re.compile(r"[^\W\d_]{2,}")


def pdf_rows(file: InputFile) -> Iterator[Row]:
    data = file.read_bytes(MAX_FILE_BYTES)
    yield Row(1, partial(_record, data), file.cursor.extent_from(0))


def _record(data: bytes) -> Record:
    from pypdf import PdfReader
    from pypdf.errors import DependencyError, FileNotDecryptedError

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # It reports every flaw that it mends.
    try:
        pdf = PdfReader(io.BytesIO(data))
        text = _text(pdf)
        title, keywords = _properties(pdf)
    except BadRowError:
        raise
    except FileNotDecryptedError:
        raise BadRowError("the PDF needs a password; save a copy without one") from None
    except DependencyError as error:
        raise BadRowError(f"the PDF cannot be opened here ({error})") from None
    except Exception as error:  # A damaged file makes pypdf raise errors of any type.
        raise BadRowError(f"the PDF is damaged or cut short ({error!s:.100})") from None
    labels = split_labels([keywords])
    return Record(None, title if _is_printed(title, text) else None, None, text, labels, labels)


def _text(pdf: "PdfReader") -> str:
    pages, content_bytes, characters = [], 0, 0
    for page in pdf.pages:
        if (content := page.get_contents()) is not None:
            content_bytes += len(content.get_data())
        if content_bytes > MAX_CONTENT_BYTES:
            raise BadRowError(f"the PDF's pages unpack to over {MAX_CONTENT_BYTES // 10**6} MB")
    for page in pdf.pages:
        pages.append(page.extract_text().strip())
        characters += len(pages[-1])
        if characters > MAX_ROW_CHARACTERS:
            raise BadRowError(TOO_LONG)
    if _is_scan(pages):
        raise BadRowError("the PDF has no text layer; add one with OCR, such as OCRmyPDF")
    return encodable("\n".join(pages))


def _is_scan(pages: list[str]) -> bool:
    """Whether the pages bear no more than their numbers, or one short stamp on them all."""
    wordings = {tuple(_WORD.findall(page)) for page in pages}
    most_words = max(map(len, wordings), default=0)
    is_stamped = len(pages) > 1 and len(wordings) == 1 and most_words <= MOST_STAMP_WORDS
    return most_words < FEWEST_WORDS or is_stamped


def _properties(pdf: "PdfReader") -> tuple[str, str]:
    """The title and the keywords among the document's properties."""
    properties = pdf.metadata
    if properties is None:
        return "", ""
    return encodable(str(properties.title or "")).strip(), str(properties.keywords or "")


def _is_printed(title: str, text: str) -> bool:
    """Whether the first pages bear out a title, which is often just "Microsoft Word - v2.doc"."""
    words = _WORD.findall(title.casefold())
    printed = "".join(_WORD.findall(text[:SEARCHED_CHARACTERS].casefold()))
    return len(words) > 1 and "".join(words) in printed
