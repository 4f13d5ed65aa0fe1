"""The evidence on candidates that are not in the text."""

import math
from functools import cache

import numpy as np

from model.arrays import Flags, Floats, Ints, group
from model.decoding.candidates import Candidates, Evidence, Phrases
from model.inputs.features import usage_features
from model.inputs.source import Sources
from model.text.phrases import tuples_of
from model.text.tokens import PhraseFinder
from model.text.words import NUMBER, Kind
from model.vocabulary.lexicon import Lexicon

FEWEST_WORDS = 2  # With fewer, a text is unlike any in training, and its absent phrases are noise.


def absent_phrases(sources: Sources, proposed: Phrases) -> tuple[Phrases, Floats]:
    """The `proposed` phrases that the text lacks, each once, and the share of its words that the
    text has."""
    phrases = proposed[_has_words(sources)[proposed.owners]]
    once = group(phrases.hashes, phrases.owners).firsts
    phrases = phrases[once[phrases.owners[once].argsort(kind="stable")]]
    is_in_text = sources.stems.find_words(phrases.table, phrases.owners) >= 0
    overlap = is_in_text.sum(1) / (phrases.table != 0).sum(1)
    absent = ~_in_the_text(sources, phrases, doubtful=overlap == 1)
    return phrases[absent], overlap[absent]


def absent_candidates(
    sources: Sources, phrases: Phrases, overlap: Floats, evidence: Evidence, lexicon: Lexicon
) -> Candidates:
    """The batch's candidates, with the sources' `evidence` and what only absent ones have."""
    lengths = (phrases.table != 0).sum(1)
    evidence.pop("span_logit", None)
    logits = 2 * evidence["decoder_logit"]
    if "bank_logit" in evidence:
        logits = np.logaddexp(logits, evidence["bank_logit"]) - math.log(2)
    evidence = {
        "logit": logits,
        **evidence,
        **usage_features(lexicon.counts_of(phrases.hashes)),
        "overlap": overlap,
        "all_words_held": overlap == 1,
        "one_word": lengths == 1,
        "over_two_words": lengths > 2,
        "log_window_length": np.log(sources.layout.lengths)[phrases.owners] / 4,
    }
    return Candidates.of(phrases, evidence)


def repeats_a_word(table: Ints) -> Flags:
    """Whether each phrase repeats a word, as those that a decoder invents often do."""
    ordered = np.sort(table)
    return np.asarray(((ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] != 0)).any(1))


def _has_words(sources: Sources) -> Flags:
    is_word = (sources.tokens.kinds == int(Kind.WORD)) & (sources.tokens.words != NUMBER)
    return np.bincount(sources.layout.rows, is_word) >= FEWEST_WORDS


def _in_the_text(sources: Sources, phrases: Phrases, doubtful: Flags) -> Flags:
    """A phrase that is no span may still be there, if it opens or closes on a stop word."""
    finder = cache(lambda window: PhraseFinder(sources.windows[window]))
    pairs = zip(phrases.owners[doubtful].tolist(), tuples_of(phrases.table[doubtful]), strict=True)
    found = np.zeros_like(doubtful)
    found[doubtful] = [finder(owner).first(stems) is not None for owner, stems in pairs]
    return found
