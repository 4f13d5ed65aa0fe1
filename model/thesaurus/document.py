"""A record as the model has read it, which is all that the choice of subjects looks at."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from model.arrays import Flags, Floats, Ints
from model.record import FieldName, Record
from model.text.cleaning import clean
from model.text.phrases import table_of_tuples
from model.text.tokens import Stems, Tokeniser, Tokens
from model.text.words import Kind

ABSTRACT_TOKENS = 400
_MOST_PHRASES = 48  # The others score next to nothing.

# Unlike a keyphrase, a label may turn on a number or a letter: "Grade 4", "Vitamin A".
IS_CONTENT: Flags = np.ones(max(Kind) + 1, np.bool_)
IS_CONTENT[[Kind.STOP, Kind.JOINER, Kind.MARK]] = False


@dataclass(frozen=True)
class Document:
    texts: Mapping[FieldName, str]  # Cleaned.
    tokens: Tokens
    phrase_scores: Mapping[Stems, float] = field(default_factory=dict)  # Present and absent.

    @classmethod
    def without_phrases(cls, record: Record, tokeniser: Tokeniser) -> "Document":
        """Cleans and tokenises a record, which needs no network."""
        texts = {
            name: clean(raw, name, tokeniser.version).text for name, raw in record.fields().items()
        }
        return cls(texts, tokeniser.tokenise(texts))

    @cached_property
    def content(self) -> Ints:
        """The positions of the tokens that are neither stop words nor punctuation."""
        return IS_CONTENT[self.tokens.kinds].nonzero()[0]

    @cached_property
    def in_title(self) -> Flags:
        return self.tokens.in_title

    @cached_property
    def phrases(self) -> tuple[Ints, Floats]:
        """The table of the model's best phrases, as in `model.text.phrases`, and their scores."""
        scores = self.phrase_scores
        best = sorted(scores, key=scores.__getitem__, reverse=True)[:_MOST_PHRASES]
        return table_of_tuples(best), np.array([scores[stems] for stems in best], np.float32)

    @cached_property
    def mention_weight(self) -> float:
        """What one mention counts for: less in a full text, which names much in passing."""
        return ABSTRACT_TOKENS / max(ABSTRACT_TOKENS, len(self.tokens))

    def written(self, position: int) -> str:
        """Gives a token as the cleaned text spells it."""
        name, start, end = self.tokens.place(position)
        return self.texts[name][start:end]
