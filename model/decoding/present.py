"""Candidates that are in the text: the spans that the decoder wrote, and the span head's best."""

import numpy as np
from numpy.typing import ArrayLike

from model.arrays import Floats, Ints, Ragged
from model.decoding.candidates import Candidates, by_window, logit_of
from model.decoding.search import Chances
from model.decoding.suggestions import UNSEEN_SUBJECT, Suggestions
from model.inputs.source import Sources
from model.inputs.spans import Spans
from model.text.phrases import runs_of

TOP_SPANS = 24


def present_candidates(
    sources: Sources, suggested: Suggestions, span_logits: Floats | None
) -> list[Candidates]:
    spans, phrases = sources.spans, sources.spans.phrases
    mass, subject = _on_phrases(spans, suggested)
    logits, firsts = logit_of(mass), phrases.firsts[mass > 0]
    if span_logits is not None:
        odds = phrases.totals(np.exp(spans.layout.flat(span_logits).clip(-20, 20)))
        logits, firsts = np.log(odds), np.append(firsts, _best_of_each_window(spans, odds))
    firsts = np.unique(firsts)  # In the order of the spans, and so window by window.
    rows, owners = phrases.of[firsts], spans.layout.rows[firsts]
    layout = Ragged.of(owners, len(sources.windows))
    lasts, lengths = spans.lasts[firsts], spans.lengths[firsts]
    mass, subject, logits = mass[rows], subject[rows], logits[rows].astype(np.float32)
    chances = layout.padded(1 / (1 + np.exp(-logits)))
    columns: list[ArrayLike] = [
        logits,
        logit_of(mass) / 2,
        mass,
        (subject - UNSEEN_SUBJECT) / 4,
        *map(layout.flat, _rivalry(_shared_words(sources, layout, lasts, lengths), chances)),
        np.sort(chances)[:, -5:].sum(1)[owners],
        np.log(sources.layout.lengths)[owners] / 4,
        *sources.phrase_features[rows].T,
    ]
    return by_window(layout, runs_of(sources.tokens.stems, lasts, lengths), columns)


def _on_phrases(spans: Spans, suggested: Suggestions) -> tuple[Floats, Floats]:
    """The decoder's mass and the subject head's logit for each of the spans' phrases."""
    rows = spans.phrases.find(suggested.hashes, suggested.owners)
    found = rows >= 0
    mass = np.zeros(len(spans.hashes), np.float32)
    subject = np.full_like(mass, UNSEEN_SUBJECT)
    mass[rows[found]], subject[rows[found]] = suggested.masses[found], suggested.logits[found]
    return mass, subject


def _best_of_each_window(spans: Spans, odds: Chances) -> Ints:
    """The first spans of the phrases with the greatest odds."""
    at_firsts = np.zeros(len(spans.starts), np.float32)
    at_firsts[spans.phrases.firsts] = odds
    padded = spans.layout.padded(at_firsts)
    columns = np.argsort(-padded, kind="stable")[:, :TOP_SPANS]
    best: Ints = spans.layout.starts[:, None] + columns
    return best[np.take_along_axis(padded, columns, 1) > 0]


def _shared_words(sources: Sources, layout: Ragged, lasts: Ints, lengths: Ints) -> Floats:
    """[windows, candidates, candidates]: how many distinct words each two have in common."""
    words = runs_of(sources.layout.flat(sources.batch.firsts) + 1, lasts, lengths)
    holds = np.zeros((*layout.shape, sources.layout.shape[1] + 1), np.float32)
    holds[layout.rows[:, None], layout.columns[:, None], words] = words > 0
    return holds @ holds.mT


def _rivalry(shared: Floats, chances: Floats) -> list[Floats]:
    """For each candidate, the chance of the best other one that holds all its words, of the best
    whose words it holds, and of the best that shares any; then the mass of those that beat it."""
    # The rivals lie along axis 1, which NumPy reduces far faster than the last.
    sizes, own, rivals = shared.diagonal(0, 1, 2), chances[:, None], chances[..., None]
    others = rivals * ~np.eye(chances.shape[1], dtype=np.bool_)
    relations = (shared == sizes[:, None], shared == sizes[..., None], shared > 0)
    ahead = np.maximum(rivals - own, 0).sum(1) / 2
    return [*((relation * others).max(1) for relation in relations), ahead]
