"""Where results go: a stream, or a locked file that a later run can continue."""

import fcntl
import io
import os
import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from model.errors import HyansError
from service.bulk.outcomes import OutputChunk
from service.bulk.state import State, load_state, save_state, state_path
from service.bulk.writers import Writer

SECONDS_BETWEEN_SAVES = 1.0
_BLOCK_BYTES = 1 << 20


class OutputStream:
    """A stream of results, with a count of what has been written to it."""

    def __init__(self, file: BinaryIO, name: str, writer: Writer, state: State) -> None:
        self.name, self.state = name, state
        self._file, self._writer = file, writer

    def append(self, chunk: OutputChunk) -> None:
        if not self.state.size:
            chunk = replace(chunk, data=self._writer.header + chunk.data)
        with self._explaining_errors():
            unwritten = memoryview(chunk.data)
            while unwritten:  # A disk that is nearly full takes only a part.
                unwritten = unwritten[self._file.write(unwritten) :]
        self.state = self.state.after(chunk)

    def finish(self) -> None:
        if not self.state.size:
            self.append(OutputChunk())  # Even a table without rows has its header.
        self.state = replace(self.state, finished=True)

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except BrokenPipeError:
            raise
        except OSError as error:
            raise HyansError(f"cannot write {self.name}: {error.strerror}") from None


class ResumableOutput(OutputStream):
    """A file of results with its state beside it.

    Results reach the disk before the state that counts them, so none is ever lost. Whatever
    follows the counted bytes is cut off on resuming, so none is ever doubled.
    """

    def __init__(self, file: BinaryIO, path: Path, writer: Writer, state: State) -> None:
        super().__init__(file, str(path), writer, state)
        self._path = path
        self._saved_at = 0.0

    def append(self, chunk: OutputChunk) -> None:
        if not self.state.size:
            self.save()  # A file that holds anything but has no state would be refused.
        super().append(chunk)
        if time.monotonic() - self._saved_at >= SECONDS_BETWEEN_SAVES:
            self.save()

    def finish(self) -> None:
        super().finish()
        self.save()

    def lines(self) -> Iterator[bytes]:
        """The lines that have been written so far, after the header."""
        with self._path.open("rb") as file:
            file.seek(len(self._writer.header))
            yield from file

    def rewind(self, state: State) -> None:
        """Gives up all that was written after an earlier state."""
        with self._explaining_errors():
            save_state(state_path(self._path), state)  # It must never count more than there is.
        self.state = state
        self.drop_uncounted()

    def drop_uncounted(self) -> None:
        self._file.truncate(self.state.size)
        self._file.seek(self.state.size)

    def save(self) -> None:
        with self._explaining_errors():
            self.drop_uncounted()
            os.fsync(self._file.fileno())
            save_state(state_path(self._path), self.state)
        self._saved_at = time.monotonic() if self.state.size else 0.0


@contextmanager
def open_output(path: Path | None, writer: Writer, fresh: State | None) -> Iterator[OutputStream]:
    """Opens stdout, a device or a file, which is continued if an earlier run began it.

    `fresh` is the state of this run before its first record, or None if it cannot resume.
    """
    if path is None and sys.stdout is None:
        raise HyansError("cannot write the results: stdout is closed; name a file with -o")
    if path is None or _is_stream(path):
        with io.FileIO(path or sys.stdout.fileno(), "a", closefd=bool(path)) as stream:
            yield OutputStream(stream, str(path or "the output"), writer, State())
        return
    with _locked(path) as file:
        earlier = load_state(state_path(path))
        state = _starting_state(file, path, writer, earlier, fresh)
        if fresh is None:
            state_path(path).unlink(missing_ok=True)
            yield OutputStream(file, str(path), writer, state)
            return
        output = ResumableOutput(file, path, writer, state)
        if not state.finished:
            output.drop_uncounted()
        try:
            yield output
        except BaseException:
            if file.tell():
                with suppress(HyansError):  # On a full disk, the state saved before still holds.
                    output.save()
            raise


def _is_stream(path: Path) -> bool:
    special = path.exists() and not path.is_file() and not path.is_dir()
    return special or path == Path("/dev/stdout")


@contextmanager
def _locked(path: Path) -> Iterator[BinaryIO]:
    """Opens the file under a lock, which the system releases however the process ends."""
    existed = path.exists()
    try:
        file = io.FileIO(os.open(path, os.O_RDWR | os.O_CREAT, 0o666), "r+")
    except OSError as error:
        raise HyansError(f"cannot write {path}: {error.strerror}") from None
    with file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise HyansError(f"{path} is locked: another run is writing it") from None
        try:
            yield file
        except BaseException:
            if not existed and not os.fstat(file.fileno()).st_size:
                path.unlink(missing_ok=True)
            raise


def _starting_state(
    file: BinaryIO, path: Path, writer: Writer, earlier: State | None, fresh: State | None
) -> State:
    size = os.fstat(file.fileno()).st_size
    if not size:
        return fresh or State()
    remedy = "delete it to start again, or choose another output"
    if earlier is None:
        raise HyansError(f"{path} exists and is not from a run that can be resumed; {remedy}")
    if fresh is None:
        raise HyansError(f"{path} exists, and a run from a pipe cannot resume it; {remedy}")
    if earlier.inputs != fresh.inputs:
        raise HyansError(f"the input files have changed since {path} was begun; {remedy}")
    changed = [
        flag for flag, value in fresh.settings.items() if earlier.settings.get(flag) != value
    ]
    if changed:
        flags = ", ".join(f"--{flag}" for flag in changed)
        raise HyansError(f"the options have changed since {path} was begun ({flags}); {remedy}")
    if not _is_intact(file, size, earlier, writer):
        raise HyansError(f"{path} has been changed since hyans wrote it; {remedy}")
    return earlier


def _is_intact(file: BinaryIO, size: int, state: State, writer: Writer) -> bool:
    if size < state.size or (state.finished and size > state.size):
        return False
    if not state.size:
        return writer.opening.startswith(file.read(len(writer.opening)))
    checksum = 0
    while block := file.read(min(_BLOCK_BYTES, state.size - file.tell())):
        checksum = zlib.crc32(block, checksum)
    return checksum == state.crc32
