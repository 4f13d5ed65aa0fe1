"""The places that a text names."""

import pytest

from model.text.places import PLACES_FILE, place_of, places_in


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("Farms of Kenyans.", ["Kenya", "Africa"]),
        ("Farms in New Mexico", ["New Mexico", "United States", "North America"]),
        ("U.S. farms", ["United States", "North America"]),
        ("LATIN AMERICAN FARMS", ["Latin America"]),
        ("Let us raise a turkey.", []),
    ],
)
def test_a_text_names_a_place_and_those_that_it_lies_in(text, places):
    assert places_in(text) == {place_of(name).ids[0] for name in places}


def test_no_two_places_share_a_wording():
    for line in PLACES_FILE.read_text("utf-8").splitlines():
        wordings = line.strip().split(", ")
        assert [place_of(wording).wordings for wording in wordings] == [wordings] * len(wordings)
