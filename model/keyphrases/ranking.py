"""From the proposals of a record's windows to one score for each phrase."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from model.decoding.proposals import Proposal
from model.text.tokens import Stems


class PhraseScores(dict[Stems, float]):
    """The score of each of a record's candidates."""

    present: frozenset[Stems] = frozenset()  # Those that some window was found to hold.
    on_topic: frozenset[Stems] = frozenset()  # Likely absent ones that the text bears out.


def score_record(proposals: Sequence[Proposal], sizes: Sequence[int]) -> PhraseScores:
    """The score of each phrase that any window proposes.

    Over several windows it is the geometric mean of a phrase's best score and its average one: it
    must stand out somewhere, and gains by coming back. The first window, with the title and the
    abstract, counts at least as much as all the others.
    """
    scored = [proposal.scores for proposal in proposals]
    scores = PhraseScores(scored[0] if len(scored) == 1 else _merged(scored, sizes))
    scores.present = frozenset(chain.from_iterable(one.present.stems for one in proposals))
    scores.on_topic = proposals[0].on_topic  # The first window says what the topic is.
    return scores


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
