"""From a record's scored phrases to the keyphrases of its result."""

import math
import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from itertools import islice

import numpy as np

from model.decoding.attention import attention_for
from model.decoding.proposer import Proposer
from model.keyphrases.selection import (
    Phrase,
    distinct,
    is_lone_adjective,
    spelling_key,
    without_needless,
)
from model.keyphrases.spelling import Speller
from model.record import FieldName
from model.text.cleaning import clean
from model.text.tokens import PhraseFinder, Stems, Tokeniser, Tokens
from service.engine.jobs import Job
from service.engine.results import Evidence, Keyphrase, Span

MOST_SPANS = 20
EVIDENCE_SPANS = 5
SCORE_DECIMALS = 4

_OUTSIDE_BASIC_PLANE = re.compile("[\U00010000-\U0010ffff]")


class Presenter:
    def __init__(self, job: Job, proposer: Proposer) -> None:
        self._job, self._proposer = job, proposer
        texts = {name: cleaned.text for name, cleaned in job.fields.items()}
        self._speller = Speller(texts, job.all_tokens, proposer.vocabulary)
        self._finder = PhraseFinder(job.all_tokens)
        self._excluded = _excluded(tuple(job.options.exclude), proposer.vocabulary.tokeniser)

    def keyphrases(self, scores: Mapping[Stems, float]) -> list[Keyphrase]:
        options = self._job.options
        room = {True: options.max_present, False: options.max_absent}
        phrases = []
        least = options.min_score
        ranked = self._chosen(scores) if least is None else self._above(scores, least, least)
        for phrase in distinct(ranked):
            room[bool(phrase.positions)] -= 1
            if room[bool(phrase.positions)] >= 0:
                phrases.append(phrase)
        keyphrases = [self._keyphrase(phrase) for phrase in phrases]
        if options.explain:
            self._explain(phrases, keyphrases)
        return sorted(keyphrases, key=lambda keyphrase: (-keyphrase["score"], keyphrase["key"]))

    def _chosen(self, scores: Mapping[Stems, float]) -> list[Phrase]:
        """The model's own choice, which holds at least its best present phrase."""
        decoding = self._proposer.decoding
        present_cut, absent_cut = decoding.present.cut, decoding.absent.cut
        if list(self._job.fields) == ["title"]:  # A few words can mislead about the whole field.
            absent_cut = max(absent_cut, present_cut)
        chosen = [
            phrase
            for phrase in self._above(scores, present_cut, absent_cut)
            if not is_lone_adjective(phrase, self._speller.usual)
        ]
        if not any(phrase.positions for phrase in chosen):
            chosen += islice(self._above(scores, 0, math.inf), 1)
        return list(without_needless(chosen))

    def _above(
        self, scores: Mapping[Stems, float], present_cut: float, absent_cut: float
    ) -> Iterator[Phrase]:
        """Spelt, best first, and without those that the caller excluded."""
        for stems in sorted(scores, key=scores.__getitem__, reverse=True):
            score = round(scores[stems], SCORE_DECIMALS)
            if score < min(present_cut, absent_cut):
                return
            phrase = Phrase.found(stems, score, self._finder.positions(stems))
            passes = score >= (present_cut if phrase.positions else absent_cut)
            if passes and stems not in self._excluded:
                phrase.positions = self._speller.same_word(stems, phrase.positions)
                phrase.text = self._speller.spell(stems, phrase.positions)
                if phrase.text and spelling_key(phrase.text.lower()) not in self._excluded:
                    yield phrase

    def _keyphrase(self, phrase: Phrase) -> Keyphrase:
        tokens, length = self._job.all_tokens, len(phrase.stems)
        return Keyphrase(
            text=phrase.text,
            key=self._proposer.vocabulary.tokeniser.phrase_key(phrase.text),
            kind="present" if phrase.positions else "absent",
            score=phrase.score,
            spans=[self._span(tokens, first, length) for first in phrase.positions[:MOST_SPANS]],
        )

    def _explain(self, phrases: list[Phrase], keyphrases: list[Keyphrase]) -> None:
        """Each phrase is explained in the first window that holds it, or else the very first."""
        finders = [*map(PhraseFinder, self._job.windows)]
        homes = [
            next((n for n, finder in enumerate(finders) if finder.first(p.stems) is not None), 0)
            for p in phrases
        ]
        for home in set(homes):
            window, rows = self._job.windows[home], [r for r, at in enumerate(homes) if at == home]
            attention = attention_for(self._proposer, window, [phrases[row].stems for row in rows])
            for row, weights in zip(rows, attention, strict=True):
                keyphrases[row]["evidence"] = [
                    Evidence(**self._span(window, at), weight=round(weights.item(at), 4))
                    for at in np.argsort(-weights, kind="stable")[:EVIDENCE_SPANS].tolist()
                ]

    def _span(self, tokens: Tokens, first: int, length: int = 1) -> Span:
        field, start, end = tokens.place(first, length)
        start, end = self._job.fields[field].source_span(start, end)
        if self._job.options.offset_unit == "utf16":
            doubled = self._doubled[field]
            start, end = start + bisect_left(doubled, start), end + bisect_left(doubled, end)
        return {"field": field, "start": start, "end": end}

    @cached_property
    def _doubled(self) -> dict[FieldName, list[int]]:
        """Where each raw field has a character that takes two UTF-16 units."""
        return {
            name: [match.start() for match in _OUTSIDE_BASIC_PLANE.finditer(raw)]
            for name, raw in self._job.record.fields().items()
        }


@lru_cache(maxsize=8)  # All the records of a batch or a bulk run share their list.
def _excluded(phrases: tuple[str, ...], tokeniser: Tokeniser) -> frozenset[Stems | str]:
    """Each phrase by its stems, for its inflections, and by its other spellings."""
    texts = [clean(phrase, "title").text.lower() for phrase in phrases]
    return frozenset([*map(tokeniser.phrase_stems, texts), *map(spelling_key, texts)])
