import pytest

from model.vocabulary.casing import CapitalsCounter, with_lost_capitals, without_heading_capital


def test_a_heading_loses_its_first_capital_and_a_name_does_not():
    headings = ["Sustainable architecture", "Cold War", "Turkey", "Zygo filters", "DNA repair"]
    spelt = [without_heading_capital(heading, {"turkey": "Turkey"}) for heading in headings]
    assert spelt == ["sustainable architecture", *headings[1:]]


@pytest.mark.parametrize(
    ("listed", "right"),
    [
        ("new Mexico", "New Mexico"),
        ("holy Roman Empire", "Holy Roman Empire"),
        ("jennifer Egan", "Jennifer Egan"),
        ("l.s. Vygotsky", "L.S. Vygotsky"),
        ("hemophilia a", "hemophilia A"),
        ("cytochrome c", "cytochrome c"),
        ("new media", "new media"),
        ("first NP-hard problem", "first NP-hard problem"),
        ("naive Bayes", "naive Bayes"),
    ],
)
def test_a_listed_phrase_gets_back_only_the_capitals_that_it_lost(listed, right):
    assert with_lost_capitals(listed) == right


def test_names_are_told_from_capitalised_terms():
    counter = CapitalsCounter()
    for _ in range(3):
        counter.add("Both use Monte Carlo data, some data and Data Envelopment. Results vary.")
    assert counter.usual(2) == {"monte": "Monte", "carlo": "Carlo"}
