"""The phrases worth scoring in one window, each with the evidence for it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from model.text.features import Floats
from model.text.lexicon import Lexicon
from model.text.source import Source
from model.text.spans import LONGEST_PHRASE
from model.text.tokens import Ints, PhraseFinder, phrase_stems
from model.text.words import NUMBER, Kind, phrase_hash

Stems = tuple[int, ...]

TOP_SPANS = 24
FEWEST_WORDS = 2  # With fewer, a text is unlike any in training, and its subjects are noise.
UNSEEN_SUBJECT = -9.0  # The logit of a phrase that the subject head did not put forward.


@dataclass(frozen=True, slots=True)
class Opinions:
    """What the decoder and the two heads made of a window. A missing head has None."""

    decoded: Mapping[Stems, float]  # The probability of the sequences that hold each phrase.
    span_logits: Floats | None  # [spans]
    subjects: Mapping[int, float] | None  # Logits by phrase hash.


class Candidates(NamedTuple):
    """The columns of `evidence` are part of the stored formats: a ranker has a weight for each.
    The first is the best single estimate of the logit."""

    stems: list[Stems]
    evidence: Floats  # [candidates, features]


_NONE = Candidates([], np.empty((0, 0), np.float32))


def present_candidates(source: Source, opinions: Opinions) -> Candidates:
    spans = source.spans
    if not len(spans.hashes):
        return _NONE
    mass = _on_phrases(spans.hashes, {phrase_hash(s): p for s, p in opinions.decoded.items()}, 0.0)
    subject = _on_phrases(spans.hashes, opinions.subjects or {}, UNSEEN_SUBJECT)
    chosen, logits = mass > 0, _logit(mass)
    if opinions.span_logits is not None:
        odds = np.bincount(spans.phrases, np.exp(opinions.span_logits.clip(-20, 20)))
        logits = np.log(odds)
        chosen[np.argsort(-odds, kind="stable")[:TOP_SPANS]] = True
    rows = chosen.nonzero()[0]
    starts, lengths = spans.starts[spans.firsts[rows]], spans.lengths[spans.firsts[rows]]
    mass, logits, subject = mass[rows], logits[rows], subject[rows]
    chances = 1 / (1 + np.exp(-logits))
    columns: list[ArrayLike] = [
        logits,
        _logit(mass) / 2,
        mass,
        (subject - UNSEEN_SUBJECT) / 4,
        *_rivalry(source, starts, lengths, chances),
        chances[chances.argsort()[-5:]].sum(),
        math.log(len(source.tokens)) / 4,
        *source.phrase_features[rows].T,
    ]
    stems = source.tokens.stems.tolist()
    places = zip(starts.tolist(), lengths.tolist(), strict=True)
    return Candidates([tuple(stems[i : i + n]) for i, n in places], _table(columns, len(rows)))


def absent_candidates(
    source: Source, opinions: Opinions, lexicon: Lexicon, *, known_only: bool
) -> Candidates:
    is_word = (source.tokens.kinds == int(Kind.WORD)) & (source.tokens.words != NUMBER)
    if np.count_nonzero(is_word) < FEWEST_WORDS:
        return _NONE
    subjects = opinions.subjects or {}
    decoded = {phrase_hash(stems): stems for stems in opinions.decoded}
    hashes = np.fromiter({*decoded, *subjects}, np.int64)
    hashes.sort()
    finder, held = PhraseFinder(source.tokens), set(source.tokens.stems.tolist())
    phrases: dict[int, Stems] = {}
    for hashed, spelling in zip(hashes.tolist(), lexicon.spellings_of(hashes), strict=True):
        if spelling or not known_only:
            stems = decoded.get(hashed) or phrase_stems(spelling)
            stutters = not spelling and len(set(stems)) < len(stems)
            if not (stutters or (held.issuperset(stems) and finder.first(stems) is not None)):
                phrases[hashed] = stems
    mass = np.array([opinions.decoded.get(stems, 0.0) for stems in phrases.values()])
    subject = np.array([subjects.get(hashed, UNSEEN_SUBJECT) for hashed in phrases])
    usage = np.log1p(lexicon.counts_of(np.fromiter(phrases, np.int64))) / 4
    lengths = np.array([len(stems) for stems in phrases.values()])
    overlap = np.array([sum(s in held for s in stems) for stems in phrases.values()]) / lengths
    columns: list[ArrayLike] = [
        np.logaddexp(_logit(mass), subject) - math.log(2) if subjects else _logit(mass),
        _logit(mass) / 2,
        mass > 0,
        (subject - UNSEEN_SUBJECT) / 4,
        subject > UNSEEN_SUBJECT,
        *usage.T,
        overlap,
        overlap == 1,
        lengths == 1,
        lengths > 2,
        max(subjects.values(), default=0.0) / 4,
        math.log(len(source.tokens)) / 4,
    ]
    return Candidates(list(phrases.values()), _table(columns, len(phrases)))


def _on_phrases(hashes: Ints, values: Mapping[int, float], default: float) -> Floats:
    """The value for each of the ascending `hashes`."""
    keys = np.fromiter(values, np.int64, len(values))
    rows = hashes.searchsorted(keys).clip(max=len(hashes) - 1)
    found = hashes[rows] == keys
    spread = np.full(len(hashes), default, np.float32)
    spread[rows[found]] = np.fromiter(values.values(), np.float32, len(values))[found]
    return spread


def _rivalry(source: Source, starts: Ints, lengths: Ints, chances: Floats) -> list[Floats]:
    """For each candidate, the chance of the best other one that holds all its words, of the best
    whose words it holds, and of the best that shares any; then the mass of those that beat it."""
    offsets = np.minimum(np.arange(LONGEST_PHRASE), lengths[:, None] - 1)
    holds = np.zeros((len(starts), len(source.tokens)), np.float32)
    holds[np.arange(len(starts))[:, None], source.firsts[starts[:, None] + offsets]] = 1
    shared = holds @ holds.T
    sizes = shared.diagonal().copy()
    np.fill_diagonal(shared, 0)
    relations = (shared == sizes[:, None], shared == sizes, shared > 0)
    ahead = np.maximum(chances - chances[:, None], 0).sum(1) / 2
    return [*((relation * chances).max(1, initial=0) for relation in relations), ahead]


def _logit(mass: Floats) -> Floats:
    return np.log((mass + 1e-3) / (1.05 - mass), dtype=np.float32)


def _table(columns: list[ArrayLike], rows: int) -> Floats:
    table = np.empty((len(columns), rows), np.float32)
    for index, column in enumerate(columns):
        table[index] = column
    return table.T
