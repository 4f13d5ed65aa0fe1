"""Language judged by passage, so that the English half of a bilingual field is read alone."""

from collections.abc import Iterator

from model.record import FieldName
from model.text.cleaning import CleanText
from model.text.edits import Edit
from model.text.passages import prose, titles
from model.text.passages.evidence import Span

__all__ = ["english_passages"]


def english_passages(cleaned: CleanText, field: FieldName) -> CleanText:
    """The field without the passages that are confidently not English, each leaving a break.

    The text is empty if nothing is English. If nothing is cut, `cleaned` itself is returned.
    """
    foreign_spans = titles.foreign_spans if field == "title" else prose.foreign_spans
    return cleaned.after(lambda text: _cuts(text, foreign_spans(text)))


def _cuts(text: str, spans: list[Span]) -> Iterator[Edit]:
    """Cut spans that do not touch, each with the white space on either side."""
    for start, end in spans:
        if text[start - 1 : start].isspace():
            start -= 1
        if text[end : end + 1].isspace():
            end += 1
        yield start, end, "\n" if start > 0 and end < len(text) else ""
