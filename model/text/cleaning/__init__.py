"""From a field as it was sent to the words it holds, remembering where each came from."""

from model.record import FIELD_NAMES, FieldName
from model.text.cleaning import (
    addresses,
    breaks,
    characters,
    labels,
    latex,
    lines,
    notices,
    references,
)
from model.text.cleaning.pdf import accents, glyphs, ligatures
from model.text.cleaning.tags import glued_words, markup, subscripts
from model.text.edits import CleanText, Step, leaving_breaks

__all__ = ["CleanText", "clean"]

# Each step sees what the one before left: entities hide tags, tags hold LaTeX, and LaTeX accents
# need composing. Line breaks last until the end because they show hyphenation and headings.
_DECODING = (markup.decode_entities, characters.repair_mojibake)
_LATEX = (
    latex.undouble_backslashes,
    latex.unwrap_math,
    latex.render_commands,
    latex.render_punctuation,
    markup.drop_markdown_emphasis,
)
_WORDS = (characters.compose, lines.join_broken_words)


def _steps_of_tokenisation_1(field: FieldName) -> list[Step]:
    """Stored models were trained on the text that these steps give, so none may change."""
    steps: list[Step] = [*_DECODING, characters.simplify]
    if field == "abstract":
        steps.append(markup.drop_section_titles)
    steps += [markup.drop_unread_elements, markup.drop_tags, *_LATEX, *_WORDS]
    if field != "title":
        steps += [notices.drop_copyright, labels.drop_labels, notices.drop_placeholders]
    return [*steps, lines.collapse_spaces]


def _steps_of_tokenisation_2(field: FieldName) -> list[Step]:
    """The steps that also keep breaks, mend damaged words, and cut addresses and references."""
    steps: list[Step] = [
        *_DECODING,
        breaks.mark_paragraph_separators,
        glyphs.restore_glyphs,
        ligatures.join_split_words,
        characters.simplify,
        characters.simplify_primes,
    ]
    if field == "abstract":
        steps.append(markup.drop_section_titles)
    steps += [
        markup.drop_unread_elements,
        references.drop_marked_up_lists,
        subscripts.mend_spaces,
        glued_words.drop_indents,
        glued_words.drop_tags,
        addresses.drop_addresses,
        breaks.mark_latex_blocks,
        *_LATEX,
        accents.attach_accents,
        accents.restore_dots,
        *_WORDS,
        lines.join_endings,
        accents.restore_apostrophes,
    ]
    if field == "title":
        steps.append(notices.drop_title_notes)
    if field == "text":
        steps.append(references.drop_headed_lists)
    if field != "title":
        steps += [
            breaks.mark_line_breaks,
            notices.drop_copyright,
            leaving_breaks(labels.drop_labels),
            leaving_breaks(notices.drop_placeholders),
        ]
    return [*steps, breaks.collapse_to_breaks]


_STEPS = {
    1: {field: _steps_of_tokenisation_1(field) for field in FIELD_NAMES},
    2: {field: _steps_of_tokenisation_2(field) for field in FIELD_NAMES},
}


def clean(raw: str, field: FieldName, tokenisation: int = 2) -> CleanText:
    """The field's words in NFC, one space apart, in time linear in its length.

    From tokenisation 2, a line feed stands in place of the space wherever no phrase may cross.
    """
    cleaned = CleanText(raw)
    for step in _STEPS[tokenisation][field]:
        cleaned = cleaned.after(step)
    return cleaned
