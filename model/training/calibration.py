"""Tries a model on validation records, to fit its rankers and their cuts."""

import math
from collections.abc import Sequence

import numpy as np

from model.decoding.candidates import Candidates
from model.decoding.proposer import Proposer
from model.decoding.settings import Decoding
from model.text.tokens import PhraseFinder, Stems
from model.training.config import Config
from model.training.data.batches import Sample
from model.training.data.datasets import Example
from model.training.rankers import Trial, fit_ranker

MOST_RECORDS = 4000
_TITLE_ONLY_EVERY = 3


def calibrate(proposer: Proposer, examples: Sequence[Example], config: Config) -> Decoding:
    """Fits both rankers. They start from the proposer's, so that few records lose nothing."""
    present, absent = trials(proposer, examples, config)
    start, learned = proposer.decoding, config.learned_ranking
    # A model that holds absent phrases to the record's topic needs no caution in their cut.
    cautious = start.least_cosine == -1
    rankers = {
        "present": fit_ranker(
            present, start.present, learned=learned, cautious=False, relative=learned
        ),
        "absent": fit_ranker(absent, start.absent, learned=learned, cautious=cautious),
    }
    return start.model_copy(update=rankers)


def trials(
    proposer: Proposer, examples: Sequence[Example], config: Config
) -> tuple[list[Trial], list[Trial]]:
    """The present and the absent candidates of each record, marked against its labels."""
    examples = examples[:: math.ceil(len(examples) / MOST_RECORDS)]
    titles = examples[::_TITLE_ONLY_EVERY] if config.title_only_share else []
    samples = [
        *map(Sample, examples),
        *(Sample(one, title_only=True) for one in titles if one.title),
    ]
    windows = [sample.tokens(config.window_tokens) for sample in samples]
    proposals = proposer.propose(windows, proposer.decoding.beam_width)
    present, absent = [], []
    for sample, tokens, proposal in zip(samples, windows, proposals, strict=True):
        finder = PhraseFinder(tokens)
        gold = set(map(proposer.vocabulary.tokeniser.phrase_stems, sample.example.labels))
        missing = {stems for stems in gold if finder.first(stems) is None}
        present.append(_marked(proposal.present, gold - missing))
        absent.append(_marked(proposal.absent, missing))
    return present, absent


def _marked(candidates: Candidates, gold: set[Stems]) -> Trial:
    correct = np.array([stems in gold for stems in candidates.stems], np.bool_)
    return Trial(candidates, correct, len(gold))
