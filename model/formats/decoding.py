"""From the bytes of a file, compressed or not and in any usual encoding, to pieces of text."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from itertools import chain
from typing import TYPE_CHECKING

from model.formats.rows import Notify, UnreadableFileError

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

CHUNK_BYTES = 1 << 16
HEAD_BYTES = 1024
COMPRESSED_SUFFIXES = (".gz", ".xz", ".bz2")

_DECOMPRESSORS: dict[bytes, Callable[..., io.BufferedIOBase]] = {
    rb"\x1f\x8b": gzip.open,
    rb"\xfd7zXZ": lzma.open,
    rb"BZh\d1AY": bz2.open,
}
_NOT_TEXT = {
    rb"PK\x03\x04": "a ZIP archive or an Office file; unpack it, or save the sheet as CSV",
    rb"\xd0\xcf\x11\xe0": "an old Office file; save the sheet as CSV",
    rb"%PDF-": "a PDF; extract its text first, with GROBID for example",
    rb"\x28\xb5\x2f\xfd": "compressed with Zstandard; unpack it, or use gzip or xz",
    rb"\x1f\x8b|\xfd7zXZ": "compressed twice; unpack it once",
    rb"PAR1": "a Parquet file; export it as JSON Lines or CSV",
    rb"(?s).{257}ustar[\0 ]": "a tar archive; unpack it",
    rb"\d{5}[a-z ]{3}[ a]{2}22\d{5}": "binary MARC; convert it to MARCXML",
}
_MARKS = {  # UTF-32 comes first because its little-endian mark begins with that of UTF-16.
    rb"\xff\xfe\0\0|\0\0\xfe\xff": "utf-32",
    rb"\xff\xfe|\xfe\xff": "utf-16",
    rb"\xef\xbb\xbf": "utf-8-sig",
    rb"(?:[^\0]\0){4}": "utf-16-le",
    rb"(?:\0[^\0]){4}": "utf-16-be",
}
_DECLARED = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")
# Files that declare these are often saved again in another, so their bytes decide.
_UNRELIABLE = re.compile(r"utf|ascii|iso8859-1$|cp1252")
_CONTROL = re.compile(rb"[\0-\x08\x0e-\x1a]")
_AS_WINDOWS_1252 = "hyans.windows-1252"


class DamagedStreamError(UnreadableFileError):
    """Compressed data breaks off; what came before is sound."""


def decode(stream: io.BufferedIOBase, notify: Notify) -> Iterator[str]:
    """The text of a stream, with line ends as they are and no CR LF split between pieces."""
    chunks = _unpacked(stream)
    head = b""
    while len(head) < HEAD_BYTES and (chunk := next(chunks, b"")):
        head += chunk
    held = ""
    for piece in _decoded(chain([head], chunks), _encoding(head[:HEAD_BYTES]), notify):
        text = held + piece
        text, held = (text[:-1], "\r") if text.endswith("\r") else (text, "")
        yield text
    yield held


class _Rewound(io.RawIOBase):
    """A stream with its first bytes put back, since a pipe cannot seek."""

    def __init__(self, head: bytes, rest: io.BufferedIOBase) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        return self._head.readinto(buffer) or self._rest.readinto1(buffer)


def _unpacked(stream: io.BufferedIOBase) -> Iterator[bytes]:
    magic = stream.read(8)
    stream = io.BufferedReader(_Rewound(magic, stream))
    for signature, decompressor in _DECOMPRESSORS.items():
        if re.match(signature, magic):
            stream = decompressor(stream)
    try:
        while chunk := stream.read1(CHUNK_BYTES):
            yield chunk
    except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
        if getattr(error, "errno", None):  # The disk failed, which says nothing of the data.
            raise
        raise DamagedStreamError(f"the compressed data is cut short or damaged ({error})") from None


def _encoding(head: bytes) -> str:
    for signature, kind in _NOT_TEXT.items():
        if re.match(signature, head):
            raise UnreadableFileError(f"it is {kind}")
    for mark, encoding in _MARKS.items():
        if re.match(mark, head):
            return encoding
    if len(_CONTROL.findall(head)) > max(4, len(head) // 20):
        raise UnreadableFileError("it is binary data, not text")
    declared = _DECLARED.match(head)
    return _declared_encoding(declared[1].decode()) if declared else "utf-8"


def _declared_encoding(name: str) -> str:
    try:
        "<".encode(name)  # Unlike a look-up, this also refuses codecs that are not for text.
    except (LookupError, UnicodeError):
        raise UnreadableFileError(f"its encoding, {name}, is unknown; save it as UTF-8") from None
    return "utf-8" if _UNRELIABLE.match(codecs.lookup(name).name) else name


def _decoded(chunks: Iterator[bytes], encoding: str, notify: Notify) -> Iterator[str]:
    decoder = codecs.getincrementaldecoder(encoding)()
    for chunk in chain(chunks, [b""]):
        state = decoder.getstate()
        try:
            yield decoder.decode(chunk, final=not chunk)
        except UnicodeDecodeError:
            decoder.setstate(state)
            decoder.errors = _lenient_mode(encoding, notify)
            yield decoder.decode(chunk, final=not chunk)


def _lenient_mode(encoding: str, notify: Notify) -> str:
    if encoding.startswith("utf-8"):
        notify("not all UTF-8, so read as Windows-1252; save it as UTF-8 if letters look wrong")
        return _AS_WINDOWS_1252
    notify(f"some bytes are not valid {encoding} and were replaced")
    return "replace"


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    """Mends only the offending bytes, because merged exports mix the two encodings."""
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_AS_WINDOWS_1252, _as_windows_1252)
