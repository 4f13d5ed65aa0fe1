"""From labelled records to trained towers with their phrase bank."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch.nn.functional import normalize

from model.arrays import Ints
from model.errors import HyansError
from model.text.tokens import Tokeniser
from model.towers.bank import PhraseBank, PhraseCounts
from model.towers.towers import Towers
from model.towers.vectors import quantise
from model.training.data.datasets import Dataset
from model.training.towers import selection
from model.training.towers.associations import with_associations
from model.training.towers.corpus import Corpus, read_corpus
from model.training.towers.fine_tuning import fine_tune
from model.training.towers.loop import TowerTrainer
from model.training.towers.network import TowerNetwork, array_of
from model.training.towers.pretrained import principal_components, word_vectors
from model.training.towers.settings import TowerSettings

_RARITY_SMOOTHING = 5  # Records added to every word's count.


def train_towers(
    datasets: Sequence[Dataset],
    headings: Sequence[Dataset],
    settings: TowerSettings,
    tokeniser: Tokeniser,
    report: Callable[[str], None],
    base: Towers | None = None,
    recase: Callable[[str], str] = str,
) -> Towers:
    """Learns from authors' keyphrases and cataloguers' `headings`, or adds them to `base`.

    `recase` mends the capitals of each phrase that authors do not write as a name.
    """
    datasets, headings = _weighted(datasets, settings), _weighted(headings, settings)
    if not datasets and not headings:
        raise HyansError("the towers have no records to learn from: every file has weight 0")
    corpus = read_corpus(datasets, headings, tokeniser, settings.window_tokens)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(settings.seed)
        if base:
            towers = fine_tune(base, corpus, settings, tokeniser, report, recase)
        else:
            towers = _train(corpus, settings, tokeniser, report, recase)
    return towers if towers is base else with_associations(towers, corpus, settings, base)


def _weighted(files: Sequence[Dataset], settings: TowerSettings) -> list[Dataset]:
    return [file for file in files if file.examples and settings.file_weights.get(file.name) != 0]


def _train(
    corpus: Corpus,
    settings: TowerSettings,
    tokeniser: Tokeniser,
    report: Callable[[str], None],
    recase: Callable[[str], str],
) -> Towers:
    words = selection.choose_words(corpus, settings)
    if not len(words):
        raise HyansError(f"too few records: no word is in {settings.min_count} of them (min_count)")
    word_rows = np.zeros(len(corpus.stems), np.int64)
    word_rows[words] = np.arange(1, len(words) + 1)
    counts = selection.count_phrases(corpus, settings)
    recurs = counts.by_authors + counts.as_heading >= settings.min_count
    priors = selection.prior_counts(corpus, settings)
    eligible = recurs & selection.could_be_subjects(corpus, tokeniser)
    banked = selection.choose_phrases(corpus, eligible, priors, settings, tokeniser)
    report(f"towers: {len(corpus):,} records, {len(words):,} words, {len(banked):,} phrases")

    network = _starting_network(corpus, words, settings)
    trainer = TowerTrainer(network, corpus, word_rows, recurs, settings)
    trainer.fit(report)
    with torch.no_grad():
        bank = PhraseBank(
            spellings=selection.spellings_of(corpus, banked, recase),
            table=corpus.stems[corpus.phrase_words[banked]],
            roots=corpus.roots[corpus.phrase_words[banked]],
            rounded=quantise(array_of(trainer.phrase_vectors(banked)))[0],
            priors=np.float32(selection.PRIOR_POWER) * np.log(priors[banked]),
            counts=PhraseCounts(*(column[banked] for column in counts)),
            temperature=settings.temperature,
        )
        return network.to_towers(corpus.stems[words], bank.in_order())


def _starting_network(corpus: Corpus, words: Ints, settings: TowerSettings) -> TowerNetwork:
    if settings.word_vectors:
        spellings = [corpus.word_spellings[word].removesuffix("'s") for word in words.tolist()]
        pretrained = word_vectors(settings.word_vectors, spellings)
        vectors = principal_components(pretrained, settings.size)
    else:
        vectors = normalize(torch.randn(len(words), settings.size))
    texts = corpus.texts_by_word(corpus.record_weights(settings.file_weights))[words]
    log_texts = np.log(texts + _RARITY_SMOOTHING)
    # Rarity is 0 for a word as common as that of a typical token, and about 3 for the rarest.
    typical = (texts * log_texts).sum() / max(texts.sum(), 1)
    rarity = torch.from_numpy((typical - log_texts) / 2).float()
    return TowerNetwork(vectors, rarity, settings.hidden_size)
