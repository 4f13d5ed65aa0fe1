"""Fits the rankers, and the cuts, to validation records."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from model.decoding.candidates import Candidates, Stems
from model.decoding.proposer import Proposal, Proposer
from model.decoding.settings import Decoding, Ranker
from model.text.source import read_source
from model.text.tokens import PhraseFinder, phrase_stems
from model.training.batches import Draw
from model.training.config import Config
from model.training.corpus import Example

MOST_RECORDS = 4000
HIDDEN_UNITS = 16
_TITLE_ONLY_EVERY = 3
_PULL = 8.0  # In nats, towards the starting ranker: it counts for much only against few records.
_CUTS = np.arange(0.04, 0.6, 0.005)
# Better no absent phrase than a wrong one: for them precision counts double.
_PRESENT_BETA, _ABSENT_BETA = 1.0, 0.5
_TOLERANCE = 0.985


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
        "present": fit_ranker(present, start.present, _PRESENT_BETA, learned=learned),
        "absent": fit_ranker(absent, start.absent, _ABSENT_BETA, learned=learned),
    }
    return start.model_copy(update=rankers)


def trials(
    proposer: Proposer, examples: Sequence[Example], config: Config
) -> tuple[list[Trial], list[Trial]]:
    examples = examples[:: -(-len(examples) // MOST_RECORDS)]
    titles = examples[::_TITLE_ONLY_EVERY] if config.title_only_share else []
    draws = [*map(Draw, examples), *(Draw(example, title_only=True) for example in titles)]
    windows = [example.tokens(config.window_tokens, title_only=alone) for example, alone in draws]
    sources = [read_source(tokens, proposer.vocabulary) for tokens in windows]
    proposals: list[Proposal] = proposer.propose(sources, proposer.decoding.beam_width)
    present, absent = [], []
    for draw, tokens, proposal in zip(draws, windows, proposals, strict=True):
        finder, gold = PhraseFinder(tokens), set(map(phrase_stems, draw.example.labels))
        missing = {stems for stems in gold if finder.first(stems) is None}
        present.append(Trial(proposal.present, gold - missing))
        absent.append(Trial(proposal.absent, missing))
    return present, absent


def fit_ranker(trials: Sequence[Trial], start: Ranker, beta: float, *, learned: bool) -> Ranker:
    """Unless `learned`, only the first piece of evidence is used, and so the order is kept."""
    trials = [trial for trial in trials if trial.candidates.stems]
    if not trials:
        return start
    evidence = torch.from_numpy(np.concatenate([t.candidates.evidence for t in trials])).double()
    correct = torch.from_numpy(np.concatenate([trial.correct for trial in trials])).double()
    ranker = _regression(evidence if learned else evidence[:, :1], correct, start)
    return ranker.model_copy(update={"cut": _best_cut(trials, ranker, beta, start.cut)})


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
        loss = loss + _PULL / 2 * strayed / len(correct)
        torch.autograd.backward(loss)
        return loss

    optimiser.step(closure)  # type: ignore[no-untyped-call]
    bias, linear, hidden, output = (p.detach().round(decimals=5) for p in parameters)
    return Ranker(
        bias=bias.item(), linear=linear.tolist(), hidden=hidden.tolist(), output=output.tolist()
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


def _best_cut(trials: Sequence[Trial], ranker: Ranker, beta: float, fallback: float) -> float:
    """The lowest cut whose F score is within a whisker of the best. The curve is flat there, and
    indexers list more phrases than the authors of the validation records did."""
    precision, recall = np.zeros((2, len(_CUTS)))
    for trial in trials:
        kept = ranker.scores(trial.candidates.evidence) >= _CUTS[:, None]
        hits = (kept & trial.correct).sum(1)
        precision += hits / kept.sum(1).clip(min=1)
        recall += hits / max(1, len(trial.gold))
    quality = precision * recall / (beta**2 * precision + recall + 1e-9)
    if not quality.any():
        return fallback
    return round(float(_CUTS[np.argmax(quality >= _TOLERANCE * quality.max())]), 3)
