"""Fits a ranker and its cut to candidates that are marked right or wrong."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from model.arrays import Flags, Floats
from model.decoding.candidates import Candidates
from model.decoding.settings import Ranker

HIDDEN_UNITS = 16
# In nats, towards the starting ranker. One that was fitted before is worth many new records.
_PULL, _PULL_IF_FITTED = 8.0, 3000.0
_EARLIER_RECORDS = 3000
_CUTS = np.arange(0.02, 0.6, 0.0025)
_TOLERANCE = 0.985


class Trial(NamedTuple):
    """One record's candidates of one kind, marked against its labels of that kind."""

    candidates: Candidates
    correct: Flags  # [candidates]
    labels: int


def fit_ranker(
    trials: Sequence[Trial], start: Ranker, *, learned: bool, cautious: bool, relative: bool = False
) -> Ranker:
    """Unless `learned`, only the candidates' logit is used, and so their order is kept.

    F1@M is nearly at its best over a range of cuts. The lowest is taken, since indexers list more
    phrases than authors do; or, if `cautious`, the middle one. A `relative` cut follows each
    record's best scores.
    """
    trials = [trial for trial in trials if trial.candidates.stems]
    if not trials:
        return start
    if not (learned and start.output):  # A ranker that was fitted before keeps its inputs.
        names = _varying(trials) if learned else ("logit",)
        start = Ranker(evidence=names, cut=start.cut, relative_cut=relative)
    inputs = np.concatenate([start.inputs(trial.candidates) for trial in trials])
    correct = np.concatenate([trial.correct for trial in trials])
    ranker = regression(inputs, correct, start, _PULL_IF_FITTED if start.output else _PULL)
    good_cuts = _good_cuts(trials, ranker).tolist() or [start.cut]
    cut = good_cuts[len(good_cuts) // 2 if cautious else 0]
    if start.output:  # It was fitted before, on records that still count.
        cut = (len(trials) * cut + _EARLIER_RECORDS * start.cut) / (len(trials) + _EARLIER_RECORDS)
    return ranker.model_copy(update={"cut": round(cut, 3)})


def _varying(trials: Sequence[Trial]) -> tuple[str, ...]:
    """The logit, and the names of all other evidence that tells candidates apart."""
    names = trials[0].candidates.names
    ranges = np.ptp(np.concatenate([trial.candidates.evidence for trial in trials]), axis=0)
    return tuple(n for n, spread in zip(names, ranges, strict=True) if spread or n == "logit")


def regression(inputs: Floats, is_correct: Flags, start: Ranker, pull: float) -> Ranker:
    """Fits a ranker's weights to [examples, evidence], pulled towards those of `start`."""
    evidence, correct = torch.tensor(inputs), torch.tensor(is_correct).float()
    anchors = _parameters(start, evidence.shape[1])
    noise = torch.randn(anchors[2].shape, generator=torch.Generator().manual_seed(0))
    bias, linear, hidden, output = parameters = [anchor.clone() for anchor in anchors]
    if not start.output:  # Units that start alike would stay alike.
        hidden += 0.1 * noise
    optimiser = torch.optim.LBFGS(
        [p.requires_grad_() for p in parameters], max_iter=200, line_search_fn="strong_wolfe"
    )

    def closure() -> Tensor:
        optimiser.zero_grad()
        logits = evidence @ linear + (evidence @ hidden[:, :-1].T + hidden[:, -1]).relu() @ output
        loss = torch.nn.functional.binary_cross_entropy_with_logits(logits + bias, correct)
        strayed = sum((p - a).square().sum() for p, a in zip(parameters, anchors, strict=True))
        loss = loss + pull / 2 * strayed / len(correct)
        torch.autograd.backward(loss)
        return loss

    optimiser.step(closure)  # type: ignore[no-untyped-call]
    bias, linear, hidden, output = (p.detach().double().round(decimals=5) for p in parameters)
    return Ranker(
        evidence=start.evidence,
        relative_cut=start.relative_cut,
        bias=bias.item(),
        linear=linear.tolist(),
        hidden=hidden.tolist(),
        output=output.tolist(),
    )


def _parameters(ranker: Ranker, features: int) -> list[Tensor]:
    if len(ranker.linear) == features and ranker.output:
        given = (ranker.bias, ranker.linear, ranker.hidden, ranker.output)
        return [torch.tensor(part, dtype=torch.float32) for part in given]
    units = HIDDEN_UNITS if features > 1 else 0
    shapes = [(), (features,), (units, features + 1), (units,)]
    parameters = [torch.zeros(shape, dtype=torch.float32) for shape in shapes]
    parameters[1][0] = 1
    return parameters


def _good_cuts(trials: Sequence[Trial], ranker: Ranker) -> NDArray[np.float64]:
    """The cuts whose F1@M is nearly the best; none if no candidate is right."""
    precision, recall = np.zeros((2, len(_CUTS)))
    for candidates, correct, labels in trials:
        scores = ranker.scores(candidates)
        kept = scores >= ranker.cut_scale(scores) * _CUTS[:, None]  # [cuts, candidates]
        hits = (kept & correct).sum(1)
        precision += hits / kept.sum(1).clip(min=1)
        recall += hits / max(labels, 1)
    f1 = precision * recall / (precision + recall + 1e-9)
    return np.extract((f1 > 0) & (f1 >= _TOLERANCE * f1.max()), _CUTS)
