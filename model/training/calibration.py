"""Fits the rankers, and the cuts, to validation records."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from model.decoding.candidates import Candidates
from model.decoding.proposer import Proposer
from model.decoding.settings import Decoding, Ranker
from model.text.tokens import PhraseFinder, Stems
from model.training.config import Config
from model.training.data.batches import Sample
from model.training.data.datasets import Example

MOST_RECORDS = 4000
HIDDEN_UNITS = 16
_TITLE_ONLY_EVERY = 3
# In nats, towards the starting ranker. One that was fitted before is worth many new records.
_PULL, _PULL_IF_FITTED = 8.0, 3000.0
_EARLIER_RECORDS = 300
_CUTS = np.arange(0.04, 0.6, 0.005)
_ABSENT_BETA = 1 / 3  # Better no absent phrase than a wrong one: precision counts thrice.
_TOLERANCE = 0.985

# From each record's hits and phrases returned, [records, cuts], and gold phrases, [records, 1].
Quality = Callable[[NDArray[Any], NDArray[Any], NDArray[Any]], NDArray[Any]]


class Trial(NamedTuple):
    """One record's candidates of one kind, and the author's phrases of that kind."""

    candidates: Candidates
    gold: set[Stems]

    @property
    def correct(self) -> NDArray[np.bool_]:
        return np.array([stems in self.gold for stems in self.candidates.stems], np.bool_)


def calibrate(proposer: Proposer, examples: Sequence[Example], config: Config) -> Decoding:
    """Starts from the proposer's own rankers, so that fine-tuning keeps what few records lack."""
    present, absent = trials(proposer, examples, config)
    start, learned = proposer.decoding, config.learned_ranking
    rankers = {
        "present": fit_ranker(present, start.present, _f1_at_m, learned=learned),
        "absent": fit_ranker(absent, start.absent, _cautious_f, learned=learned),
    }
    return start.model_copy(update=rankers)


def trials(
    proposer: Proposer, examples: Sequence[Example], config: Config
) -> tuple[list[Trial], list[Trial]]:
    examples = examples[:: math.ceil(len(examples) / MOST_RECORDS)]
    titles = examples[::_TITLE_ONLY_EVERY] if config.title_only_share else []
    samples = [*map(Sample, examples), *(Sample(example, title_only=True) for example in titles)]
    windows = [sample.tokens(config.window_tokens) for sample in samples]
    proposals = proposer.propose(windows, proposer.decoding.beam_width)
    present, absent = [], []
    for sample, tokens, proposal in zip(samples, windows, proposals, strict=True):
        finder, gold = (
            PhraseFinder(tokens),
            set(map(sample.example.tokeniser.phrase_stems, sample.example.labels)),
        )
        missing = {stems for stems in gold if finder.first(stems) is None}
        present.append(Trial(proposal.present, gold - missing))
        absent.append(Trial(proposal.absent, missing))
    return present, absent


def fit_ranker(
    trials: Sequence[Trial], start: Ranker, quality: Quality, *, learned: bool
) -> Ranker:
    """Unless `learned`, only the first piece of evidence is used, and so the order is kept."""
    trials = [trial for trial in trials if trial.candidates.stems]
    if not trials:
        return start
    if not (learned and start.output):  # A ranker that was fitted before keeps its inputs.
        names = trials[0].candidates.names
        start = Ranker(evidence=names if learned else names[:1], cut=start.cut)
    inputs = [start.inputs(trial.candidates) for trial in trials]
    evidence = torch.from_numpy(np.concatenate(inputs)).double()
    correct = torch.from_numpy(np.concatenate([trial.correct for trial in trials])).double()
    ranker = _regression(evidence, correct, start)
    cut = _best_cut(trials, ranker, quality) or start.cut
    if start.output:  # It was fitted before, on records that still count.
        cut = (len(trials) * cut + _EARLIER_RECORDS * start.cut) / (len(trials) + _EARLIER_RECORDS)
    return ranker.model_copy(update={"cut": round(cut, 3)})


def _regression(evidence: Tensor, correct: Tensor, start: Ranker) -> Ranker:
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
        loss = loss + (_PULL_IF_FITTED if start.output else _PULL) / 2 * strayed / len(correct)
        torch.autograd.backward(loss)
        return loss

    optimiser.step(closure)  # type: ignore[no-untyped-call]
    bias, linear, hidden, output = (p.detach().round(decimals=5) for p in parameters)
    return Ranker(
        evidence=start.evidence,
        bias=bias.item(),
        linear=linear.tolist(),
        hidden=hidden.tolist(),
        output=output.tolist(),
    )


def _parameters(ranker: Ranker, features: int) -> list[Tensor]:
    if len(ranker.linear) == features and ranker.output:
        given = (ranker.bias, ranker.linear, ranker.hidden, ranker.output)
        return [torch.tensor(part, dtype=torch.float64) for part in given]
    units = HIDDEN_UNITS if features > 1 else 0
    shapes = [(), (features,), (units, features + 1), (units,)]
    parameters = [torch.zeros(shape, dtype=torch.float64) for shape in shapes]
    parameters[1][0] = 1
    return parameters


def _best_cut(trials: Sequence[Trial], ranker: Ranker, quality: Quality) -> float | None:
    """The lowest cut within a whisker of the best. The curve is flat there, and indexers list
    more phrases than the authors of the validation records did."""
    kept = [ranker.scores(trial.candidates) >= _CUTS[:, None] for trial in trials]
    hits = np.array([(k & trial.correct).sum(1) for k, trial in zip(kept, trials, strict=True)])
    gold = np.array([[len(trial.gold)] for trial in trials])
    curve = quality(hits, np.array([k.sum(1) for k in kept]), gold)
    if not curve.any():
        return None
    return float(_CUTS[np.argmax(curve >= _TOLERANCE * curve.max())])


def _f1_at_m(hits: NDArray[Any], returned: NDArray[Any], gold: NDArray[Any]) -> NDArray[Any]:
    precision, recall = (hits / returned.clip(min=1)).mean(0), (hits / gold.clip(min=1)).mean(0)
    return np.asarray(precision * recall / (precision + recall + 1e-9))


def _cautious_f(hits: NDArray[Any], returned: NDArray[Any], gold: NDArray[Any]) -> NDArray[Any]:
    """Pooled over the records, so that returning nothing for one costs no precision."""
    return np.asarray(hits.sum(0) / (returned.sum(0) + _ABSENT_BETA**2 * gold.sum() + 1e-9))
