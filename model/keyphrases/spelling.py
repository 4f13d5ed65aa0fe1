"""How a phrase is written in a result."""

import re
from collections import ChainMap, Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from model.inputs.spans import is_phrase
from model.record import FieldName
from model.text.tokens import Tokens
from model.text.words import STOP_WORDS, Kind, looks_like_adjective, phrase_hash
from model.vocabulary.casing import in_usual_case, without_styling
from model.vocabulary.vocabulary import UNKNOWN, Vocabulary

_COMPARED = 8  # Occurrences of a phrase or word; more would rarely change its spelling.
_INFLECTION = re.compile(r"(ies|y|[eis]+)$")
_SENTENCE_BREAK = re.compile(r"""(^|[.?!:—•]| [-–])[ "'“‘(\[]*$""")


class Speller:
    """For the phrases of one record."""

    def __init__(self, texts: Mapping[FieldName, str], tokens: Tokens, vocabulary: Vocabulary):
        self._texts, self._tokens, self._vocabulary = texts, tokens, vocabulary

    def same_word(self, stems: Sequence[int], positions: list[int]) -> list[int]:
        """A stem joins "universe" to "university" and "AIDS" to "aid". For a phrase of one word,
        the positions of the word that the record uses most, a noun before an adjective."""
        if len(stems) > 1 or len(positions) < 2:
            return positions
        groups: dict[tuple[str, bool], list[int]] = defaultdict(list)
        for first in positions:
            field, start, end = self._tokens.place(first)
            word = self._texts[field][start:end].removesuffix("'s")
            is_acronym = word.removesuffix("s").isupper() and not self._texts[field].isupper()
            groups[_INFLECTION.sub("", word.lower()), is_acronym].append(first)

        def standing(group: list[int]) -> tuple[bool, bool, int]:
            field, start, end = self._tokens.place(group[0])
            is_noun = not looks_like_adjective(self._texts[field][start:end])
            is_stop_word = self._tokens.kinds[group[0]] >= int(Kind.STOP)
            return not is_stop_word, is_noun, len(group) + (field == "title")

        return max(groups.values(), key=standing)

    def spell(self, stems: Sequence[int], positions: Sequence[int]) -> str:
        """Empty if the words do not make a phrase."""
        if not positions:
            return self.usual(stems) or self._word_by_word(stems)
        text = self._present(positions, len(stems))
        if text.endswith("'s") and not self.usual(stems).endswith("'s"):
            return text.removesuffix("'s")
        return "" if text in STOP_WORDS or text.endswith(".") else text

    def usual(self, stems: Sequence[int]) -> str:
        """How authors spell the phrase, or nothing if they rarely list it."""
        return self._vocabulary.lexicon.spellings_of(np.array([phrase_hash(stems)]))[0]

    def _present(self, positions: Sequence[int], length: int) -> str:
        """The record's spelling, from where capitals were the author's free choice, if anywhere."""
        places = [self._tokens.place(first, length) for first in positions[:_COMPARED]]
        if free := Counter(self._texts[f][i:j] for f, i, j in places if self._is_free(f, i)):
            return min(free, key=lambda text: (sum(map(str.isupper, text)), -free[text]))
        field, start, end = places[-1]
        text = self._texts[field][start:end]
        capitals = self._capitals(positions[len(places) - 1], length)
        opening, space, rest = text.partition(" ")
        if field in self._in_sentence_case and not rest.istitle():
            return without_styling(opening, capitals) + space + rest  # Only this word is in doubt.
        return without_styling(text, capitals, shouted=self._texts[field].isupper())

    def _word_by_word(self, stems: Sequence[int]) -> str:
        text = " ".join(map(self._word, stems))
        return (
            in_usual_case(text, self._vocabulary.capitalised)
            if is_phrase(text, self._vocabulary.tokeniser)
            else ""
        )

    def _word(self, stem: int) -> str:
        if len(in_record := np.flatnonzero(self._tokens.stems == stem)):
            return self._present(in_record.tolist(), 1)
        return self._vocabulary.outputs[int(np.argmax(self._vocabulary.output_stems == stem))]

    def _capitals(self, first: int, length: int) -> Mapping[str, str]:
        """The record's own free spellings of these words, before the usual ones. Its capital on a
        common word is passed over: that comes from a name such as "Energy Policy"."""
        own: dict[str, str] = {}
        words = self._tokens.words[first : first + length]
        for word, is_common in zip(
            words, self._vocabulary.input_ids(words) != UNKNOWN, strict=True
        ):
            for position in np.flatnonzero(self._tokens.words == word)[:_COMPARED]:
                field, start, end = self._tokens.place(position)
                written = self._texts[field][start:end]
                telling = self._is_free(field, start) and not (is_common and written.istitle())
                if telling and not own.get(written.lower(), "").islower():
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
