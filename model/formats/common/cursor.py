"""A window that slides over a text of any length, and knows its line."""

import re
from collections.abc import Iterator

from model.formats.common.rows import BadRowError, DamagedStreamError
from model.formats.common.source import Extent

MAX_ROW_CHARACTERS = 16_000_000
TOO_LONG = f"the record is longer than {MAX_ROW_CHARACTERS:,} characters"
LINE_END = re.compile(r"\r\n?|\n")
_PIECE_CHARACTERS = 1 << 16
_VISIBLE = re.compile(r"[^\s\ufeff\x1a]")  # Joined files hold byte-order and end-of-file marks.


class Cursor:
    """Holds about one row in memory: `text[at:]` is unread, and more is fetched on demand."""

    def __init__(self, pieces: Iterator[str]) -> None:
        self.text = ""
        self.at = 0
        self.line = 1
        self.consumed = 0  # How many characters of the whole text lie behind.
        self.damage: str | None = None  # Why the text ended early, if it did.
        self._pieces = pieces
        self._mark: int | None = None

    def fill(self, size: int) -> None:
        """Fetches until this many characters are unread, or the text has ended."""
        while len(self.text) - self.at < size and self._fetch():
            pass

    def peek(self, size: int) -> str:
        self.fill(size)
        return self.text[self.at : self.at + size]

    def advance(self, size: int) -> None:
        passed = self.text[self.at : self.at + size]
        self.line += passed.count("\n")
        if "\r" in passed:
            self.line += passed.count("\r") - passed.count("\r\n")
        self.at += len(passed)
        self.consumed += len(passed)

    def look_ahead(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """The next match, if it lies within a row's length."""
        while True:
            match = pattern.search(self.text, self.at)
            if match and match.end() < len(self.text):  # One at the very end might go on.
                return match
            if len(self.text) - self.at > MAX_ROW_CHARACTERS or not self._fetch():
                return match

    def seek(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Moves to the start of the next match, however far, or to the end."""
        while not (match := self.look_ahead(pattern)):
            unread = len(self.text) - self.at
            self.advance(unread // 2 if unread > MAX_ROW_CHARACTERS else unread)
            if unread <= MAX_ROW_CHARACTERS:
                return None
        self.advance(match.start() - self.at)
        return match

    def pass_over(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Moves to the end of the next match, however far, or to the end."""
        if match := self.seek(pattern):
            self.advance(len(match[0]))
        return match

    def next_visible(self) -> str:
        """Moves past white space, and returns the next character if there is one."""
        match = self.seek(_VISIBLE)
        return match[0] if match else ""

    def extent_from(self, start: int) -> Extent:
        """The stretch of the whole text from an earlier value of `consumed` up to here."""
        return Extent(start, self.consumed)

    def mark(self) -> None:
        self._mark = self.at

    def since_mark(self) -> str:
        """The text passed since `mark`. Raises BadRowError if it is longer than a row may be."""
        mark, self._mark = self._mark, None
        if mark is None or self.at - mark > MAX_ROW_CHARACTERS:
            raise BadRowError(TOO_LONG)
        return self.text[mark : self.at]

    def read_line(self) -> str:
        """Reads the rest of this line with its line end. At the end of the text, that is empty."""
        self.mark()
        end = self.text.find("\n", self.at)
        if end > self.at and self.text.find("\r", self.at, end - 1) < 0:  # Faster than a pattern.
            self.advance(end + 1 - self.at)
        else:
            self.pass_over(LINE_END)
        return self.since_mark()

    def line_is_too_long(self) -> bool:
        if self.text.find("\n", self.at, self.at + MAX_ROW_CHARACTERS) >= 0:
            return False
        end = self.look_ahead(LINE_END)
        return (end.end() if end else len(self.text)) - self.at > MAX_ROW_CHARACTERS

    def stream_line(self) -> Iterator[str]:
        """Reads the rest of this line in pieces, however long it is."""
        while piece := self.peek(_PIECE_CHARACTERS):
            end = LINE_END.search(piece)
            self.advance(end.start() if end else len(piece))
            yield piece[: end.start()] if end else piece
            if end:
                return

    def _fetch(self) -> bool:
        """Doubles what is unread, so that searching it again takes linear time in all."""
        fresh = self._pull(len(self.text) - self.at)
        if not fresh:
            return False
        if self._mark is not None and self.at - self._mark > MAX_ROW_CHARACTERS:
            self._mark = None
        keep = self.at if self._mark is None else self._mark
        self.text, self.at = self.text[keep:] + fresh, self.at - keep
        self._mark = None if self._mark is None else 0
        return True

    def _pull(self, wanted: int) -> str:
        pieces = []
        try:
            for piece in self._pieces:
                pieces.append(piece)
                if (wanted := wanted - len(piece)) < 0:
                    break
        except DamagedStreamError as error:
            self.damage = str(error)
        return "".join(pieces)
