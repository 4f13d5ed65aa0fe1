"""Headings that are limited to a place or a period."""

import pytest

from model.record import Record
from model.thesaurus.concepts import Concept
from tests.model.thesaurus.test_labels import examine

PLACES = ["Canada", "Kenya", "United States"]
HEADINGS = [
    *(f"Family farms--{place}" for place in PLACES),
    "Canada--History--19th century",
    "Canada--History--20th century",
    "World War, 1914-1918--Campaigns--France",
    "World War, 1939-1945--Campaigns--France",
]


@pytest.mark.parametrize(
    ("title", "right", "wrong"),
    [
        ("Family farms in Kenya", "Family farms--Kenya", "Family farms--Canada"),
        ("Canadian family farms", "Family farms--Canada", "Family farms--Kenya"),
        ("Family farms in the U.S.", "Family farms--United States", "Family farms--Canada"),
        ("A history of Canada in the 1930s", HEADINGS[-3], HEADINGS[-4]),
        ("Campaigns in France in World War II", HEADINGS[-1], HEADINGS[-2]),
    ],
)
def test_a_heading_of_another_place_or_time_is_not_suggested(title, right, wrong):
    _, ranking = examine([Concept(one, one) for one in HEADINGS], Record(title=title))
    scores = {one.name.label: one.score for one in ranking.best(10, 0)}
    assert scores.get(wrong, 0) < min(ranking.cut, scores[right] / 3)
