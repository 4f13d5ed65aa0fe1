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
NAMES = ("logit", "cosine", "present_cosine", "root_overlap")
DECODING = Decoding(
    beam_width=1, depth=1, known_absent_only=True, least_cosine=0.52, absent=Ranker(cut=0.03)
)


def proposing(score=0.07, cosine=0.5, shared_words=0):
    evidence = [math.log(score / (1 - score)), 2 * cosine, 2 * cosine, shared_words]
    nothing = Candidates([], np.empty((0, len(NAMES)), np.float32), NAMES)
    return Proposal(nothing, Candidates([PHRASE], np.array([evidence], np.float32), NAMES))


@pytest.mark.parametrize(
    ("change", "off_topic"),
    [
        ({}, True),
        ({"cosine": 0.55}, False),
        ({"shared_words": 1}, False),
        ({"score": 0.14}, False),
        ({"score": 0.035, "cosine": 0.55}, True),
    ],
)
def test_a_phrase_may_lie_further_off_if_it_scores_well_or_shares_words(change, off_topic):
    scores = score_record([proposing(**change)], [100], DECODING)
    assert (PHRASE in scores.off_topic) == off_topic


def test_the_first_window_says_what_the_topic_is():
    far, near = proposing(cosine=0.2), proposing(cosine=0.8)
    assert score_record([far, near], [100, 100], DECODING).off_topic == {PHRASE}
    assert not score_record([near, far], [100, 100], DECODING).off_topic
