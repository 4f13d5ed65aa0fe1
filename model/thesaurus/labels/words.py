"""How much of a label a text holds, wherever its words stand."""

from enum import IntEnum

import numpy as np

from model.arrays import Flags, Floats, Ints, rows_among
from model.thesaurus.candidates import CandidateConcepts, ConceptEvidence, stretched
from model.thesaurus.document import Document
from model.thesaurus.labels.index import LabelIndex
from model.thesaurus.labels.periods import suit_document
from model.thesaurus.sparse import highest

MOST_FORMS = 60  # That are proposed for their words alone.
_LEAST_SHARE = 0.55
_OF_PARTS = (
    "is_subdivided",
    "heading_word_share",
    "heading_title_word_share",
    "heading_word_score",
    "subdivision_word_share",
    "subdivision_word_score",
)


class _Use(IntEnum):
    """What is noted of each word of the thesaurus."""

    IN_TEXT, IN_TITLE, LOG_COUNT, PHRASE_SCORE = range(4)


class SharedWords:
    """The words that a record shares with the labels of a thesaurus."""

    def __init__(self, index: LabelIndex, document: Document) -> None:
        self._index, self._document = index, document
        word_ids = rows_among(index.words, document.tokens.roots[document.content])
        positions = document.content[word_ids >= 0]
        shared, rows = np.unique(word_ids[word_ids >= 0], return_inverse=True)
        # Row 0 stands for all the words that the record lacks.
        self._rows = np.zeros(len(index.word_weights), np.int16)
        self._rows[shared] = np.arange(1, len(shared) + 1)
        self._uses = _uses_of(document, positions, rows + 1, len(shared) + 1)

        _, forms = index.by_rarest_word.take(shared)
        forms = forms[self._have_enough(forms)]
        shares = self._shares(forms)
        best = highest(shares[:, _Use.IN_TEXT] + shares[:, _Use.PHRASE_SCORE], MOST_FORMS)
        self.proposed: Ints = index.concepts[forms[best]]
        self._proposed_shares = shares[best]

    def evidence(self, candidates: CandidateConcepts) -> ConceptEvidence:
        index, concepts = self._index, candidates.concepts
        forms = index.main_forms[concepts]
        shares = self._shares(forms)
        scores = self._uses[:, _Use.PHRASE_SCORE].take(
            self._rows.take(index.form_words.take(forms, axis=0))
        )
        qualifiers = index.qualifier_forms[concepts]
        is_qualified, qualifier_shares = qualifiers >= 0, np.zeros(len(concepts), np.float32)
        if is_qualified.any():
            qualifier_shares[is_qualified] = self._shares(qualifiers[is_qualified])[:, _Use.IN_TEXT]
        best = self._proposed_shares
        return {
            "word_share": shares[:, _Use.IN_TEXT],
            "has_all_words": shares[:, _Use.IN_TEXT] > 0.999,
            "title_word_share": shares[:, _Use.IN_TITLE],
            "word_count": shares[:, _Use.LOG_COUNT],
            "word_score": stretched(shares[:, _Use.PHRASE_SCORE]),
            "best_word_score": stretched(scores.max(axis=1)),
            "best_label_word_share": candidates.maxima(self.proposed, best[:, _Use.IN_TEXT]),
            "best_label_word_score": stretched(
                candidates.maxima(self.proposed, best[:, _Use.PHRASE_SCORE])
            ),
            "qualifier_found": qualifier_shares,
            "qualifier_missing": is_qualified * (1 - qualifier_shares),
            **dict(zip(_OF_PARTS, self._of_parts(concepts), strict=True)),
        }

    def _of_parts(self, concepts: Ints) -> Floats:
        """[_OF_PARTS, concepts]: how much the text has of a main heading and of its subdivisions.

        "Salmon--Effect of temperature on" suits many a text that never words its second part.
        """
        columns = np.zeros((len(_OF_PARTS), len(concepts)), np.float32)
        if not len(self._index.part_forms.items):
            return columns
        owners, forms = self._index.part_forms.take(concepts)
        rows, firsts, counts = np.unique(owners, return_index=True, return_counts=True)
        shares = self._shares(forms)
        headings = shares[firsts]
        subdivisions = (np.add.reduceat(shares, firsts) - headings) / (counts[:, None] - 1)
        subdivisions *= suit_document(self._index.periods[concepts[rows]], self._document)[:, None]
        columns[0, rows] = 1
        columns[1:, rows] = [
            headings[:, _Use.IN_TEXT],
            headings[:, _Use.IN_TITLE],
            stretched(headings[:, _Use.PHRASE_SCORE]),
            subdivisions[:, _Use.IN_TEXT],
            stretched(subdivisions[:, _Use.PHRASE_SCORE]),
        ]
        return columns

    def _have_enough(self, forms: Ints) -> Flags:
        """Tells which of thousands of forms have enough of their words in the text to look at."""
        words = self._index.form_words.take(forms, axis=0)
        margins = (self._rows.take(words) > 0) - np.float32(_LEAST_SHARE)
        have_enough: Flags = (
            np.einsum("fw,fw->f", self._index.word_weights.take(words), margins) > 0
        )
        return have_enough

    def _shares(self, forms: Ints) -> Floats:
        """[forms, _Use]: the mean over each form's words, in which rarer words count more."""
        words = self._index.form_words.take(forms, axis=0)
        weights = self._index.word_weights.take(words)
        uses = self._uses.take(self._rows.take(words), axis=0)
        totals = (weights[:, None] @ uses)[:, 0]
        shares: Floats = totals / np.maximum(np.einsum("fw->f", weights), 1e-6)[:, None]
        return shares


def _uses_of(document: Document, positions: Ints, rows: Ints, row_count: int) -> Floats:
    """[rows, _Use], from the tokens at these positions and the row of each one's word."""
    counts = np.bincount(rows, minlength=row_count) * document.mention_weight
    uses = np.zeros((len(_Use), row_count), np.float32)
    uses[_Use.IN_TITLE, rows[document.in_title[positions]]] = 1
    uses[_Use.IN_TEXT] = np.minimum(counts + uses[_Use.IN_TITLE], 1)
    uses[_Use.LOG_COUNT] = np.log1p(counts) / 2
    np.maximum.at(uses[_Use.PHRASE_SCORE], rows, _stem_scores(document, positions))
    return uses.T.copy()


def _stem_scores(document: Document, positions: Ints) -> Floats:
    """Gives each of these tokens the score of the best phrase that has its stem, or 0."""
    table, scores = document.phrases
    phrases, columns = table.nonzero()
    stems, firsts = np.unique(table[phrases, columns], return_index=True)
    stem_scores = np.append(scores[phrases[firsts]], np.float32(0))
    return stem_scores[rows_among(stems, document.tokens.stems[positions])]
