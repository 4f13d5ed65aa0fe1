"""From the proposals of a record's windows to one score for each phrase."""

import math
from collections import defaultdict
from collections.abc import Sequence

from model.decoding.proposer import Proposal
from model.decoding.settings import Decoding
from model.text.tokens import Stems


def score_record(
    proposals: Sequence[Proposal], sizes: Sequence[int], decoding: Decoding
) -> dict[Stems, float]:
    """The score of each phrase that any window proposes.

    Over several windows it is the geometric mean of a phrase's best score and its average one: it
    must stand out somewhere, and gains by coming back. The first window, with the title and the
    abstract, counts at least as much as all the others.
    """
    scored = [_score_window(proposal, decoding) for proposal in proposals]
    if len(scored) == 1:
        return scored[0]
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
