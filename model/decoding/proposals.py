"""From a batch's candidates to the scored proposal of each window."""

from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

from model.arrays import Flags, Ragged
from model.decoding.candidates import Candidates, Phrases
from model.decoding.nearness import Topics
from model.decoding.search import Chances
from model.decoding.settings import Decoding
from model.text.tokens import Stems

SCORE_DECIMALS = 4


class Proposal(NamedTuple):
    """What a model makes of one window."""

    present: Candidates
    absent: Candidates
    scores: dict[Stems, float]
    on_topic: frozenset[Stems]  # The absent ones that reach their cut, and that the text bears out.


def scored_proposals(
    windows: int,
    present: tuple[Phrases, Candidates],
    absent: tuple[Phrases, Candidates],
    decoding: Decoding,
    topics: Topics | None,
) -> Iterator[Proposal]:
    """Runs each ranker once over the whole batch, whose phrases are in order of window."""
    (present_phrases, all_present), (absent_phrases, all_absent) = present, absent
    present_scores = decoding.present.scores(all_present)
    absent_scores = decoding.absent.scores(all_absent)
    is_on_topic = _are_on_topic(*absent, absent_scores, decoding, topics)
    for present_rows, absent_rows in zip(
        Ragged.of(present_phrases.owners, windows).slices(),
        Ragged.of(absent_phrases.owners, windows).slices(),
        strict=True,
    ):
        own_present, own_absent = all_present.part(present_rows), all_absent.part(absent_rows)
        stems = own_present.stems + own_absent.stems
        scores = present_scores[present_rows].tolist() + absent_scores[absent_rows].tolist()
        on_topic = frozenset(compress(own_absent.stems, is_on_topic[absent_rows].tolist()))
        yield Proposal(own_present, own_absent, dict(zip(stems, scores, strict=True)), on_topic)


def _are_on_topic(
    phrases: Phrases,
    candidates: Candidates,
    scores: Chances,
    decoding: Decoding,
    topics: Topics | None,
) -> Flags:
    """Only the few phrases that reach the cut are worth the time that their nearness takes."""
    is_on_topic: Flags = scores.round(SCORE_DECIMALS) >= decoding.absent.cut
    if topics and len(rows := is_on_topic.nonzero()[0]):
        nearness = topics.nearness(phrases[rows], candidates.at(rows), scores[rows])
        is_on_topic[rows] = nearness >= decoding.least_cosine
    return is_on_topic
