"""One score for each phrase, from the proposals of several windows."""

import numpy as np
import pytest

from model.decoding.candidates import Candidates
from model.decoding.proposals import Proposal
from model.keyphrases.ranking import score_record
from tests.latest import phrase_stems

PHRASE = phrase_stems("marine biology")


def proposing(score=0.1, on_topic=()):
    nothing = Candidates([], np.empty((0, 0), np.float32), ())
    return Proposal(nothing, nothing._replace(stems=[PHRASE]), {PHRASE: score}, frozenset(on_topic))


def test_a_score_is_the_geometric_mean_of_the_best_and_the_average():
    scores = score_record([proposing(0.1), proposing(0.4), proposing(0.4)], [10, 100, 100])
    assert scores[PHRASE] == pytest.approx((0.4 * 0.25) ** 0.5)


def test_the_first_window_says_what_the_topic_is():
    far, near = proposing(), proposing(on_topic=[PHRASE])
    assert not score_record([far, near], [100, 100]).on_topic
    assert score_record([near, far], [100, 100]).on_topic == {PHRASE}
