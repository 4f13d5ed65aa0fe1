"""The evidence that a record's text gives for concepts, through their labels and links."""

import math
from collections.abc import Sequence

import numpy as np

from model.arrays import Flags, Floats, Ints, Lists, group
from model.thesaurus.candidates import CandidateConcepts, ConceptEvidence, log_ranks, stretched
from model.thesaurus.document import ABSTRACT_TOKENS, Document
from model.thesaurus.labels.forms import phrase_keys
from model.thesaurus.labels.index import LabelIndex
from model.thesaurus.labels.matching import Mentions, exact_mentions, loose_mentions, part_mentions
from model.thesaurus.labels.words import SharedWords
from model.thesaurus.sparse import highest

STRONGEST = 8  # Named concepts whose neighbours in the thesaurus become candidates.
_MOST_LINKED = 40


class LabelEvidence:
    """Proposes the concepts that a record names, nearly names, or that are linked to those."""

    def __init__(
        self,
        index: LabelIndex,
        document: Document,
        words: SharedWords,
        whole: Mentions,
        loose: Mentions,
    ) -> None:
        """Takes the document's exact mentions of whole labels, and its loose ones."""
        self._index, self._document, self._words, self._loose = index, document, words, loose
        parts = part_mentions(index, document, self._words.proposed)
        self.mentions = Mentions(*map(np.concatenate, zip(whole, parts, strict=True)))
        self.mentioned: Ints = index.concepts[self.mentions.forms]  # [mentions]
        self.loosely_mentioned: Ints = index.concepts[self._loose.forms]
        # A heading is named once when each of its parts is.
        part_counts = index.part_keys.sizes(self.mentioned[len(whole.forms) :])
        self._weights = np.concatenate([np.ones(len(whole.forms)), 1 / part_counts])
        self._phrased, self._phrase_scores = self._concepts_of_phrases(parts)

        named = CandidateConcepts([self.mentioned], len(index.main_forms))
        self.named = named.concepts
        self.strengths = self._strengths(named)  # [named]

    def proposed(self) -> list[Ints]:
        links, strongest = self._index.links, self.named[highest(self.strengths, STRONGEST)]
        linked = [links.broader.take(strongest)[1], links.related.take(strongest)[1][:_MOST_LINKED]]
        return [self.named, self.loosely_mentioned, self._phrased, self._words.proposed, *linked]

    def evidence(self, candidates: CandidateConcepts) -> ConceptEvidence:
        return {
            **self._of_mentions(candidates),
            **self._words.evidence(candidates),
            **self._of_links(candidates),
            **self._of_concepts(candidates.concepts),
            **self._of_record(),
        }

    def _concepts_of_phrases(self, parts: Mentions) -> tuple[Ints, Floats]:
        """Finds the concepts that the model's phrases, present or absent, are labels of."""
        index, (table, scores) = self._index, self._document.phrases
        scored_keys = phrase_keys(table)
        places, forms = index.by_phrase.find(scored_keys)
        concepts, values = index.concepts[forms], scores[places]
        for row in index.needs_capitals[forms].nonzero()[0].tolist():
            values[row] *= concepts[row] in self.mentioned  # A phrase's key ignores capitals.
        if not len(parts.forms):
            return concepts, values
        by_key = dict(zip(scored_keys.tolist(), scores.tolist(), strict=True))
        headings = np.unique(index.concepts[parts.forms])
        owners, keys = index.part_keys.take(headings)
        totals = np.bincount(owners, [by_key.get(key, 0) for key in keys.tolist()])
        return np.append(concepts, headings), np.append(values, totals / np.bincount(owners))

    def _strengths(self, named: CandidateConcepts) -> Floats:
        """Estimates roughly how much the record is about each concept that it names."""
        in_title = self._document.in_title[self.mentions.firsts]
        counts = named.sums(self.mentioned, self._weights) * self._document.mention_weight
        strengths: Floats = (
            named.maxima(self._phrased, self._phrase_scores)
            + 0.15 * named.maxima(self.mentioned, in_title)
            + 0.05 * np.minimum(counts, 4).astype(np.float32)
        )
        return strengths

    def _of_mentions(self, candidates: CandidateConcepts) -> ConceptEvidence:
        index, document = self._index, self._document
        (forms, firsts, lengths), concepts = self.mentions, self.mentioned
        in_title, sizes = document.in_title, index.sizes[forms]
        weights = self._weights * document.mention_weight
        counts = candidates.sums(concepts, weights)
        # How many concepts the same words name, as "Mercury" does.
        places = group(firsts * len(in_title) + lengths)
        phrase_scores = candidates.maxima(self._phrased, self._phrase_scores)
        strengths = candidates.maxima(self.named, self.strengths)
        loose, loose_concepts = self._loose, self.loosely_mentioned
        return {
            "is_named": counts > 0,
            "count": np.log1p(counts),
            "count_alone": np.log1p(candidates.sums(concepts, weights * ~self._are_nested())),
            "in_title": candidates.sums(concepts, self._weights * in_title[firsts]).clip(max=1),
            "earliness": candidates.maxima(concepts, 1 - np.log1p(firsts) / 7),
            "lateness": candidates.maxima(concepts, firsts / len(in_title)),
            "by_preferred_label": candidates.maxima(concepts, index.is_preferred[forms]),
            "by_whole_label": candidates.maxima(concepts, ~index.is_qualified[forms]),
            "by_more_than_acronym": candidates.maxima(concepts, ~index.needs_capitals[forms]),
            "named_words": candidates.maxima(concepts, np.minimum(sizes, 4) / 2),
            "unambiguity": candidates.maxima(concepts, 1 / places.sizes[places.of]),
            "phrase_score": 2 * phrase_scores,
            "log_phrase_score": stretched(phrase_scores),
            "strength_rank": log_ranks(strengths, 30) * (strengths > 0),
            "loose_count": np.log1p(candidates.sums(loose_concepts) * document.mention_weight),
            "loose_in_title": candidates.maxima(loose_concepts, in_title[loose.firsts]),
            "loose_words": candidates.maxima(
                loose_concepts, index.sizes[loose.forms].clip(max=4) / 2
            ),
        }

    def _are_nested(self) -> Flags:
        """Tells which mentions lie inside a longer label, as "education" in "higher education"."""
        forms, firsts, lengths = self.mentions
        sizes, lasts = self._index.sizes[forms], firsts + lengths - 1
        longest = np.zeros(len(self._document.tokens), np.int64)
        for positions in (firsts, (firsts + lasts) // 2, lasts):
            np.maximum.at(longest, positions, sizes)
        return np.less(sizes, np.minimum(longest[firsts], longest[lasts]))

    def _of_links(self, candidates: CandidateConcepts) -> ConceptEvidence:
        def passed_on(links: Lists) -> Floats:
            owners, targets = links.take(self.named)
            return stretched(candidates.sums(targets, self.strengths[owners]))

        links = self._index.links
        return {
            "narrower_named": passed_on(links.broader),
            "broader_named": passed_on(links.narrower),
            "related_named": passed_on(links.related),
        }

    def _of_concepts(self, concepts: Ints) -> ConceptEvidence:
        index, links = self._index, self._index.links
        forms = index.main_forms[concepts]
        return {
            "label_words": np.minimum(index.sizes[forms], 4) / 2,
            "label_count": np.log1p(index.name_counts[concepts]) / 2,
            "narrower_count": np.log1p(links.narrower.sizes(concepts)) / 2,
            "depth": np.log1p(links.depths[concepts]) / 2,
        }

    def _of_record(self) -> ConceptEvidence:
        length = min(len(self._document.tokens), ABSTRACT_TOKENS)
        all_scores = sum(self._document.phrase_scores.values())
        return {
            "record_length": math.log1p(length) / 2 - 2,
            "named_count": math.log1p(len(self.named) * self._document.mention_weight) / 2,
            "best_strength": float(self.strengths.max(initial=0)),
            "share_of_phrases": min(1, float(self._phrase_scores.sum()) / (all_scores + 0.1)),
        }


def label_evidence(index: LabelIndex, documents: Sequence[Document]) -> list[LabelEvidence]:
    words = [SharedWords(index, document) for document in documents]
    exact = [exact_mentions(index, document) for document in documents]
    loose = [loose_mentions(index, document) for document in documents]
    return [LabelEvidence(index, *own) for own in zip(documents, words, exact, loose, strict=True)]
