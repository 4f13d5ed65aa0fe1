"""From a record's scored phrases to the keyphrases of its result."""

from collections import defaultdict

import numpy as np

from model.decoding.proposer import Proposer
from model.keyphrases.choice import Chooser
from model.keyphrases.explanation import word_weights
from model.keyphrases.ranking import PhraseScores
from model.keyphrases.selection import Phrase
from model.text.tokens import PhraseFinder
from service.engine.jobs import Job
from service.engine.results import Evidence, Keyphrase

MOST_SPANS = 20
EVIDENCE_SPANS = 5


class Presenter:
    """Gives the chosen phrases their keys, their places in the record and their evidence."""

    def __init__(self, job: Job, proposer: Proposer) -> None:
        self._job, self._proposer = job, proposer

    def keyphrases(self, scores: PhraseScores) -> list[Keyphrase]:
        job, proposer = self._job, self._proposer
        texts = {name: cleaned.text for name, cleaned in job.fields.items()}
        chooser = Chooser(texts, job.all_tokens, scores, proposer.vocabulary, job.options)
        phrases = chooser.phrases(proposer.decoding)
        keyphrases = [self._keyphrase(phrase) for phrase in phrases]
        if job.options.explain:
            self._explain(phrases, keyphrases)
        return sorted(keyphrases, key=lambda keyphrase: (-keyphrase["score"], keyphrase["key"]))

    def _keyphrase(self, phrase: Phrase) -> Keyphrase:
        job, length = self._job, len(phrase.stems)
        return Keyphrase(
            text=phrase.text,
            key=self._proposer.vocabulary.tokeniser.phrase_key(phrase.text),
            kind=phrase.kind,
            score=phrase.score,
            spans=[job.span(job.all_tokens, at, length) for at in phrase.positions[:MOST_SPANS]],
        )

    def _explain(self, phrases: list[Phrase], keyphrases: list[Keyphrase]) -> None:
        """Each phrase is explained in the first window that holds it, or else the very first."""
        finders = [PhraseFinder(window) for window in self._job.windows]
        rows_by_window = defaultdict(list)
        for row, phrase in enumerate(phrases):
            holding = (n for n, one in enumerate(finders) if one.first(phrase.stems) is not None)
            rows_by_window[next(holding, 0)].append(row)
        for number, rows in rows_by_window.items():
            window = self._job.windows[number]
            table = word_weights(self._proposer, window, [phrases[row].stems for row in rows])
            for row, weights in zip(rows, table, strict=True):
                keyphrases[row]["evidence"] = [
                    Evidence(**self._job.span(window, at), weight=round(weights.item(at), 4))
                    for at in np.argsort(-weights, kind="stable")[:EVIDENCE_SPANS].tolist()
                    if weights[at] > 0
                ]
