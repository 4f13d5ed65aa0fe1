"""The spans that the span head scores highest."""

from typing import NamedTuple

import numpy as np

from model.arrays import Floats, Ints, values_at
from model.decoding.candidates import Evidence, Phrases
from model.decoding.search import Chances
from model.inputs.source import Sources
from model.inputs.spans import Spans
from model.text.phrases import runs_of

TOP_SPANS = 24
_NO_ODDS = 1e-9  # Those of a phrase that is not in the text.


class BestSpans(NamedTuple):
    """The first span of each proposed phrase, window by window."""

    spans: Ints
    chances: Floats


class SpanSource:
    """Proposes the best spans. As in training, a phrase's odds sum those of its occurrences."""

    def __init__(self, sources: Sources, span_logits: Floats) -> None:
        self._spans = spans = sources.spans
        self._odds = spans.phrases.totals(np.exp(spans.layout.flat(span_logits).clip(-20, 20)))
        best = _best_of_each_window(spans, self._odds)
        table = runs_of(sources.tokens.stems, spans.lasts[best], spans.lengths[best])
        self.proposed = Phrases.of(spans.layout.rows[best], table)
        odds = self._odds[spans.phrases.of[best]]
        self.best = BestSpans(best, (odds / (1 + odds)).astype(np.float32))

    def evidence(self, phrases: Phrases) -> Evidence:
        rows = self._spans.phrases.find(phrases.hashes, phrases.owners)
        return {"span_logit": np.log(values_at(self._odds, rows, _NO_ODDS))}


def _best_of_each_window(spans: Spans, odds: Chances) -> Ints:
    """The first spans of the phrases with the greatest odds."""
    at_firsts = np.zeros(len(spans.starts), np.float32)
    at_firsts[spans.phrases.firsts] = odds
    padded = spans.layout.padded(at_firsts)
    columns = np.argsort(-padded, kind="stable")[:, :TOP_SPANS]
    best: Ints = spans.layout.starts[:, None] + columns
    return best[np.take_along_axis(padded, columns, 1) > 0]
