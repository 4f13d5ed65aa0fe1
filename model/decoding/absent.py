"""Candidates that are not in the text: what the decoder and the subject head suggest."""

import math
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from model.arrays import Flags, Floats, Ints, Ragged
from model.decoding.candidates import Candidates, by_window, logit_of
from model.decoding.suggestions import UNSEEN_SUBJECT, Suggestions
from model.inputs.source import Sources
from model.text.phrases import table_of, tuples_of
from model.text.tokens import PhraseFinder
from model.text.words import NUMBER, Kind
from model.vocabulary.lexicon import Lexicon

FEWEST_WORDS = 2  # With fewer, a text is unlike any in training, and its subjects are noise.


def absent_candidates(
    sources: Sources,
    suggested: Suggestions,
    subject_logits: Floats | None,
    lexicon: Lexicon,
    *,
    known_only: bool,
) -> list[Candidates]:
    suggested = _plausible(sources, suggested, lexicon, known_only=known_only)
    is_word = suggested.table != 0
    is_held = is_word & (sources.stems.find(suggested.table, suggested.owners[:, None]) >= 0)
    lengths = is_word.sum(1)
    overlap = is_held.sum(1) / lengths
    absent = ~_in_the_text(sources, suggested, doubtful=overlap == 1)
    owners, hashes, table, mass, subject = suggested.chosen(absent)
    lengths, overlap, logits = lengths[absent], overlap[absent], logit_of(mass)
    columns: list[ArrayLike] = [
        logits if subject_logits is None else np.logaddexp(logits, subject) - math.log(2),
        logits / 2,
        mass > 0,
        (subject - UNSEEN_SUBJECT) / 4,
        subject > UNSEEN_SUBJECT,
        *np.log1p(lexicon.counts_of(hashes).T) / 4,
        overlap,
        overlap == 1,
        lengths == 1,
        lengths > 2,
        0 if subject_logits is None else subject_logits[owners, 0] / 4,
        np.log(sources.layout.lengths)[owners] / 4,
    ]
    return by_window(Ragged.of(owners, len(sources.windows)), table, columns)


def _plausible(
    sources: Sources, suggested: Suggestions, lexicon: Lexicon, *, known_only: bool
) -> Suggestions:
    """Window by window, and with the stems of the subjects filled in."""
    is_span = sources.spans.phrases.find(suggested.hashes, suggested.owners) >= 0
    rows = (_has_words(sources)[suggested.owners] & ~is_span).nonzero()[0]
    suggested = suggested.chosen(rows[suggested.owners[rows].argsort(kind="stable")])
    spelt = table_of(lexicon.spellings_of(suggested.hashes))
    is_known, is_written = spelt[:, -1] != 0, suggested.table[:, -1] != 0
    suggested = suggested._replace(table=np.where(is_written[:, None], suggested.table, spelt))
    if known_only:
        return suggested.chosen(is_known)
    return suggested.chosen(is_known | (is_written & ~_stutters(suggested.table)))


def _has_words(sources: Sources) -> Flags:
    is_word = (sources.tokens.kinds == int(Kind.WORD)) & (sources.tokens.words != NUMBER)
    return np.bincount(sources.layout.rows, is_word) >= FEWEST_WORDS


def _stutters(table: Ints) -> Flags:
    ordered = np.sort(table)
    return np.asarray(((ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] != 0)).any(1))


def _in_the_text(sources: Sources, suggested: Suggestions, doubtful: Flags) -> Flags:
    """A phrase that is no span may still be there, if it opens or closes on a stop word."""
    finder = cache(lambda window: PhraseFinder(sources.windows[window]))
    owners, phrases = suggested.owners[doubtful].tolist(), tuples_of(suggested.table[doubtful])
    found = np.zeros_like(doubtful)
    found[doubtful] = [finder(o).first(p) is not None for o, p in zip(owners, phrases, strict=True)]
    return found
