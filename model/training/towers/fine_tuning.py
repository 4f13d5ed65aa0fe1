"""Teaches trained towers a library's own words and phrases, and leaves other fields as they were.

The layers, the old words and the phrases that the library does not list stay frozen. Only new
words and the library's phrases learn. They must fit the library's records, and keep the scores
that they had for stand-ins of all other records, which are made of the old words.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from model.arrays import Ints, values_at
from model.text.tokens import Tokeniser
from model.towers.bank import PhraseBank, PhraseCounts
from model.towers.towers import Towers
from model.towers.vectors import quantise, softmax, unit
from model.training.towers import selection
from model.training.towers.additions import Additions, logits_of, vectors_of
from model.training.towers.batches import Sampler
from model.training.towers.corpus import Corpus
from model.training.towers.network import array_of
from model.training.towers.optimiser import RowAdagrad
from model.training.towers.settings import TowerSettings

_STAND_INS = 2048
_STAND_INS_PER_RECORD = 2  # In each step.
_STAND_INS_MADE_TOGETHER = 256
_WORDS_PER_STAND_IN = 16
_STAND_IN_TEMPERATURE = 0.2  # Of the softmax that favours the nearest of those words.


class _StandIns(NamedTuple):
    """Made-up records of every field that the base knows, and what the base gave them."""

    vectors: Tensor  # [stand-ins, size]
    frozen_logits: Tensor  # [stand-ins, 1]
    probabilities: Tensor  # [stand-ins, listed phrases + 1]


def fine_tune(
    base: Towers,
    corpus: Corpus,
    settings: TowerSettings,
    tokeniser: Tokeniser,
    report: Callable[[str], None],
    recase: Callable[[str], str],
) -> Towers:
    """Gives `base` with the corpus's new words and recurring phrases."""
    counts = selection.count_phrases(corpus, settings)
    recurs = counts.by_authors + counts.as_heading >= settings.min_count
    prior_counts = selection.prior_counts(corpus, settings)
    phrases = selection.choose_phrases(corpus, recurs, prior_counts, settings, tokeniser)
    if not len(phrases):
        report(f"towers: unchanged, as no phrase is listed by {settings.min_count} records")
        return base
    is_known = base.words.find(corpus.stems) >= 0
    words = selection.choose_words(corpus, settings, known=is_known)
    is_known[words] = True
    report(f"towers: {len(corpus):,} records, {len(words):,} new words, {len(phrases):,} phrases")

    table = corpus.stems[corpus.phrase_words[phrases]]
    old_ids = base.bank.find(table)
    old_priors = values_at(base.bank.priors, old_ids, -np.inf)
    old_counts = np.exp(old_priors / selection.PRIOR_POWER)
    new_spellings = selection.spellings_of(corpus, phrases, recase)
    listed = PhraseBank(
        spellings=[
            base.bank.spellings[old_id] if old_id >= 0 else spelling
            for old_id, spelling in zip(old_ids.tolist(), new_spellings, strict=True)
        ],
        table=table,
        roots=corpus.roots[corpus.phrase_words[phrases]],
        rounded=quantise(base.phrase_vectors(table))[0],
        priors=selection.PRIOR_POWER * np.log(old_counts + prior_counts[phrases]),
        counts=PhraseCounts._make(
            values_at(old, old_ids, 0) + new[phrases]
            for old, new in zip(base.bank.counts, counts, strict=True)
        ),
        temperature=base.bank.temperature,
    )
    frozen = base.bank.subset(np.setdiff1d(np.arange(len(base.bank)), old_ids))
    additions = Additions(base, corpus.stems, words, listed, frozen)
    stand_ins = _stand_ins(base, corpus, additions, replace(listed, priors=old_priors))

    sampler = Sampler(corpus, np.arange(len(corpus.stems)) * is_known, settings)
    columns = np.full(len(corpus.phrase_words), -1)
    columns[phrases] = np.arange(len(phrases))
    _fit(additions, sampler, columns, stand_ins, settings)
    listed = replace(listed, rounded=quantise(array_of(additions.phrases()))[0])
    words_now, bank = additions.word_table(), _joined(frozen, listed)
    # The base's associations go by its own numbering, so they are counted afresh.
    return replace(base, words=words_now, bank=bank, by_word=None, by_phrase=None)


def _fit(
    additions: Additions,
    sampler: Sampler,
    columns: Ints,
    stand_ins: _StandIns,
    settings: TowerSettings,
) -> None:
    """`columns` gives each phrase of the corpus its place among the listed ones, or -1."""
    tables = [
        RowAdagrad(additions.new_vectors, settings.word_rate),
        RowAdagrad(additions.moves, settings.own_rate),
    ]
    every_phrase = np.ones(len(columns), np.bool_)
    for epoch in range(settings.epochs):
        for records in sampler.epoch():
            labels = sampler.labels(records, every_phrase)
            vectors = additions.records(sampler.records(records))
            scores = additions.log_probabilities(vectors, additions.frozen_logits(vectors))
            # A label that does not recur counts for the frozen phrases, in the last column.
            targets = torch.from_numpy(columns[labels.phrases])[labels.columns]
            loss = -(scores[labels.owners, targets] * labels.weights).sum()

            drawn = torch.randperm(len(stand_ins.vectors))[: _STAND_INS_PER_RECORD * len(records)]
            vectors, frozen_logits, before = (tensor[drawn] for tensor in stand_ins)
            loss -= (before * additions.log_probabilities(vectors, frozen_logits)).sum()
            torch.autograd.backward(loss)
            for table in tables:
                table.step(1 - epoch / settings.epochs)


@torch.no_grad()
def _stand_ins(
    base: Towers, corpus: Corpus, additions: Additions, listed_before: PhraseBank
) -> _StandIns:
    """Each stand-in is a random mix of the words that are nearest to a phrase of the bank.

    It also has some of the library's usual words, so that those alone call up none of its terms.
    """
    rows = base.words.find(corpus.stems)
    uses = corpus.texts_by_word(np.ones(len(corpus), np.float32))
    usual = unit((uses * np.exp(base.words.record_salience[rows])) @ base.words.vectors(rows))
    words = torch.from_numpy(base.word_vectors(base.words.stems))
    topics = vectors_of(base.bank) if len(base.bank) else words
    parts = []
    for _ in range(_STAND_INS // _STAND_INS_MADE_TOGETHER):
        drawn = torch.randint(len(topics), (_STAND_INS_MADE_TOGETHER,))
        nearest = (topics[drawn] @ words.T).topk(min(_WORDS_PER_STAND_IN, len(words)))
        logits = nearest.values / _STAND_IN_TEMPERATURE + torch.randn_like(nearest.values)
        pooled = base.words.pool(nearest.indices.numpy(), softmax(logits.numpy()))
        pooled = unit(pooled + usual * torch.rand(len(drawn), 1).numpy())
        parts.append(torch.from_numpy(unit(pooled + base.record_layer.correction(pooled))))
    vectors = torch.cat(parts)
    frozen_logits = torch.cat([additions.frozen_logits(part) for part in parts])
    before = logits_of(vectors, vectors_of(listed_before), listed_before)
    return _StandIns(vectors, frozen_logits, torch.cat([before, frozen_logits], dim=1).softmax(1))


def _joined(first: PhraseBank, second: PhraseBank) -> PhraseBank:
    joined = PhraseBank(
        spellings=first.spellings + second.spellings,
        table=np.concatenate([first.table, second.table]),
        roots=np.concatenate([first.roots, second.roots]),
        rounded=np.concatenate([first.rounded, second.rounded]),
        priors=np.concatenate([first.priors, second.priors]),
        counts=PhraseCounts._make(map(np.append, first.counts, second.counts)),
        temperature=first.temperature,
    )
    return joined.in_order()
