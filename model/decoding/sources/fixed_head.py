"""The phrase bank of a model without towers: a fixed list, scored inside the encoder."""

import numpy as np

from model.arrays import group, values_at
from model.decoding.backend import Encoding
from model.decoding.candidates import Evidence, Phrases
from model.inputs.source import Sources
from model.text.phrases import table_of
from model.vocabulary.vocabulary import Vocabulary

_NOT_PROPOSED = -9.0  # The logit of a phrase that the head did not put forward.


class FixedHeadSource:
    """Proposes the fixed head's best phrases. Without a head, its evidence is constant."""

    def __init__(self, sources: Sources, encoding: Encoding, vocabulary: Vocabulary) -> None:
        windows = len(sources.windows)
        ids, logits = encoding.subject_ids, encoding.subject_logits
        self._has_head = ids is not None
        if ids is None or logits is None:
            ids, logits = np.empty((windows, 0), np.int64), np.empty((windows, 0), np.float32)
        self._logits = logits
        hashes, owners = vocabulary.subjects[ids].ravel(), np.arange(windows).repeat(ids.shape[1])
        self._groups = group(hashes, owners)
        absent = sources.spans.phrases.find(hashes, owners) < 0
        table = table_of(vocabulary.lexicon.spellings_of(hashes[absent]), vocabulary.tokeniser)
        self.proposed = Phrases(owners[absent], table, hashes[absent])

    def evidence(self, phrases: Phrases) -> Evidence:
        rows = self._groups.find(phrases.hashes, phrases.owners)
        logits = values_at(self._logits.ravel()[self._groups.firsts], rows, _NOT_PROPOSED)
        evidence = {
            "head_logit": (logits - _NOT_PROPOSED) / 4,
            "head_named": logits > _NOT_PROPOSED,
        }
        if not self._has_head:
            return evidence | {"best_head_logit": np.zeros(len(phrases))}
        best = self._logits[phrases.owners, 0]
        return evidence | {"best_head_logit": best / 4, "bank_logit": logits}
