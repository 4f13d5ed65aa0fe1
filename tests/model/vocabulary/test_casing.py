from model.vocabulary.casing import CapitalsCounter, without_heading_capital


def test_a_heading_loses_its_first_capital_and_a_name_does_not():
    headings = ["Sustainable architecture", "Cold War", "Turkey", "Zygo filters", "DNA repair"]
    spelt = [without_heading_capital(heading, {"turkey": "Turkey"}) for heading in headings]
    assert spelt == ["sustainable architecture", *headings[1:]]


def test_names_are_told_from_capitalised_terms():
    counter = CapitalsCounter()
    for _ in range(3):
        counter.add("Both use Monte Carlo data, some data and Data Envelopment. Results vary.")
    assert counter.usual(2) == {"monte": "Monte", "carlo": "Carlo"}
