"""Where a text names concepts by their labels, exactly or with the same words in another way."""

from typing import NamedTuple

import numpy as np

from model.arrays import Flags, Ints
from model.text.tokens import Gap
from model.text.words import Kind
from model.thesaurus.document import Document
from model.thesaurus.labels.forms import LONGEST_FORM, POWERS
from model.thesaurus.labels.index import MOST_WORDS, LabelIndex
from model.thesaurus.labels.periods import suit_document
from model.thesaurus.sparse import HashTable

_MOST_STOP_WORDS = 2  # Inside a loose mention: "education of the teachers".


class Mentions(NamedTuple):
    """A row for each place in a text that matches a form, in the order of the text."""

    forms: Ints
    firsts: Ints  # Positions of tokens.
    lengths: Ints

    def where(self, kept: Ints | Flags) -> "Mentions":
        return Mentions(*(column[kept] for column in self))


_NO_MENTIONS = Mentions(*np.empty((3, 0), np.int64))


def exact_mentions(index: LabelIndex, document: Document) -> Mentions:
    """Finds forms whose stems stand in the text in a row."""
    places, forms = index.by_phrase.find(_phrase_keys(document).ravel())
    firsts, extra_tokens = np.divmod(places, LONGEST_FORM)
    mentions = Mentions(forms, firsts, extra_tokens + 1)
    kept = _within_passage(document, firsts, firsts + extra_tokens)
    for row in index.needs_capitals[forms].nonzero()[0].tolist():
        written = document.written(firsts[row])
        kept[row] &= written.removesuffix("'s").removesuffix("s").isupper()
    return mentions.where(kept)


def loose_mentions(index: LabelIndex, document: Document) -> Mentions:
    """Finds the words of forms side by side, in any order or derivation: "educating teachers"."""
    tokens, content = document.tokens, document.content
    keys = _runs(tokens.roots[content], MOST_WORDS).cumsum(axis=1)
    places, forms = index.by_word_set.find(keys.ravel())
    starts, extra_words = np.divmod(places, MOST_WORDS)
    firsts, lasts = content[starts], content[starts + extra_words]
    clauses = ((tokens.kinds == int(Kind.MARK)) | (tokens.gaps == int(Gap.BREAK))).cumsum()
    kept = (clauses[firsts] == clauses[lasts]) & (lasts - firsts <= extra_words + _MOST_STOP_WORDS)
    return Mentions(forms, firsts, lasts - firsts + 1).where(kept)


def part_mentions(index: LabelIndex, document: Document, concepts: Ints) -> Mentions:
    """Finds, for those of these subdivided headings whose parts all occur, every part."""
    concepts = concepts[index.part_keys.sizes(concepts) > 0]
    if len(concepts):
        concepts = concepts[suit_document(index.periods[concepts], document)]
    if not len(concepts):
        return _NO_MENTIONS
    concepts = np.unique(concepts)
    owners, part_keys = index.part_keys.take(concepts)
    places, parts = HashTable.of(part_keys, np.arange(len(owners))).find(
        _phrase_keys(document).ravel()
    )
    firsts, extra_tokens = np.divmod(places, LONGEST_FORM)
    kept = _within_passage(document, firsts, firsts + extra_tokens)
    is_missing = np.bincount(parts[kept], minlength=len(owners)) == 0
    kept &= np.bincount(owners, is_missing)[owners[parts]] == 0
    forms = index.main_forms[concepts[owners[parts]]]
    return Mentions(forms, firsts, extra_tokens + 1).where(kept)


def _phrase_keys(document: Document) -> Ints:
    """[tokens, LONGEST_FORM]: the key of the phrase of each length from each token on."""
    keys: Ints = (_runs(document.tokens.stems, LONGEST_FORM) * POWERS).cumsum(axis=1)
    return keys


def _runs(hashes: Ints, length: int) -> Ints:
    """[hashes, length]. Past the end stands 1, so that a run that gets there matches nothing."""
    padded = np.concatenate([hashes, np.ones(length, np.int64)])
    runs: Ints = padded[np.arange(len(hashes))[:, None] + np.arange(length)]
    return runs


def _within_passage(document: Document, firsts: Ints, lasts: Ints) -> Flags:
    passages = (document.tokens.gaps == int(Gap.BREAK)).cumsum()
    is_within: Flags = passages[firsts] == passages[lasts]
    return is_within
