"""The evidence on candidates that are in the text."""

from collections.abc import Sequence

import numpy as np

from model.arrays import Floats, Ints, Ragged
from model.decoding.candidates import (
    Candidates,
    CandidateSource,
    Evidence,
    Phrases,
    by_window,
    gathered,
)
from model.inputs.features import PHRASE_FEATURE_NAMES
from model.inputs.source import Sources
from model.text.phrases import runs_of


def present_candidates(
    sources: Sources, rows: Ints, opinions: Sequence[CandidateSource]
) -> list[Candidates]:
    """Each window's candidates, from the proposed `rows` of the spans' phrases."""
    spans, windows = sources.spans, len(sources.windows)
    firsts = np.unique(spans.phrases.firsts[rows])  # In the spans' order, so window by window.
    rows, owners = spans.phrases.of[firsts], spans.layout.rows[firsts]
    lasts, lengths = spans.lasts[firsts], spans.lengths[firsts]
    phrases = Phrases(owners, runs_of(sources.tokens.stems, lasts, lengths), spans.hashes[rows])
    evidence = gathered(opinions, phrases)
    logits = evidence.pop("span_logit", 2 * evidence["decoder_logit"]).astype(np.float32)

    layout = Ragged.of(owners, windows)
    chances = layout.padded(1 / (1 + np.exp(-logits)))
    rivalry = _rivalry(_shared_words(sources, layout, lasts, lengths), chances)
    evidence = {
        "logit": logits,
        **evidence,
        **{name: layout.flat(values) for name, values in rivalry.items()},
        "top_five_mass": np.sort(chances)[:, -5:].sum(1)[owners],
        "log_window_length": np.log(sources.layout.lengths)[owners] / 4,
        **dict(zip(PHRASE_FEATURE_NAMES, sources.phrase_features[rows].T, strict=True)),
    }
    return by_window(phrases, evidence, windows)


def _shared_words(sources: Sources, layout: Ragged, lasts: Ints, lengths: Ints) -> Floats:
    """[windows, candidates, candidates]: how many distinct words each two have in common."""
    words = runs_of(sources.layout.flat(sources.batch.firsts) + 1, lasts, lengths)
    holds = np.zeros((*layout.shape, sources.layout.shape[1] + 1), np.float32)
    holds[layout.rows[:, None], layout.columns[:, None], words] = words > 0
    return holds @ holds.mT


def _rivalry(shared: Floats, chances: Floats) -> Evidence:
    """[windows, candidates]: for each candidate, the chance of the best other one that holds all
    its words, whose words it holds, and that shares any; and how far the better ones are ahead."""
    # The rivals lie along axis 1, which NumPy reduces far faster than the last.
    sizes, own, rivals = shared.diagonal(0, 1, 2), chances[:, None], chances[..., None]
    others = rivals * ~np.eye(chances.shape[1], dtype=np.bool_)
    return {
        "best_containing": ((shared == sizes[:, None]) * others).max(1),
        "best_contained": ((shared == sizes[..., None]) * others).max(1),
        "best_overlapping": ((shared > 0) * others).max(1),
        "mass_ahead": np.maximum(rivals - own, 0).sum(1) / 2,
    }
