"""Absent phrases that resemble the record's own, and must not be suggested."""

import numpy as np
import pytest

from model.keyphrases.lookalikes import is_garbled, is_namesake, is_sibling
from model.keyphrases.selection import Phrase
from model.text.phrases import phrase_hashes, table_of
from model.vocabulary.lexicon import Lexicon
from tests.latest import phrase_stems

# The records that list each phrase, and those of them that also hold it.
COUNTS = {
    "T lymphocytes": (30, 20),
    "lymphocytes T": (9, 0),
    "lymphocyte T CD4+": (6, 0),
    "B lymphocytes": (4, 3),
    "lymphocytes B": (7, 0),
    "cathepsin K": (3, 0),
    "Chili": (13, 0),
    "chives": (13, 5),
    "ethnology": (20, 0),
}
LEXICON = Lexicon(
    phrase_hashes(table_of(COUNTS)),
    np.array([(*counts, 0) for counts in COUNTS.values()], np.int32),
    list(COUNTS),
)


def phrase(text):
    return Phrase(phrase_stems(text), 0.5, [], text)


@pytest.mark.parametrize(
    ("absent", "text", "expected"),
    [
        ("type 2 diabetes", "Type 1 diabetes in children", True),
        ("hepatitis C virus", "Hepatitis B vaccination", True),
        ("generation z", "Generation X at work", True),
        ("CD8+ T cells", "We count CD4+ cells.", True),
        ("hepatitis C virus", "We test for hepatitis B and hepatitis C.", False),
        ("COVID-19", "The coronavirus spread.", False),
        ("SARS-CoV-2 infection", "SARS-CoV-2 spread.", False),
    ],
)
def test_a_sibling_has_another_number_or_letter(absent, text, expected):
    assert is_sibling(phrase(absent), [text]) == expected


@pytest.mark.parametrize(
    ("absent", "title", "expected"),
    [
        ("Hannah Arendt", "Hannah Höch", True),
        ("Nash equilibrium", "The landscapes of Paul Nash", True),
        ("Nash equilibrium", "Computing Nash points", False),
        ("Hannah Arendt's politics", "Reading Hannah Arendt", False),
        ("photomontage", "Hannah Höch", False),
    ],
)
def test_a_namesake_has_half_of_a_person_s_name(absent, title, expected):
    assert is_namesake(phrase(absent), title) == expected


@pytest.mark.parametrize("absent", COUNTS)
def test_a_translation_is_told_from_english_that_is_seldom_written(absent):
    garbled = is_garbled(phrase(absent), [phrase("Chile")], LEXICON)
    assert garbled == (absent in ("lymphocytes T", "lymphocytes B", "lymphocyte T CD4+", "Chili"))
