"""How a phrase is written in a result."""

import re
from collections import ChainMap, Counter
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from model.records.record import FieldName
from model.text.casing import in_usual_case, without_styling
from model.text.spans import is_phrase
from model.text.tokens import Tokens
from model.text.vocabulary import Vocabulary
from model.text.words import phrase_hash

_OCCURRENCES_COMPARED = 8
_SENTENCE_BREAK = re.compile(r"""(^|[.?!:—•]| [-–])[ "'“‘(\[]*$""")


class Speller:
    """For the phrases of one record."""

    def __init__(self, texts: Mapping[FieldName, str], tokens: Tokens, vocabulary: Vocabulary):
        self._texts, self._tokens, self._vocabulary = texts, tokens, vocabulary

    def spell(self, stems: Sequence[int], positions: Sequence[int]) -> str:
        """Empty if the words of an absent phrase do not make a phrase."""
        return self._present(positions, len(stems)) if positions else self._absent(stems)

    def _present(self, positions: Sequence[int], length: int) -> str:
        """As the record spells it where capitals were the author's free choice, if anywhere."""
        places = [self._tokens.place(first, length) for first in positions[:_OCCURRENCES_COMPARED]]
        free = [self._texts[f][start:end] for f, start, end in places if self._is_free(f, start)]
        if free:
            counts = Counter(free)
            return min(counts, key=lambda text: (sum(map(str.isupper, text)), -counts[text]))
        field, start, end = places[-1]
        text = self._texts[field][start:end]
        usual = self._own_spellings(positions[len(places) - 1], length)
        opening, space, rest = text.partition(" ")
        if field in self._in_sentence_case and not rest.istitle():
            return (
                without_styling(opening, usual) + space + rest
            )  # Only the first word is in doubt.
        return without_styling(text, usual, shouted=self._texts[field].isupper())

    def _absent(self, stems: Sequence[int]) -> str:
        if usual := self._vocabulary.lexicon.spellings_of(np.array([phrase_hash(stems)]))[0]:
            return usual
        text = " ".join(map(self._word, stems))
        return in_usual_case(text, self._vocabulary.capitalised) if is_phrase(text) else ""

    def _word(self, stem: int) -> str:
        if len(in_record := np.flatnonzero(self._tokens.stems == stem)):
            return self._present(in_record.tolist(), 1)
        return self._vocabulary.outputs[int(np.argmax(self._vocabulary.output_stems == stem))]

    def _own_spellings(self, first: int, length: int) -> Mapping[str, str]:
        """The record's own free spellings of these words, before the usual ones."""
        own: dict[str, str] = {}
        for word in self._tokens.words[first : first + length].tolist():
            for position in np.flatnonzero(self._tokens.words == word)[:_OCCURRENCES_COMPARED]:
                field, start, end = self._tokens.place(position)
                written = self._texts[field][start:end]
                if self._is_free(field, start) and not own.get(written.lower(), "").islower():
                    own[written.lower()] = written
        return ChainMap(own, self._vocabulary.capitalised)

    def _is_free(self, field: FieldName, start: int) -> bool:
        before = self._texts[field][max(0, start - 5) : start]
        return field in self._in_sentence_case and not _SENTENCE_BREAK.search(before)

    @cached_property
    def _in_sentence_case(self) -> set[FieldName]:
        """The fields whose capitals, inside a sentence, are those of names."""
        return {
            field
            for field, text in self._texts.items()
            if not text.isupper() and not (field == "title" and _in_title_case(text))
        }


def _in_title_case(title: str) -> bool:
    initials = [word[0] for word in title.split()[1:] if len(word) > 4]
    return 2 * sum(map(str.islower, initials)) <= len(initials)
