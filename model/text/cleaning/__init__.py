"""From a field as it was sent to the words it holds, remembering where each came from."""

from model.records.record import FieldName
from model.text.cleaning import boilerplate, characters, latex, lines, markup
from model.text.cleaning.edits import CleanText, Step

__all__ = ["CleanText", "clean"]

# Each step sees what the one before left: entities hide tags, tags hold LaTeX, and LaTeX accents
# need composing. Line breaks last until the end because they show hyphenation and headings.
_WORDS: tuple[Step, ...] = (
    markup.decode_entities,
    characters.repair_mojibake,
    characters.simplify,
    markup.drop_unread_elements,
    markup.drop_tags,
    latex.unwrap_math,
    latex.render_commands,
    latex.render_punctuation,
    markup.drop_markdown_emphasis,
    characters.compose,
    lines.join_broken_words,
)
_PROSE: tuple[Step, ...] = (*_WORDS, boilerplate.drop_labels, boilerplate.drop_copyright)


def clean(raw: str, field: FieldName) -> CleanText:
    """The field's words in NFC, one space apart, in time linear in its length."""
    cleaned = CleanText(raw)
    for step in _WORDS if field == "title" else _PROSE:
        cleaned = cleaned.edited(step(cleaned.text))
    return cleaned.edited(lines.collapse_spaces(cleaned.text))
