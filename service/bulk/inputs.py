"""The input files of a run, as one stream of entries."""

import hashlib
import io
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO, cast

from model.errors import HyansError
from model.formats.common.layouts import FieldNames
from model.formats.common.rows import Entry, Notify, UnreadableFileError, bad_row
from model.formats.reading import read_entries
from service.bulk.state import state_path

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


@dataclass(frozen=True, slots=True)
class ReadingSettings:
    """How the files are to be read, where the user has said."""

    format: str | None = None
    names: FieldNames = field(default_factory=FieldNames)
    encoding: str | None = None
    keep_source: bool = False  # Writing back needs each record as it stands in its file.


class Inputs:
    """Files to read. All are checked at once, so that no run fails hours in for a typing error."""

    def __init__(self, files: list[str], settings: ReadingSettings) -> None:
        self.files, self.settings = files, settings
        self._sizes = [_size(file) for file in files]
        self.bytes_read = 0

    @property
    def total_bytes(self) -> int | None:
        """The size of all files, or None if one is a pipe, which cannot be read a second time."""
        return None if None in self._sizes else sum(size or 0 for size in self._sizes)

    def digest(self) -> str:
        """A hash of the names and contents. Sizes miss edits, and dates change with every copy."""
        digest = hashlib.sha256()
        for file in self.files:
            with Path(file).open("rb") as stream:
                digest.update(os.fsencode(file))
                digest.update(hashlib.file_digest(stream, "sha256").digest())
        return digest.hexdigest()

    def entries(self, notify: Notify) -> Iterator[Entry]:
        """The entries of all files. An unreadable file among many is one bad entry."""
        self.bytes_read = 0
        for file, size in zip(self.files, self._sizes, strict=True):
            name = _display_name(file)
            before = self.bytes_read
            try:
                with _open(file) as stream:
                    for entry in self._read(stream, name, notify):
                        self.bytes_read = before + (stream.tell() if size else 0)
                        yield entry
            except UnreadableFileError as error:
                if len(self.files) == 1:
                    raise
                yield Entry(name, 0, bad_row(1, str(error).removeprefix(f"{name}: ")))
            self.bytes_read = before + (size or 0)

    def _read(self, stream: io.BufferedIOBase, name: str, notify: Notify) -> Iterator[Entry]:
        settings = self.settings
        return read_entries(
            stream,
            name,
            notify,
            settings.format,
            settings.names,
            encoding=settings.encoding,
            keep_source=settings.keep_source,
        )


def list_files(arguments: list[str], output: Path | None) -> list[str]:
    """The files that the arguments name, with each folder replaced by the files in it."""
    written = _written_files(output)
    files: list[str] = []
    for argument in arguments:
        if argument != STDIN and Path(argument).is_dir():
            # A run may write into the folder that it reads, and must find it the same on resuming.
            found = [path for path in _files_in(Path(argument)) if _identity(path) not in written]
            if not found:
                raise HyansError(f"the folder {argument} holds no files")
            files += map(str, found)
        elif _identity(sys.stdin if argument == STDIN else Path(argument)) in written:
            name = _display_name(argument)
            raise HyansError(f"{name} exists as an input, and is never overwritten; change -o")
        else:
            files.append(argument)
    return files


def _files_in(folder: Path) -> Iterator[Path]:
    """The files of a folder and its subfolders, in order of name, without the hidden ones."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith("."):
            continue
        if not path.is_dir():
            yield path
        elif not folder.resolve().is_relative_to(path.resolve()):  # A link may lead upwards.
            yield from _files_in(path)


def _written_files(output: Path | None) -> set[tuple[int, int]]:
    files = [output, state_path(output)] if output else [sys.stdout]
    return {identity for file in files if (identity := _identity(file))}


def _identity(file: Path | TextIO | None) -> tuple[int, int] | None:
    """What tells a regular file from all others, under any of its names and links."""
    if file is None:
        return None
    with suppress(OSError):
        status = file.stat() if isinstance(file, Path) else os.fstat(file.fileno())
        if stat.S_ISREG(status.st_mode):
            return status.st_dev, status.st_ino
    return None


def _display_name(file: str) -> str:
    """The file's name in messages and ids, which must be the same in any locale."""
    return "stdin" if file == STDIN else os.fsencode(file).decode(errors="replace")


def _size(file: str) -> int | None:
    if file == STDIN:
        if sys.stdin is None:
            raise HyansError("cannot read stdin: it is closed")
        return None
    try:
        status = Path(file).stat()
        if not stat.S_ISREG(status.st_mode):
            return None
        Path(file).open("rb").close()
    except OSError as error:
        raise HyansError(f"cannot read {file}: {error.strerror}") from None
    return status.st_size


def _open(file: str) -> AbstractContextManager[io.BufferedIOBase]:
    if file == STDIN:
        return nullcontext(cast(io.BufferedIOBase, sys.stdin.buffer))
    return Path(file).open("rb")
