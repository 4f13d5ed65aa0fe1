import pytest

from model.decoding.selection import Phrase, without_echoes
from model.text.tokens import phrase_stems


def kept(*phrases):
    """From (text, times in the record) pairs, best first."""
    ranked = [Phrase(phrase_stems(text), 0.5, list(range(n)), text) for text, n in phrases]
    return [phrase.text for phrase in without_echoes(ranked, drop_nested=True)]


@pytest.mark.parametrize(
    ("better", "echo"),
    [
        ("data sets", "dataset"),
        ("optimisation", "optimization"),
        ("graph colouring", "graph coloring"),
        ("modelling", "modeling"),
        ("multi-agent systems", "multiagent system"),
    ],
)
def test_another_spelling_is_dropped(better, echo):
    assert kept((better, 1), (echo, 0)) == [better]


@pytest.mark.parametrize("pair", [("C", "C++"), ("OS", "O"), ("AES", "ES")])
def test_short_names_are_not_taken_for_spellings(pair):
    assert kept((pair[0], 1), (pair[1], 1)) == list(pair)


def test_a_sub_phrase_needs_a_life_of_its_own():
    long, short = "support vector machine", "vector machine"
    assert kept((long, 3), (short, 3)) == [long]
    assert kept((short, 3), (long, 3)) == [short]
    assert kept((long, 3), (short, 5)) == [long, short]
