"""Which words of a corpus get a vector, and which of its phrases go in the bank."""

import re
from collections.abc import Callable

import numpy as np

from model.arrays import Flags, Floats, Ints
from model.inputs.spans import is_phrase
from model.text.english import is_listed
from model.text.phrases import phrase_hashes
from model.text.tokens import Tokeniser
from model.text.words import looks_like_adjective, phrase_hash
from model.towers.bank import PhraseCounts
from model.training.towers.corpus import Corpus
from model.training.towers.settings import TowerSettings

# What a listing adds to a phrase's prior, beside the 1 of an author's that is absent from its text.
_HEADING_SHARE, _PRESENT_SHARE = 0.3, 0.25
# Below 1, since a common phrase that is wrong is of less use than a rare one that is nearly right.
PRIOR_POWER = 0.85

_ACCENT_OR_DASH = re.compile("[À-ÿ–]")

# Labels that name a work's form, a heading's subdivision, or nothing in particular.
_NOT_SUBJECTS = """
    analysis, applications, article, aspects, bibliography, case studies, catalogs, congresses,
    criticism and interpretation, effects, electronic books, etc, exhibitions, general, global,
    handbooks, history and criticism, key, manuals, methods, other, people, periodicals,
    pictorial works, popular works, problems, research, sources, study, study and teaching,
    textbooks, theory, thesis"""


def choose_words(corpus: Corpus, settings: TowerSettings, known: Flags | None = None) -> Ints:
    """The words in at least `min_count` records, most used first, but for the `known` ones."""
    once, weights = np.ones(len(corpus), np.float32), corpus.record_weights(settings.file_weights)
    records = np.maximum(corpus.texts_by_word(once), corpus.labels_by_word(once))
    eligible = records >= settings.min_count
    eligible[0] = False
    if known is not None:
        eligible &= ~known
    uses = corpus.texts_by_word(weights) + corpus.labels_by_word(weights)
    return _most_used(eligible, uses)[: settings.words]


def count_phrases(corpus: Corpus, settings: TowerSettings) -> PhraseCounts:
    """The counts of every phrase of the corpus."""
    of_cataloguers = corpus.is_heading().astype(np.float32)
    return PhraseCounts(
        by_authors=corpus.labels_by_phrase(1 - of_cataloguers),
        as_heading=corpus.labels_by_phrase(of_cataloguers),
        when_absent=corpus.labels_by_phrase(1 - of_cataloguers, absent_only=True),
        weighted=corpus.labels_by_phrase(corpus.record_weights(settings.file_weights)),
    )


def label_weights(corpus: Corpus, settings: TowerSettings) -> Floats:
    """[labels]: what each record's each label says of its being listed where it is absent."""
    unbanked = dict.fromkeys(settings.unbanked_files, 0.0)
    of_records = corpus.record_weights(settings.file_weights | unbanked)
    of_records[corpus.is_heading()] *= _HEADING_SHARE
    weights = of_records.repeat(corpus.labels.rows.lengths)
    weights[corpus.labels.is_present] *= _PRESENT_SHARE
    return weights


def prior_counts(corpus: Corpus, settings: TowerSettings) -> Floats:
    """[phrases]: in proportion to how often an author would list each as an absent phrase."""
    weights, phrases = label_weights(corpus, settings), len(corpus.phrase_words)
    return np.bincount(corpus.labels.phrases, weights, minlength=phrases).astype(np.float32)


def choose_phrases(
    corpus: Corpus, eligible: Flags, priors: Floats, settings: TowerSettings, tokeniser: Tokeniser
) -> Ints:
    """The likeliest of the `eligible` phrases that could stand as a keyphrase."""
    chosen: list[int] = []
    for phrase in _most_used(eligible, priors).tolist():
        if len(chosen) == settings.bank_size:
            break
        if is_phrase(corpus.phrase_spellings[phrase].text, tokeniser):
            chosen.append(phrase)
    return np.array(chosen, np.int64)


def could_be_subjects(corpus: Corpus, tokeniser: Tokeniser) -> Flags:
    """[phrases]: false for those that name no subject, or seem misspelt or not English.

    Such a phrase has a word that is in no text and not in the English word list. Or it has an
    accent or a dash and is never in the text of a record that lists it, as with French keywords
    and subdivided headings.
    """
    once = np.ones(len(corpus), np.float32)
    is_strange = corpus.texts_by_word(once) == 0
    for word in np.flatnonzero(is_strange).tolist():
        spelling = corpus.word_spellings[word]
        is_strange[word] = len(spelling) > 3 and spelling.isalpha() and not is_listed(spelling)
    spellings = [spelling.text for spelling in corpus.phrase_spellings]
    is_marked = np.array([bool(_ACCENT_OR_DASH.search(one)) for one in spellings], np.bool_)
    never_present = corpus.labels_by_phrase(once) == corpus.labels_by_phrase(once, absent_only=True)
    is_foreign = is_strange[corpus.phrase_words].any(axis=1) | (is_marked & never_present)
    is_foreign |= never_present & _has_french_order(corpus)
    no_subjects = [tokeniser.phrase_stems(label.strip()) for label in _NOT_SUBJECTS.split(",")]
    hashes = phrase_hashes(corpus.stems[corpus.phrase_words])
    is_subject: Flags = ~is_foreign & ~np.isin(hashes, [*map(phrase_hash, no_subjects)])
    return is_subject


def _has_french_order(corpus: Corpus) -> Flags:
    """[phrases]: a noun before its adjective, as in "commerce international" and "art public"."""
    is_adjective = np.array([looks_like_adjective(word) for word in corpus.word_spellings])
    *_, third_last, second_last, last = corpus.phrase_words.T
    has_two_words = (third_last == 0) & (second_last != 0)
    return np.asarray(has_two_words & is_adjective[last] & ~is_adjective[second_last])


def spellings_of(corpus: Corpus, phrases: Ints, recase: Callable[[str], str]) -> list[str]:
    """How the bank writes these phrases. `recase` mends the capitals of all but names."""
    spellings = [corpus.phrase_spellings[phrase] for phrase in phrases.tolist()]
    return [text if freely_cased else recase(text) for text, freely_cased in spellings]


def _most_used(eligible: Flags, uses: Floats) -> Ints:
    """The places of the eligible items that have any use, by descending use."""
    places = np.flatnonzero(eligible & (uses > 0))
    return places[np.argsort(-uses[places], kind="stable")]
