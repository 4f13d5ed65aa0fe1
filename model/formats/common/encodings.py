"""From the bytes of a file to pieces of its text."""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import chain

from model.formats.common.rows import Notify, UnreadableFileError
from model.formats.common.source import readable
from model.formats.common.unpacking import unpacked, with_head

BYTE_ORDER_MARK = "\ufeff"
MARC_8 = "marc-8"  # Not a codec: only the reader of binary MARC knows it.
BYTES_AS_TEXT = "latin-1"  # One character a byte, so that binary files can be cut like text.
ENCODING_REMEDY = "if letters look wrong, name the file's encoding with --encoding"

_MARKS = {  # UTF-32 comes first because its little-endian mark begins with that of UTF-16.
    rb"\xff\xfe\0\0": "utf-32-le",
    rb"\0\0\xfe\xff": "utf-32-be",
    rb"\xff\xfe|(?:[^\0]\0){4}": "utf-16-le",
    rb"\xfe\xff|(?:\0[^\0]){4}": "utf-16-be",
    rb"\xef\xbb\xbf": "utf-8",
}
_DECLARED = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")
# Files that declare these are often saved again in another, so their bytes decide.
_UNRELIABLE = re.compile(r"utf|ascii|iso8859-1$|cp1252")
_CONTROL = re.compile(rb"[\0-\x08\x0e-\x1a]")
_KEEP_BYTES = "hyans.keep-bytes"


def decode(stream: io.BufferedIOBase, notify: Notify, encoding: str | None = None) -> Iterator[str]:
    """Yields the text of a stream, unpacked, without its byte-order mark."""
    head, chunks = with_head(unpacked(stream))
    decoder = TextDecoder(head, notify, encoding)
    pieces = decoder.readable(decoder.exact(chunks))
    yield next(pieces).removeprefix(BYTE_ORDER_MARK)
    yield from pieces


def codec_name(encoding: str) -> str:
    """Python's name for a text encoding. Raises UnreadableFileError if there is none."""
    if encoding.lower() in (MARC_8, "marc8"):
        return MARC_8
    try:
        "<".encode(encoding).decode(encoding, "replace")  # A look-up would let `hex` pass too.
    except (LookupError, ValueError):
        raise UnreadableFileError(
            f"the encoding {encoding!r} is unknown; "
            "give --encoding a name such as utf-8, latin2, cp1251 or shift_jis"
        ) from None
    return codecs.lookup(encoding).name


class TextDecoder:
    """Decodes in two steps, character for character, so that writing back can keep every byte."""

    def __init__(self, head: bytes, notify: Notify, encoding: str | None) -> None:
        if encoding and codec_name(encoding) == MARC_8:
            raise UnreadableFileError("only binary MARC can be read as MARC-8")
        self.encoding = _without_mark(codec_name(encoding), head) if encoding else _guess(head)
        self.is_windows_1252 = False
        self._is_guess = not encoding
        self._notify = notify

    def exact(self, chunks: Iterator[bytes]) -> Iterator[str]:
        """Yields the text with invalid bytes as lone surrogates, and no CR LF split in two."""
        held = ""
        for piece in self._decoded(chunks):
            text = held + piece
            text, held = (text[:-1], "\r") if text.endswith("\r") else (text, "")
            yield text
        yield held

    def readable(self, pieces: Iterator[str]) -> Iterator[str]:
        """Yields the exact pieces with a character in the place of each invalid byte."""
        return (readable(piece, self.is_windows_1252) for piece in pieces)

    def _decoded(self, chunks: Iterator[bytes]) -> Iterator[str]:
        decoder = codecs.getincrementaldecoder(self.encoding)()
        for chunk in chain(chunks, [b""]):
            state = decoder.getstate()
            try:
                yield decoder.decode(chunk, final=not chunk)
            except UnicodeDecodeError:
                self._report_invalid_bytes()
                decoder.setstate(state)
                is_wide = self.encoding.startswith(("utf-16", "utf-32"))
                decoder.errors = "replace" if is_wide else _KEEP_BYTES
                yield decoder.decode(chunk, final=not chunk)

    def _report_invalid_bytes(self) -> None:
        self.is_windows_1252 = self._is_guess and self.encoding == "utf-8"
        if self.is_windows_1252:
            self._notify(f"not all UTF-8, so read as Windows-1252; {ENCODING_REMEDY}")
        else:
            self._notify(
                f"some bytes are not valid {self.encoding} and were replaced; {ENCODING_REMEDY}"
            )


def _guess(head: bytes) -> str:
    for mark, encoding in _MARKS.items():
        if re.match(mark, head):
            return encoding
    if len(_CONTROL.findall(head)) > max(4, len(head) // 20):
        raise UnreadableFileError("it is binary data, not text")
    declared = _DECLARED.match(head)
    encoding = codec_name(declared[1].decode()) if declared else "utf-8"
    return "utf-8" if _UNRELIABLE.match(encoding) else encoding


def _without_mark(encoding: str, head: bytes) -> str:
    """The form of a codec that neither drops nor writes a byte-order mark."""
    if encoding in ("utf-16", "utf-32"):
        return encoding + ("-be" if head.startswith((b"\xfe\xff", b"\0")) else "-le")
    return encoding.removesuffix("-sig")


def _keep_bytes(error: UnicodeError) -> tuple[str, int]:
    """Does as `surrogateescape`, which however raises if an invalid sequence holds ASCII."""
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return error.object[error.start : error.end].decode("ascii", "surrogateescape"), error.end


codecs.register_error(_KEEP_BYTES, _keep_bytes)
