import pytest

from model.keyphrases.selection import Phrase, distinct, is_lone_adjective, without_redundant
from tests.latest import phrase_stems


def phrase(text, times=1, score=0.5):
    return Phrase(phrase_stems(text), score, list(range(times)), text)


def kept(*phrases):
    """From (text, times in the record, score), best first."""
    return [one.text for one in without_redundant(distinct(phrase(*given) for given in phrases))]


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
    assert kept((long, 3), (short, 5, 0.17)) == [long]
    assert kept((short, 3), (long, 0, 0.1)) == [short, long]
    assert kept((short, 0), (long, 0)) == [short]


def test_a_lone_adjective_needs_authors_who_list_it():
    assert is_lone_adjective(phrase("political", score=0.2), lambda _: "politics")
    assert not is_lone_adjective(phrase("wearable", score=0.2), lambda _: "wearables")
    assert not is_lone_adjective(phrase("political science", score=0.2), lambda _: "")
