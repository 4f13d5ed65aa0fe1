"""From the proposals of a record's windows to one score for each phrase."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress

from model.decoding.candidates import Candidates
from model.decoding.proposer import Proposal
from model.decoding.settings import Decoding
from model.text.tokens import Stems

# A phrase whose words are all in the text is rarely off its topic, and may lie this much further.
_SHARED_WORDS_BONUS = 0.15


class PhraseScores(dict[Stems, float]):
    """The score of each of a record's candidates."""

    # Absent ones that score by being common rather than by lying near the record's topic.
    off_topic: frozenset[Stems] = frozenset()


def score_record(
    proposals: Sequence[Proposal], sizes: Sequence[int], decoding: Decoding
) -> PhraseScores:
    """The score of each phrase that any window proposes.

    Over several windows it is the geometric mean of a phrase's best score and its average one: it
    must stand out somewhere, and gains by coming back. The first window, with the title and the
    abstract, counts at least as much as all the others.
    """
    scored = [_score_window(proposal, decoding) for proposal in proposals]
    scores = PhraseScores(scored[0] if len(scored) == 1 else _merged(scored, sizes))
    # The first window, with the title and the abstract, says what the topic is.
    absent = {stems for proposal in proposals for stems in proposal.absent.stems}
    scores.off_topic = frozenset(absent.difference(_on_topic(proposals[0].absent, decoding)))
    return scores


def _on_topic(absent: Candidates, decoding: Decoding) -> Iterable[Stems]:
    """The absent candidates that lie near enough to the window's vector."""
    if "cosine" not in absent.names:  # The model has no towers.
        return absent.stems
    cosines = absent.named("cosine") / 2  # Rankers read it doubled.
    if "root_overlap" in absent.names:
        cosines += _SHARED_WORDS_BONUS * absent.named("root_overlap")
    return compress(absent.stems, (cosines >= decoding.least_cosine).tolist())


def _merged(scored: Sequence[dict[Stems, float]], sizes: Sequence[int]) -> dict[Stems, float]:
    weights = [max(sizes[0], sum(sizes[1:])), *sizes[1:]]
    best: dict[Stems, float] = defaultdict(float)
    mean: dict[Stems, float] = defaultdict(float)
    for scores, weight in zip(scored, weights, strict=True):
        for stems, score in scores.items():
            best[stems] = max(best[stems], score)
            mean[stems] += score * weight / sum(weights)
    return {stems: math.sqrt(best[stems] * mean[stems]) for stems in best}


def _score_window(proposal: Proposal, decoding: Decoding) -> dict[Stems, float]:
    scores: dict[Stems, float] = {}
    for candidates, ranker in (
        (proposal.present, decoding.present),
        (proposal.absent, decoding.absent),
    ):
        if candidates.stems:
            scores.update(zip(candidates.stems, ranker.scores(candidates).tolist(), strict=True))
    return scores
