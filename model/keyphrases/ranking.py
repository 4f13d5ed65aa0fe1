"""From the proposals of a record's windows to one score for each phrase."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress

import numpy as np

from model.decoding.candidates import Candidates
from model.decoding.proposer import Proposal
from model.decoding.settings import Decoding
from model.text.tokens import Stems

# An absent phrase may lie further from the topic if its words are in the text, and if it scores
# well. The weights were fitted to model-labelled judgements of validation records' phrases.
_SHARED_WORDS_BONUS = 0.065
_SCORE_BONUS = 0.13  # For each factor of e above the usual score.
_USUAL_SCORE = 0.07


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
    on_topic = _on_topic(proposals[0].absent, scored[0], decoding.least_cosine)
    scores.off_topic = frozenset(absent.difference(on_topic))
    return scores


def _on_topic(absent: Candidates, scores: dict[Stems, float], least: float) -> Iterable[Stems]:
    """The absent candidates that lie near enough to the window's vector and its best phrases."""
    if "present_cosine" not in absent.names:  # The model has no towers, or no span head.
        return absent.stems
    # Rankers read both cosines doubled.
    nearness = (absent.named("cosine") + 2 * absent.named("present_cosine")) / 6
    nearness += _SHARED_WORDS_BONUS * absent.named("root_overlap")
    ratios = np.array([scores[stems] for stems in absent.stems]) / _USUAL_SCORE
    nearness += _SCORE_BONUS * np.log(ratios + 1e-9)
    return compress(absent.stems, (nearness >= least).tolist())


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
