"""The cost model, and which requests it lets in under the default limit."""

import pytest

from model.record import Record
from model.text.tokens import LATEST
from service.api.scheduling.admission import LARGE_WORK_SHARE
from service.api.scheduling.cost import CostModel
from service.engine.options import Options

COST = CostModel(default_beam_width=5, window_tokens=384, max_windows=16)
LARGEST_REQUEST = 12_000 * LARGE_WORK_SHARE
SENTENCE = "We train neural networks for the colouring of large graphs, and compare methods. "
ABSTRACT = Record(title="Graph colouring", abstract=SENTENCE * 14)
FULL_TEXT = Record(title="Graph colouring", text=SENTENCE * 500)
WHOLE_RANKING = {"min_score": 0, "max_present": 100, "max_absent": 100}


def work(record, **options):
    return COST.estimate_work(record, Options(**options))


@pytest.mark.parametrize(
    "text", [SENTENCE, "12 7 40 ", "a.b;", "(x+y)/z ", "Раскраска графов — задача. "]
)
def test_tokens_are_estimated_for_prose_numbers_and_marks_alike(text):
    actual = len(LATEST.tokenise({"text": text * 50}))
    assert COST.estimate_tokens(Record(text=text * 50)) == pytest.approx(actual, rel=0.25)


def test_an_abstract_is_five_units_and_a_narrow_beam_saves_little():
    assert work(ABSTRACT) == 5
    assert work(FULL_TEXT, beam_width=1) > work(FULL_TEXT) / 2


@pytest.mark.parametrize(
    "options", [{"explain": True}, {"min_score": 0}, {"min_present": 50}, {"thesaurus": "any"}]
)
def test_what_an_option_adds_is_counted(options):
    assert work(ABSTRACT, **options) > work(ABSTRACT)


def test_text_past_the_last_window_is_still_work():
    assert work(Record(text=SENTENCE * 12_000)) > 5 * work(FULL_TEXT)


@pytest.mark.parametrize(
    ("record", "count", "options"),
    [
        (ABSTRACT, 256, {"beam_width": 40}),
        (ABSTRACT, 256, {"explain": True, "min_score": 0, "thesaurus": "any"}),
        (ABSTRACT, 256, WHOLE_RANKING | {"explain": True}),
        (FULL_TEXT, 128, {}),
        (FULL_TEXT, 1, WHOLE_RANKING | {"explain": True, "beam_width": 120}),
    ],
)
def test_ordinary_requests_are_admitted(record, count, options):
    assert count * work(record, **options) <= LARGEST_REQUEST


def test_numbers_are_more_work_than_prose_of_the_same_length():
    numbers, prose = ("12 7 40 " * 1000)[:8000], (SENTENCE * 100)[:8000]
    assert work(Record(text=numbers)) >= 2 * work(Record(text=prose))
