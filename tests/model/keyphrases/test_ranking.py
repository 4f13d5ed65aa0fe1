"""Which absent candidates count as off a record's topic."""

import math

import numpy as np
import pytest

from model.decoding.candidates import Candidates
from model.decoding.proposer import Proposal
from model.decoding.settings import Decoding, Ranker
from model.keyphrases.ranking import score_record
from tests.latest import phrase_stems

PHRASE = phrase_stems("marine biology")
NAMES = (
    *("logit", "leading_span_cosine", "any_span_cosine", "missing_word_cosine"),
    *("bank_share", "title_overlap", "absent_share"),
)
DECODING = Decoding(
    beam_width=1, depth=1, known_absent_only=True, least_cosine=0.52, absent=Ranker(cut=0.03)
)


def proposing(score=0.07, cosine=0.55, word_cosine=0.55, in_title=0):
    evidence = [math.log(score / (1 - score)), cosine, cosine, word_cosine, 0.25, in_title, 0.5]
    nothing = Candidates([], np.empty((0, len(NAMES)), np.float32), NAMES)
    return Proposal(nothing, Candidates([PHRASE], np.array([evidence], np.float32), NAMES))


@pytest.mark.parametrize(
    ("change", "off_topic"),
    [
        ({}, True),
        ({"cosine": 0.6}, False),
        ({"word_cosine": 0.9}, False),
        ({"in_title": 0.5}, False),
        ({"score": 0.14}, False),
        ({"score": 0.035, "cosine": 0.6}, True),
    ],
)
def test_a_phrase_may_lie_further_off_if_its_score_or_words_speak_for_it(change, off_topic):
    scores = score_record([proposing(**change)], [100], DECODING)
    assert (PHRASE in scores.off_topic) == off_topic


def test_the_first_window_says_what_the_topic_is():
    far, near = proposing(cosine=0.2), proposing(cosine=0.8)
    assert score_record([far, near], [100, 100], DECODING).off_topic == {PHRASE}
    assert not score_record([near, far], [100, 100], DECODING).off_topic
