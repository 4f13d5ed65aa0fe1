"""How far scores are from the probabilities that they claim to be."""

from collections.abc import Sequence

import numpy as np

from model.evaluation.matching import Verdict

BINS = 10


def expected_calibration_error(verdicts: Sequence[Verdict]) -> float | None:
    """The gap between mean score and share of correct phrases, averaged over equal-width bins.

    None unless there are phrases and all of them have a score.
    """
    if not verdicts or any(verdict.score is None for verdict in verdicts):
        return None
    correct, scores = np.array(verdicts, dtype=np.float64).T
    bins = np.minimum(scores * BINS, BINS - 1).astype(int)
    gaps = np.bincount(bins, weights=scores - correct)
    return float(np.abs(gaps).sum() / len(verdicts))
