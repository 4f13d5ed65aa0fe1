"""Text that can be edited and still say where its characters stood at first."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from io import StringIO
from itertools import chain

Edit = tuple[int, int, str]  # Start, end, replacement.
Step = Callable[[str], Iterable[Edit]]  # Its edits come in order and do not overlap.

BREAK = "\n\n"  # Between steps, a blank line is a break; one line end may be a hard wrap.
_WORD = re.compile(r"[^\W_]{1,40}")


def substitutions(
    pattern: re.Pattern[str], text: str, replace: str | Callable[[re.Match[str]], str]
) -> Iterator[Edit]:
    """The edits that `pattern.sub` would make."""
    for match in pattern.finditer(text):
        replacement = replace if isinstance(replace, str) else replace(match)
        if replacement != match[0]:
            yield match.start(), match.end(), replacement


@dataclass(frozen=True, slots=True)
class _Revision:
    """Where the edits of one step lie, before it and after it."""

    bounds: "array[int]"  # Four numbers an edit: old start, old end, new start, new end.

    def origin(self, position: int) -> tuple[int, int]:
        """The span that became the character now at `position`."""
        rows = range(0, len(self.bounds), 4)
        earlier = bisect_right(rows, position, key=lambda row: self.bounds[row + 2])
        if earlier:
            old_start, old_end, _, new_end = self.bounds[4 * earlier - 4 : 4 * earlier]
            if position < new_end:
                return old_start, old_end
            position += old_end - new_end
        return position, position + 1


@dataclass(frozen=True, slots=True)
class CleanText:
    """A field's text, with the way back to the field as it was sent."""

    text: str
    _revisions: tuple[_Revision, ...] = ()

    def source_span(self, start: int, end: int) -> tuple[int, int]:
        """The shortest span of the raw field, in code points, that gave `text[start:end]`."""
        for revision in reversed(self._revisions):
            first = revision.origin(start)[0]
            start, end = first, revision.origin(end - 1)[1] if end > start else first
        return start, end

    def after(self, step: Step) -> "CleanText":
        """The text with one step's edits made; this very object if the step has none."""
        edits = iter(step(self.text))
        first = next(edits, None)
        return self if first is None else self._edited(chain([first], edits))

    def _edited(self, edits: Iterable[Edit]) -> "CleanText":
        edited, bounds = StringIO(), array("i")
        read = written = 0
        for start, end, replacement in edits:
            new_start = written + edited.write(self.text[read:start])
            read, written = end, new_start + edited.write(replacement)
            bounds.extend((start, end, new_start, written))
        edited.write(self.text[read:])
        return CleanText(edited.getvalue(), (*self._revisions, _Revision(bounds)))


def leaving_breaks(step: Step) -> Step:
    """The same step, with a paragraph break in place of each thing that it cuts out."""
    return lambda text: ((start, end, BREAK) for start, end, _ in step(text))


def word_before(text: str, position: int) -> str:
    """The letters and digits that end at `position`, 40 at most."""
    backwards = _WORD.match(text[max(0, position - 40) : position][::-1])
    return backwards[0][::-1] if backwards else ""


def word_after(text: str, position: int) -> str:
    """The letters and digits that start at `position`, 40 at most."""
    word = _WORD.match(text, position)
    return word[0] if word else ""
