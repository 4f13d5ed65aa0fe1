"""From a field as it was sent to the words it holds, remembering where each came from."""

from model.record import FieldName
from model.text.cleaning import characters, labels, latex, lines, markup, notices
from model.text.cleaning.edits import CleanText, Step

__all__ = ["CleanText", "clean"]

# Each step sees what the one before left: entities hide tags, tags hold LaTeX, and LaTeX accents
# need composing. Line breaks last until the end because they show hyphenation and headings.
_CHARACTERS = (markup.decode_entities, characters.repair_mojibake, characters.simplify)
_MARKUP = (
    markup.drop_unread_elements,
    markup.drop_tags,
    latex.undouble_backslashes,
    latex.unwrap_math,
    latex.render_commands,
    latex.render_punctuation,
    markup.drop_markdown_emphasis,
)
_WORDS = (characters.compose, lines.join_broken_words)
_BOILERPLATE = (notices.drop_copyright, labels.drop_labels, notices.drop_placeholders)

_STEPS: dict[FieldName, tuple[Step, ...]] = {
    "title": (*_CHARACTERS, *_MARKUP, *_WORDS),
    "abstract": (*_CHARACTERS, markup.drop_section_titles, *_MARKUP, *_WORDS, *_BOILERPLATE),
    "text": (*_CHARACTERS, *_MARKUP, *_WORDS, *_BOILERPLATE),
}
_STEPS_OF_TOKENISATION = {1: _STEPS, 2: _STEPS}


def clean(raw: str, field: FieldName, tokenisation: int = 2) -> CleanText:
    """The field's words in NFC, one space apart, in time linear in its length."""
    cleaned = CleanText(raw)
    for step in (*_STEPS_OF_TOKENISATION[tokenisation][field], lines.collapse_spaces):
        cleaned = cleaned.after(step)
    return cleaned
