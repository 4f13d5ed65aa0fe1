"""From the proposals of a record's windows to one score for each phrase."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from model.decoding.candidates import Candidates
from model.decoding.proposer import Proposal
from model.decoding.settings import Decoding
from model.text.tokens import Stems

SCORE_DECIMALS = 4

# An absent phrase's nearness to a record, as a weighted sum of evidence. The weights come from a
# logistic regression on model-labelled judgements of validation records' phrases.
_NEARNESS_WEIGHTS = {
    "leading_span_cosine": 0.48,
    "any_span_cosine": 0.31,
    "missing_word_cosine": 0.21,
    "bank_share": 0.75,
    "title_overlap": 0.115,
    "absent_share": 0.09,
}
_SCORE_WEIGHT = 0.107  # For each factor of e above the usual score.
_USUAL_SCORE = 0.07
_NEARNESS_OFFSET = -0.29  # Brings the sum to the scale of a cosine, which `least_cosine` is on.


class PhraseScores(dict[Stems, float]):
    """The score of each of a record's candidates."""

    present: frozenset[Stems] = frozenset()  # Those that some window was found to hold.
    # Absent ones that reach their cut by being common rather than by lying near the topic.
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
    scores.present = frozenset(chain.from_iterable(one.present.stems for one in proposals))
    least = decoding.absent.cut - 10**-SCORE_DECIMALS  # Scores meet the cut after rounding.
    likely = [stems for one in proposals for stems in one.absent.stems if scores[stems] >= least]
    # The first window, with the title and the abstract, says what the topic is.
    scores.off_topic = frozenset(
        stems
        for stems in likely
        if _nearness(stems, proposals[0].absent, scored[0]) < decoding.least_cosine
    )
    return scores


def _nearness(stems: Stems, absent: Candidates, scores: dict[Stems, float]) -> float:
    """How well a window bears out an absent phrase."""
    if stems not in absent.stems:
        return -math.inf
    evidence = absent.evidence_on(stems)
    if "any_span_cosine" not in evidence:  # The model has no towers, or no span head.
        return math.inf
    nearness = sum(weight * evidence[name] for name, weight in _NEARNESS_WEIGHTS.items())
    bonus = _SCORE_WEIGHT * math.log(scores[stems] / _USUAL_SCORE + 1e-9)
    return nearness + bonus + _NEARNESS_OFFSET


def _merged(scored: Sequence[dict[Stems, float]], sizes: Sequence[int]) -> dict[Stems, float]:
    weights = [max(sizes[0], sum(sizes[1:])), *sizes[1:]]
    best: dict[Stems, float] = defaultdict(float)
    mean: dict[Stems, float] = defaultdict(float)
    for scores, weight in zip(scored, weights, strict=True):
        share = weight / sum(weights)
        for stems, score in scores.items():
            best[stems] = max(best[stems], score)
            mean[stems] += score * share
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
