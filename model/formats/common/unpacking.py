"""The bytes of a file, unpacked on the way if it is compressed."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import PurePath
from typing import TYPE_CHECKING

from model.formats.common.rows import DamagedStreamError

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


def unpacked(stream: io.BufferedIOBase) -> Iterator[bytes]:
    """Yields a stream's bytes in chunks, and raises DamagedStreamError where they break off."""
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


def with_head(chunks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """Returns the first bytes, by which a file is recognised, and all the chunks again."""
    head = b""
    while len(head) < HEAD_BYTES and (chunk := next(chunks, b"")):
        head += chunk
    return head[:HEAD_BYTES], chain([head], chunks)


def unpacked_name(file_name: str) -> str:
    """The name that a file would have when unpacked, in lower case and without its folder."""
    path = PurePath(file_name.casefold())
    return path.stem if path.suffix in COMPRESSED_SUFFIXES else path.name


class _Rewound(io.RawIOBase):
    """A stream with its first bytes put back, since a pipe cannot seek."""

    def __init__(self, head: bytes, rest: io.BufferedIOBase) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        return self._head.readinto(buffer) or self._rest.readinto1(buffer)
