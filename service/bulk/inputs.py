"""The input files of a run, as one stream of entries."""

import hashlib
import io
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from model.errors import HyansError
from model.formats.formats import FieldNames, Format
from model.formats.reading import Entry, read_entries
from model.formats.rows import Notify, UnreadableFileError, bad_row

STDIN = "-"


@dataclass(frozen=True, slots=True)
class Shard:
    """Every `count`th record from the `index`th on, counted through all the inputs."""

    index: int = 0
    count: int = 1

    @classmethod
    def parse(cls, text: str) -> "Shard":
        index, _, count = text.partition("/")
        if not (index.isdecimal() and count.isdecimal() and int(index) < int(count)):
            raise HyansError(f"--shard must be I/N with I from 0 to N-1, such as 0/4, not {text!r}")
        return cls(int(index), int(count))

    def __str__(self) -> str:
        return f"{self.index}/{self.count}"


class Inputs:
    """Checks at once that every file is there, so that no run fails hours in for a typo."""

    def __init__(self, files: list[str], kind: Format | None, names: FieldNames) -> None:
        self.files, self.kind, self.names = files, kind, names
        self._sizes = [_size(file) for file in files]
        self.bytes_read = 0

    @property
    def total_bytes(self) -> int | None:
        """None if any input is a pipe, which cannot be read a second time."""
        return None if None in self._sizes else sum(size or 0 for size in self._sizes)

    def digest(self) -> str:
        """Of the contents, because sizes miss edits and dates change with every copy."""
        digest = hashlib.sha256()
        for file in self.files:
            with Path(file).open("rb") as stream:
                digest.update(os.fsencode(file))
                digest.update(hashlib.file_digest(stream, "sha256").digest())
        return digest.hexdigest()

    def entries(self, notify: Notify) -> Iterator[Entry]:
        """One unreadable file among many costs one error result, not the run."""
        for file, size in zip(self.files, self._sizes, strict=True):
            name = "stdin" if file == STDIN else _name(file)
            before = self.bytes_read
            try:
                with _open(file) as stream:
                    for entry in read_entries(stream, name, notify, self.kind, self.names):
                        self.bytes_read = before + (stream.tell() if size else 0)
                        yield entry
            except UnreadableFileError as error:
                if len(self.files) == 1:
                    raise
                yield Entry(name, 0, bad_row(1, str(error).removeprefix(f"{name}: ")))
            self.bytes_read = before + (size or 0)


def _name(file: str) -> str:
    """The same in any locale, since ids are made from it."""
    return os.fsencode(file).decode(errors="replace")


def _size(file: str) -> int | None:
    if file == STDIN:
        if sys.stdin is None:
            raise HyansError("cannot read stdin: it is closed")
        return None
    try:
        status = Path(file).stat()
        if not stat.S_ISREG(status.st_mode) and not stat.S_ISDIR(status.st_mode):
            return None
        Path(file).open("rb").close()
    except IsADirectoryError:
        raise HyansError(f"{file} is a folder; name the files in it") from None
    except OSError as error:
        raise HyansError(f"cannot read {file}: {error.strerror}") from None
    return status.st_size


def _open(file: str) -> AbstractContextManager[io.BufferedIOBase]:
    if file == STDIN:
        return nullcontext(cast(io.BufferedIOBase, sys.stdin.buffer))
    return Path(file).open("rb")
