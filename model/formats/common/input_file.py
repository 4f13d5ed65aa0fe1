"""What a reader is given: an open file, and what the user said about it."""

from dataclasses import dataclass
from pathlib import PurePath

from model.formats.common.cursor import Cursor
from model.formats.common.encodings import BYTES_AS_TEXT
from model.formats.common.layouts import FieldNames
from model.formats.common.rows import Notify, UnreadableFileError

HEAD_CHARACTERS = 50_000


@dataclass(slots=True)
class InputFile:
    name: str  # In lower case, without a suffix of compression.
    cursor: Cursor  # Over the text or, in a binary format, over one character for each byte.
    notify: Notify
    names: FieldNames
    forced_format: str | None  # From --format.
    forced_encoding: str | None  # From --encoding.
    format: str = ""  # As recognised. A reader that finds a more exact name puts it here.

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix

    def head(self) -> str:
        """The start of the unread text, by which formats and headers are recognised."""
        return self.cursor.peek(HEAD_CHARACTERS)

    def report_unseen(self, names: dict[str, str]) -> None:
        """Tells the user of the names, by field, that they gave and that no record has had."""
        for field, name in names.items():
            self.notify(f"no record so far has the field {name!r}, which --{field}-field names")

    def read_bytes(self, limit: int) -> bytes:
        """Reads a whole binary file, for the formats that cannot be streamed."""
        text = self.cursor.peek(limit + 1)
        if len(text) > limit:
            raise UnreadableFileError(
                f"it is larger than {limit // 10**6} MB, the limit for {self.format} files"
            )
        self.cursor.advance(len(text))
        return text.encode(BYTES_AS_TEXT)
