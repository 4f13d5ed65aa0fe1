"""A record exactly as it stands in its file, which writing back needs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from model.formats.common.columns import Header

_KEPT_BYTE = re.compile("[\udc80-\udcff]")


class Extent(NamedTuple):
    """A stretch of a file's text, in characters from its start."""

    start: int
    end: int


class TableRow(NamedTuple):
    header: Header
    cells: list[str]  # Neither padded nor trimmed; none if the row is unreadable.


@dataclass(frozen=True, slots=True)
class Source:
    """One record's share of a file.

    The shares of all entries, each `encode(before + text + after)`, are the file's bytes.
    Bytes that are not valid in the encoding stand in the strings as lone surrogates.
    """

    format: str
    encoding: str  # Writes no byte-order mark: the file's own is in the first `before`.
    before: str  # All since the previous record: a header, an envelope, comments, blank lines.
    text: str  # Empty if the record has no stretch of the file to itself.
    after: str = ""  # The rest of the file, after its last record.
    header: Header | None = None
    cells: list[str] = field(default_factory=list)
    is_windows_1252: bool = False  # Whether the file so far has proved not to be UTF-8.
    forced_encoding: str | None = None  # From --encoding. In binary MARC, that of the values.

    def readable(self, text: str) -> str:
        """Shows text from the file as the reader saw it."""
        return readable(text, self.is_windows_1252)

    def encode(self, text: str) -> bytes:
        """Turns text from the file back into the bytes that it came from."""
        return text.encode(self.encoding, "surrogateescape")

    def encode_new(self, text: str) -> bytes:
        """Encodes text that is to be added to the file, or raises UnicodeEncodeError."""
        return text.encode("cp1252" if self.is_windows_1252 else self.encoding)


def readable(text: str, is_windows_1252: bool) -> str:
    """Replaces the kept bytes only, because merged exports mix UTF-8 with Windows-1252."""

    def replacement(kept: re.Match[str]) -> str:
        byte = kept[0].encode("ascii", "surrogateescape")
        return byte.decode("cp1252", "replace") if is_windows_1252 else "\ufffd"

    return text if text.isascii() else _KEPT_BYTE.sub(replacement, text)


class Transcript:
    """Keeps the text that a reader has been given until it is taken, in order."""

    def __init__(self) -> None:
        self.position = 0
        self._text = ""
        self._at = 0
        self._fresh: list[str] = []

    def record(self, pieces: Iterator[str]) -> Iterator[str]:
        for piece in pieces:
            self._fresh.append(piece)
            yield piece

    def take(self, end: int | None = None) -> str:
        """Hands out the text up to a position in the file, or else all that is left."""
        if self._fresh:
            self._text, self._at = "".join([self._text[self._at :], *self._fresh]), 0
            self._fresh.clear()
        stop = None if end is None else self._at + end - self.position
        taken = self._text[self._at : stop]
        self._at += len(taken)
        self.position += len(taken)
        return taken
