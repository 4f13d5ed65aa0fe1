"""A thesaurus made ready for one model, which gives records their subjects."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from model.arrays import Floats
from model.thesaurus.document import Document
from model.thesaurus.index import Findings, Name, ThesaurusIndex
from model.thesaurus.labels.scope import scope_factors
from model.thesaurus.ranking.ranker import SubjectRanker, ranker_name, table_of
from model.thesaurus.sparse import highest
from model.towers.towers import Towers

SCORE_DECIMALS = 4
_LIKELY = 0.2  # Unless one subject scores this, a record gets none unasked.
# The best score of the shipped ranker below which a record is off the topic, and above which on it.
_OFF_TOPIC, _ON_TOPIC = _LIKELY, 0.35
_FEW = 8


class Suggestion(NamedTuple):
    name: Name
    score: float
    mentions: list[tuple[int, int]]  # The first token and the length of each, in order.


@dataclass(frozen=True)
class Ranking:
    """The scored candidates of one record."""

    index: ThesaurusIndex
    findings: Findings
    scores: Floats
    cut: float

    def best(self, limit: int, least_score: float | None) -> list[Suggestion]:
        """Lists the best first. Without `least_score`, the ranker's own cut decides how many."""
        least = self.cut if least_score is None else least_score
        best, suggestions = np.argsort(-self.scores, kind="stable")[:limit], []
        concepts, scores = self.findings.concepts[best].tolist(), self.scores[best].tolist()
        for concept, exact_score in zip(concepts, scores, strict=True):
            if (score := round(exact_score, SCORE_DECIMALS)) >= least:
                name = self.index.name_of(concept)
                suggestions.append(Suggestion(name, score, self._mentions_of(concept)))
        return suggestions

    def _mentions_of(self, concept: int) -> list[tuple[int, int]]:
        """Of two labels that overlap in the text, only the earlier or longer one is kept."""
        kept, end = [], 0
        for first, length in self._mentions.get(concept, ()):
            if first >= end:
                kept.append((first, length))
                end = first + length
        return kept

    @cached_property
    def _mentions(self) -> dict[int, list[tuple[int, int]]]:
        """The first token and the length of each concept's mentions, earlier and longer first."""
        _, firsts, lengths = self.findings.mentions
        order = np.lexsort((-lengths, firsts))
        columns = (column[order].tolist() for column in (self.findings.mentioned, firsts, lengths))
        by_concept = defaultdict(list)
        for concept, first, length in zip(*columns, strict=True):
            by_concept[concept].append((first, length))
        return by_concept


class Thesaurus:
    def __init__(
        self,
        index: ThesaurusIndex,
        towers: Towers | None,
        shipped: dict[str, SubjectRanker],
        learned: dict[str, SubjectRanker],
        fingerprint: str,
    ) -> None:
        """Rankers come by their names. A `learned` one is used if its evidence can be had."""
        self.size, self.fingerprint = index.size, fingerprint
        if ranker_name(towers=False, records=True) in learned:
            towers = None  # It has never seen the candidates that towers propose.
        name = ranker_name(towers=towers is not None, records=index.records is not None)
        self._index, self._towers = index, towers
        self._has_subdivisions = len(index.labels.part_keys.items) > 0
        self._shipped, self._learned = shipped[name], learned.get(name)

    def rank(self, documents: Sequence[Document]) -> Iterator[Ranking]:
        usual_cut = (self._learned or self._shipped).cut
        labels, taught = self._index.labels, self._index.records is not None
        examined = self._index.examine(documents, self._towers)
        for document, findings in zip(documents, examined, strict=True):
            scores = self._scores(findings)
            if self._has_subdivisions:
                scores *= scope_factors(labels, document, findings.concepts, taught=taught)
            cut = usual_cut if scores.max(initial=0) >= _LIKELY else _LIKELY
            yield Ranking(self._index, findings, scores, cut)

    def _scores(self, findings: Findings) -> Floats:
        """A library's ranker has seen no record outside its field, and would give any the usual
        subjects. The shipped one has, so it takes over where it finds nothing likely."""
        rows = len(findings.concepts)
        table = table_of(findings.evidence, self._shipped.inputs, rows)
        if self._learned is None:
            return self._shipped.scores(table)
        own_table = table
        if self._learned.inputs != self._shipped.inputs:
            own_table = table_of(findings.evidence, self._learned.inputs, rows)
        learned = self._learned.scores(own_table)
        # Nearly always, the library's best few show that the record is on the topic.
        if self._shipped.scores(table[highest(learned, _FEW)]).max(initial=0) >= _ON_TOPIC:
            return learned
        shipped = self._shipped.scores(table)
        trust = (float(shipped.max(initial=0)) - _OFF_TOPIC) / (_ON_TOPIC - _OFF_TOPIC)
        return shipped + min(max(trust, 0), 1) * (learned - shipped)
