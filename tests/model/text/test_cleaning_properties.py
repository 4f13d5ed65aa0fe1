"""What holds of cleaning whatever the input, on seeded random input."""

import random
import re
import unicodedata

import pytest

from model.text.cleaning import clean
from model.text.language import is_foreign
from model.text.passages import english_passages
from tests.model.text.dirt import RECORDS, dirty

# The openings and endings of everything that cleaning looks for.
FRAGMENTS = [
    *"<>&;$\\{}[]()*-~^_.:'\"` \n\r\taZ7é©\u0301\u0323\xad\u200b\ud800\ufb03\u1112\u1161Ã\xa9😀",
    *("<i>", "</i>", "<p ", "<sub>", "<math>", "</math>", "<script>", "</script>", "<!--", "-->"),
    *("<sec>", "<title>", "&amp;", "&lt;", "&#", "\\(", "\\)", "\\cite", "\\frac{", '\\"', "\\rm "),
    *("Abstract", "Results", "METHODS: ", " and ", "Copyright 2020", "word", "-\n", "**", ". "),
    *"´¨ˇıﬁ₂\x0c\uf062\ufffd@/eOs",
    *("</sub>", "<sup>", "</sup>", "(cid:12)", "fi ", "eld", "$_2$", "http://", ".org", "\n "),
    *("\\section{", "\\item", "\n- ", "\nReferences\n", "Smith, J. (2001) ", "<ref-list>", "CO"),
]


@pytest.mark.parametrize("field", ["title", "abstract"])
@pytest.mark.parametrize("record", RECORDS, ids=lambda record: record["title"].split()[0])
def test_a_dirtied_field_gives_the_clean_text_and_the_place_of_every_word(record, field):
    for seed in range(60):
        dirtied = dirty(record[field], field, random.Random(seed))
        cleaned = clean(dirtied.raw, field)
        assert cleaned.text.replace(".\n", ". ") == record[field], dirtied.raw
        assert {span: cleaned.source_span(*span) for span in dirtied.places} == dirtied.places


def test_any_text_cleans_to_tidy_unicode_with_ordered_spans():
    rng = random.Random(0)
    for _ in range(2000):
        raw = "".join(rng.choices(FRAGMENTS, k=rng.randrange(25)))
        cleaned = clean(raw, "abstract")
        text = cleaned.text
        assert unicodedata.is_normalized("NFC", text), ascii(raw)
        spaced = text.replace("\n", " ")
        assert spaced.isprintable() and spaced == " ".join(text.split()), ascii(raw)
        spans = [cleaned.source_span(position, position + 1) for position in range(len(text))]
        assert all(0 <= start < end <= len(raw) for start, end in spans), ascii(raw)
        assert spans == sorted(spans), ascii(raw)
        assert is_foreign(text) in (True, False)


@pytest.mark.parametrize("field", ["title", "text"])
def test_english_passages_are_tidy_and_in_place(field):
    pieces = [
        *("Las terrazas reducen la erosión del suelo", "The farms hold water", "梯田减少土壤侵蚀"),
        *(". ", " = ", " / ", " [", "]", "。", "\n\n", " ", '"', "42"),
    ]
    rng = random.Random(0)
    for _ in range(500):
        raw = "".join(rng.choices(pieces, k=rng.randrange(12)))
        english = english_passages(clean(raw, field), field)
        assert english.text.replace("\n", " ") == " ".join(english.text.split()), ascii(raw)
        for word in re.finditer(r"\w+", english.text):
            assert raw[slice(*english.source_span(*word.span()))] == word[0], ascii(raw)


@pytest.mark.parametrize(
    "unit",
    ["<", '<a b="', "<script>", "<!--", "&amp;", "\\(", "\\\\(", "\\cite{", "\n", "\u0301\u0323"],
    ids=ascii,
)
def test_endless_openings_do_not_hide_what_follows(unit):
    """Long enough that a step which reread the rest at each opening would never finish."""
    raw = "first " + unit * (100_000 // len(unit)) + "? > last"
    cleaned = clean(raw, "abstract")
    end = len(cleaned.text)
    assert cleaned.source_span(end - 4, end) == (len(raw) - 4, len(raw))
