"""The evidence on candidates that are in the text."""

import numpy as np

from model.arrays import Floats, Ints, Ragged
from model.decoding.candidates import Candidates, Evidence, Phrases
from model.inputs.features import PHRASE_FEATURE_NAMES
from model.inputs.source import Sources
from model.text.phrases import runs_of


def present_phrases(sources: Sources, rows: Ints) -> tuple[Phrases, Ints]:
    """The proposed `rows` of the spans' phrases, each once, with the first span of each."""
    spans = sources.spans
    firsts = np.unique(spans.phrases.firsts[rows])  # In the spans' order, so window by window.
    table = runs_of(sources.tokens.stems, spans.lasts[firsts], spans.lengths[firsts])
    return Phrases(spans.layout.rows[firsts], table, spans.hashes[spans.phrases.of[firsts]]), firsts


def present_candidates(
    sources: Sources, phrases: Phrases, firsts: Ints, evidence: Evidence
) -> Candidates:
    """The batch's candidates, with the sources' `evidence` and what only present ones have."""
    spans, windows, owners = sources.spans, len(sources.windows), phrases.owners
    rows, lasts, lengths = spans.phrases.of[firsts], spans.lasts[firsts], spans.lengths[firsts]
    logits = evidence.pop("span_logit", 2 * evidence["decoder_logit"]).astype(np.float32)

    layout = Ragged.of(owners, windows)
    probabilities = layout.padded(1 / (1 + np.exp(-logits)))
    competition = _competition(_shared_words(sources, layout, lasts, lengths), probabilities)
    evidence = {
        "logit": logits,
        **evidence,
        **{name: layout.flat(values) for name, values in competition.items()},
        "top_five_mass": np.sort(probabilities)[:, -5:].sum(1)[owners],
        "log_window_length": np.log(sources.layout.lengths)[owners] / 4,
        **dict(zip(PHRASE_FEATURE_NAMES, sources.phrase_features[rows].T, strict=True)),
    }
    return Candidates.of(phrases, evidence)


def _shared_words(sources: Sources, layout: Ragged, lasts: Ints, lengths: Ints) -> Floats:
    """[windows, candidates, candidates]: how many distinct words each two have in common."""
    words = runs_of(sources.layout.flat(sources.batch.firsts) + 1, lasts, lengths)
    holds = np.zeros((*layout.shape, sources.layout.shape[1] + 1), np.float32)
    holds[layout.rows[:, None], layout.columns[:, None], words] = words > 0
    return holds @ holds.mT


def _competition(shared: Floats, probabilities: Floats) -> Evidence:
    """Compares each candidate with the others of its window. Each value is [windows, candidates].

    The first three are the probability of the best rival that contains all its words, that it
    contains, and that shares any word. The last sums the leads of the likelier rivals.
    """
    # The rivals lie along axis 1, which NumPy reduces far faster than the last.
    own, rivals = probabilities[:, None], probabilities[..., None]
    sizes = shared.diagonal(axis1=1, axis2=2)  # The number of each candidate's distinct words.
    others = rivals * ~np.eye(probabilities.shape[1], dtype=np.bool_)
    return {
        "best_containing": ((shared == sizes[:, None]) * others).max(1),
        "best_contained": ((shared == sizes[..., None]) * others).max(1),
        "best_overlapping": ((shared > 0) * others).max(1),
        "mass_ahead": np.maximum(rivals - own, 0).sum(1) / 2,
    }
