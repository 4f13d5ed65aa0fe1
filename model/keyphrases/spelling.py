"""How a phrase is written in a result."""

import re
from collections import ChainMap, Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from model.inputs.spans import is_phrase
from model.record import FieldName
from model.text.capitals import Capital, could_be_name, in_title_case
from model.text.name_words import GIVEN_NAMES, NAME_ENDINGS, NAME_HEADS, NAME_PARTS
from model.text.title_names import names_in
from model.text.tokens import Gap, Stems, Tokens
from model.text.words import STOP_WORDS, Kind, looks_like_adjective
from model.vocabulary.casing import in_usual_case, without_styling
from model.vocabulary.vocabulary import UNKNOWN, Vocabulary

_COMPARED = 8  # Occurrences of a phrase or word; more would rarely change its spelling.
_INFLECTION = re.compile(r"(ies|y|[eis]+)$")
_SENTENCE_BREAK = re.compile(r"""(^|(?<!\bv)\.|[?!:—•\n]| [-–])[ "'“‘(\[]*$""")
_POSSESSIVE = re.compile(r"'s$|(?<=s)'$")
_LONE_INITIAL = re.compile(r"(?<!\.)\b[A-Z]\.$")


class Speller:
    """Spells the phrases of one record, with the capitals that belong to their words."""

    def __init__(self, texts: Mapping[FieldName, str], tokens: Tokens, vocabulary: Vocabulary):
        self._texts, self._tokens, self._vocabulary = texts, tokens, vocabulary

    def same_word(self, stems: Stems, positions: list[int]) -> list[int]:
        """The positions of the word that the record means by a phrase of one stem.

        Tokenisation 1 joins "universe" to "university" and "AIDS" to "aid". The word that the
        record uses most is taken, a noun before an adjective.
        """
        if len(stems) > 1 or len(positions) < 2 or self._vocabulary.tokeniser.version > 1:
            return positions
        groups: dict[tuple[str, bool], list[int]] = defaultdict(list)
        for first in positions:
            field, start, end = self._tokens.place(first)
            word = self._texts[field][start:end].removesuffix("'s")
            is_acronym = word.removesuffix("s").isupper() and not self._texts[field].isupper()
            groups[_INFLECTION.sub("", word.lower()), is_acronym].append(first)

        def preference(group: list[int]) -> tuple[bool, bool, int]:
            field, start, end = self._tokens.place(group[0])
            is_noun = not looks_like_adjective(self._texts[field][start:end])
            is_stop_word = self._tokens.kinds[group[0]] >= int(Kind.STOP)
            return not is_stop_word, is_noun, len(group) + (field == "title")

        return max(groups.values(), key=preference)

    def spell(self, stems: Stems, positions: Sequence[int]) -> str:
        """The phrase's text, or nothing if its words do not make a phrase."""
        usual = self._vocabulary.usual_spelling
        if not positions:
            return usual(stems) or self._word_by_word(stems)
        text = self._present(stems, positions)
        if _POSSESSIVE.search(text) and not _POSSESSIVE.search(usual(stems)):
            return _POSSESSIVE.sub("", text)
        return "" if text in STOP_WORDS or _LONE_INITIAL.search(text) else text

    def _present(self, stems: Stems, positions: Sequence[int]) -> str:
        """The record's spelling, from where capitals were the author's free choice, if anywhere."""
        places = [self._tokens.place(first, len(stems)) for first in positions[:_COMPARED]]
        free = Counter(
            self._texts[field][start:end]
            for field, start, end in places
            if self._is_free(field, start, end)
        )
        if free:  # The spelling with the fewest capitals, and of those the commonest.
            return min(free, key=lambda text: (sum(map(str.isupper, text)), -free[text]))
        field, start, end = places[-1]
        text, shouted = self._texts[field][start:end], self._is_shouted(field, start, end)
        names = names_in(self._texts[field]) if field == "title" else []
        if any(name_start <= start and end <= name_end for name_start, name_end in names):
            return text
        capitals = self._capitals(positions[len(places) - 1], len(stems), shouted=shouted)
        if field in self._in_sentence_case and not shouted:  # Only the first word is in doubt.
            opening, space, rest = text.partition(" ")
            is_name = rest[:1].isupper() and rest.rpartition(" ")[2].istitle()
            return text if is_name else without_styling(opening, capitals) + space + rest
        unstyled = without_styling(text, capitals, shouted=shouted)
        if unstyled.istitle() and unstyled.rpartition(" ")[2].lower() in NAME_ENDINGS:
            return unstyled  # Even where cataloguers write "Supreme court".
        *modifiers, head = unstyled.split()
        if len(modifiers) == 1 and head.istitle() and head.lower() in NAME_PARTS:
            return unstyled.title() if shouted else text  # Not "mongol Empire".
        usual = self._vocabulary.usual_spelling(stems)
        is_same = usual.lower() == text.lower() and (shouted or not usual.isupper())  # Not ALICE.
        is_half_name = usual[:1].islower() and unstyled[:1].isupper()  # Listed as "new England".
        if self._vocabulary.towers and is_same and not usual.islower() and not is_half_name:
            return usual  # A name of common words, such as "Cold War".
        return unstyled

    def _word_by_word(self, stems: Stems) -> str:
        """Spells an absent phrase that has no usual spelling."""
        text, vocabulary = " ".join(map(self._word, stems)), self._vocabulary
        if not is_phrase(text, vocabulary.tokeniser):
            return ""
        return in_usual_case(text, vocabulary.capitalised)

    def _word(self, stem: int) -> str:
        if len(in_record := np.flatnonzero(self._tokens.stems == stem)):
            return self._present((stem,), in_record.tolist())
        return self._vocabulary.outputs[int(np.argmax(self._vocabulary.output_stems == stem))]

    def _capitals(self, first: int, length: int, *, shouted: bool) -> Mapping[str, str]:
        """How the words at this place are written when their case is not a matter of style."""
        positions = range(first, first + length)
        words = self._tokens.words[first : first + length]
        is_common = (self._vocabulary.input_ids(words) != UNKNOWN).tolist()
        own: dict[str, str] = {}
        for word, common in zip(words, is_common, strict=True):
            own |= self._free_spellings(word, is_common=common)
        usual = self._vocabulary.capitalised
        if shouted:
            names = self._shouted_names(positions, is_common)
            return ChainMap(own, self._acronyms(positions), usual, names)
        return ChainMap(own, self._names(positions, is_common), usual)

    def _free_spellings(self, word: int, *, is_common: bool) -> dict[str, str]:
        """The record's own spelling of a word in mid-sentence. Its capital on a common word is
        passed over: that comes from a name such as "Energy Policy"."""
        own: dict[str, str] = {}
        for position in np.flatnonzero(self._tokens.words == word)[:_COMPARED]:
            field, start, end = self._tokens.place(position)
            written = self._texts[field][start:end]
            is_own_choice = self._is_free(field, start, end) and not (
                is_common and written.istitle()
            )
            if is_own_choice and not own.get(written.lower(), "").islower():
                own[written.lower()] = written
        return own

    def _names(self, positions: range, is_common: list[bool]) -> dict[str, str]:
        """The words here that belong to a name, by their lower case."""
        written = {at: self._written(at, self._texts).removesuffix("'s") for at in positions}
        names = {
            at
            for at, common in zip(positions, is_common, strict=True)
            if self._is_name_alone(at, written[at], is_common=common)
        }
        for at in positions:
            if self._is_name_with_next(at - 1):
                names |= {at - 1, at}
            elif at - 1 in names and self._ends_name(at):
                names.add(at)
        if names:
            names |= {at for at in positions if written[at].lower() in NAME_PARTS}
            names |= {at for at in positions if at + 1 in names and _opens_name(written[at])}
        words = [written[at] for at in positions if at in names]
        return {piece.lower(): piece for word in words for piece in word.split("'")}

    def _is_name_alone(self, at: int, word: str, *, is_common: bool) -> bool:
        """Whether a capitalised word is unknown, or one that authors usually capitalise."""
        if self._tokens.capitals[at] == int(Capital.NAME) and not is_common and could_be_name(word):
            return True
        return word.istitle() and self._vocabulary.capitalised.get(word.lower()) == word

    def _is_name_with_next(self, at: int) -> bool:
        """Whether two words are a person's name, or one that authors list, such as "New York"."""
        if not self._capitals_go_on(at):
            return False
        if self._written(at, self._texts).lower() in GIVEN_NAMES:
            return True
        pair = tuple(self._tokens.stems[at : at + 2].tolist())
        return self._vocabulary.usual_spelling(pair).istitle()

    def _ends_name(self, at: int) -> bool:
        is_ending = self._written(at, self._texts).lower() in NAME_ENDINGS
        return is_ending and not self._capitals_go_on(at)

    def _capitals_go_on(self, at: int) -> bool:
        """Whether this word and the next both have a capital, with only a space between them."""
        if not 0 <= at < len(self._tokens) - 1 or self._tokens.gaps[at + 1] != int(Gap.SPACE):
            return False
        return bool(self._tokens.capitals[at : at + 2].min() >= int(Capital.STYLED))

    def _shouted_names(self, positions: range, is_common: list[bool]) -> dict[str, str]:
        """The shouted words that seem part of a name, with the capital that a name has."""
        written = [self._written(at, self._texts).removesuffix("'S") for at in positions]
        words, usual = [word.title() for word in written], self._vocabulary.capitalised
        names = {
            word
            for word, common in zip(words, is_common, strict=True)
            if usual.get(word.lower()) == word
            or (not common and word.isalpha() and len(word) > 4 and could_be_name(word))
        }
        for word, following in pairwise(words):
            if word.lower() in GIVEN_NAMES:
                names |= {word, following}
        if names:
            names |= {word for word in words if word.lower() in NAME_PARTS}
        return {name.lower(): name for name in names}

    def _acronyms(self, positions: range) -> dict[str, str]:
        """The shouted words that are spelt like an acronym, as the tokeniser read each."""
        stem_of, usual = self._vocabulary.tokeniser.rules.stem_of, self._vocabulary.capitalised
        read = [self._written(at, self._unshouted_texts) for at in positions]
        return {
            word.lower(): word
            for word in read
            if word.isupper() or stem_of(usual.get(word, word)) != stem_of(word)
        }

    def _written(self, position: int, texts: Mapping[FieldName, str]) -> str:
        field, start, end = self._tokens.place(position)
        return texts[field][start:end]

    def _is_free(self, field: FieldName, start: int, end: int) -> bool:
        """Whether the author was free to choose the case of what stands here."""
        if field not in self._in_sentence_case or self._is_shouted(field, start, end):
            return False
        return not _SENTENCE_BREAK.search(self._texts[field][max(0, start - 5) : start])

    def _is_shouted(self, field: FieldName, start: int, end: int) -> bool:
        """Whether this part of a field is in capitals for emphasis or style."""
        text = self._texts[field][start:end]
        return not text.islower() and text != self._unshouted_texts[field][start:end]

    @cached_property
    def _unshouted_texts(self) -> Mapping[FieldName, str]:
        return self._vocabulary.tokeniser.rules.without_shouting(self._texts)

    @cached_property
    def _in_sentence_case(self) -> set[FieldName]:
        """The fields whose capitals, inside a sentence, are those of names."""
        return {
            field
            for field, text in self._texts.items()
            if not text.isupper() and not in_title_case(text, field)
        }


def _opens_name(word: str) -> bool:
    """Whether a word belongs to the name after it: "Hurricane Katrina", "Jeanette Winterson"."""
    return word.istitle() and word.isalpha() and (word.lower() in NAME_HEADS or could_be_name(word))
