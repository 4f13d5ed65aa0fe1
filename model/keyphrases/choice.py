"""Which of a record's scored phrases a caller gets."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, islice
from operator import itemgetter
from typing import Protocol

from model.decoding.proposals import SCORE_DECIMALS
from model.decoding.settings import LEADERS, Decoding, Ranker
from model.keyphrases.exclusion import exclusions
from model.keyphrases.lookalikes import is_garbled, is_namesake, is_sibling
from model.keyphrases.names import Names, Stretch
from model.keyphrases.ranking import PhraseScores
from model.keyphrases.selection import Phrase, distinct, is_lone_adjective, without_redundant
from model.keyphrases.spelling import Speller
from model.record import FieldName
from model.text.capitals import Capital
from model.text.tokens import PhraseFinder, Stems, Tokens
from model.vocabulary.vocabulary import Vocabulary


class ChoiceOptions(Protocol):
    """The options that bear on the choice of phrases."""

    @property
    def max_present(self) -> int: ...
    @property
    def max_absent(self) -> int: ...
    @property
    def min_present(self) -> int: ...
    @property
    def min_score(self) -> float | None: ...
    @property
    def exclude(self) -> Sequence[str]: ...


class Chooser:
    """Chooses and spells the phrases of one record."""

    def __init__(
        self,
        texts: Mapping[FieldName, str],
        tokens: Tokens,
        scores: PhraseScores,
        vocabulary: Vocabulary,
        options: ChoiceOptions,
    ) -> None:
        self._tokens, self._scores, self._vocabulary = tokens, scores, vocabulary
        self._texts, self._options = texts, options
        self._in_title = tokens.in_title
        self._title_only = list(texts) == ["title"]
        self._speller = Speller(texts, tokens, vocabulary)
        self._finder, self._names = PhraseFinder(tokens), Names(texts, tokens, vocabulary)
        self._exclusions = exclusions(tuple(options.exclude), vocabulary.tokeniser)
        self._ranking = sorted(scores.items(), key=itemgetter(1), reverse=True)

    def phrases(self, decoding: Decoding) -> list[Phrase]:
        """The phrases to return, within the caller's limits."""
        least = self._options.min_score
        ranked = self._own_choice(decoding) if least is None else self._above(least, least)
        limits = {"present": self._options.max_present, "absent": self._options.max_absent}
        taken: Counter[str] = Counter()
        phrases = []
        for phrase in distinct(ranked):
            taken[phrase.kind] += 1
            if taken[phrase.kind] <= limits[phrase.kind]:
                phrases.append(phrase)
        return phrases

    def _own_choice(self, decoding: Decoding) -> list[Phrase]:
        """The phrases above the model's cuts, and more present ones if `min_present` asks."""
        high_cut, absent_cut = decoding.present.cut, decoding.absent.cut
        if self._title_only:  # A few words can mislead about the whole field.
            absent_cut = max(absent_cut, high_cut)
        likely = [
            phrase
            for phrase in self._above(self._present_cut(decoding.present), absent_cut)
            if phrase.positions or phrase.score >= high_cut or not self._is_doubtful(phrase)
        ]
        present = [phrase for phrase in likely if phrase.positions]
        sound = (one for one in likely if one.positions or not self._is_misleading(one, present))
        chosen = list(self._tidied(self._one_form_each(sound)))
        missing = self._options.min_present - sum(phrase.kind == "present" for phrase in chosen)
        if missing <= 0:
            return chosen
        # A sub-phrase or an adjective is taken only when the text has nothing else left.
        tidy = self._tidied(chain(chosen, self._above(0, math.inf)), keep_longer=True)
        more = distinct(chain(chosen, tidy, self._above(0, math.inf)))
        return list(islice(more, len(chosen) + missing))

    def _present_cut(self, ranker: Ranker) -> float:
        present = (score for stems, score in self._ranking if self._is_in_text(stems))
        return ranker.cut * ranker.cut_scale(islice(present, LEADERS))

    def _is_in_text(self, stems: Stems) -> bool:
        return stems in self._scores.present or self._finder.first(stems) is not None

    def _is_misleading(self, phrase: Phrase, present: list[Phrase]) -> bool:
        """Whether an absent phrase is off the topic, or only looks right."""
        return self._vocabulary.towers is not None and (
            phrase.stems not in self._scores.on_topic
            or is_sibling(phrase, self._texts.values())
            or is_namesake(phrase, self._texts.get("title", ""))
            or is_garbled(phrase, present, self._vocabulary.lexicon)
        )

    def _one_form_each(self, phrases: Iterator[Phrase]) -> Iterator[Phrase]:
        """Drops an absent phrase that has a better one's words, in any form or order.

        So "recommendation systems" never follows "recommender systems", nor "capital social"
        "social capital".
        """
        seen: set[Stems] = set()
        for phrase in phrases:
            roots = tuple(sorted(self._roots_of(phrase)))
            if phrase.positions or roots not in seen:
                yield phrase
            seen.add(roots)

    def _roots_of(self, phrase: Phrase) -> Stems:
        if not phrase.positions:
            return self._vocabulary.tokeniser.phrase_roots(phrase.text)
        first = phrase.positions[0]
        return tuple(self._tokens.roots[first : first + len(phrase.stems)].tolist())

    def _tidied(self, phrases: Iterator[Phrase], *, keep_longer: bool = False) -> Iterator[Phrase]:
        """Drops lone adjectives, repeats and nested phrases, and makes names whole."""
        usual = self._vocabulary.usual_spelling
        nouns = (phrase for phrase in phrases if not is_lone_adjective(phrase, usual))
        whole = distinct(filter(None, map(self._whole_name, nouns)))
        return without_redundant(whole, keep_longer=keep_longer)

    def _above(self, present_cut: float, absent_cut: float) -> Iterator[Phrase]:
        """The phrases that reach the cut of their kind, spelt, and best first."""
        for stems, exact_score in self._ranking:
            score = round(exact_score, SCORE_DECIMALS)
            if score < min(present_cut, absent_cut):
                return
            if score < present_cut and stems in self._scores.present:
                continue  # Most are of this kind, and need not be looked for.
            phrase = Phrase.found(stems, score, self._finder.positions(stems))
            if score >= (present_cut if phrase.positions else absent_cut) and self._spell(phrase):
                yield phrase

    def _spell(self, phrase: Phrase) -> bool:
        """Gives the phrase its text. False if it has none, or the caller excluded it."""
        phrase.positions = self._speller.same_word(phrase.stems, phrase.positions)
        phrase.text = self._speller.spell(phrase.stems, phrase.positions)
        return bool(phrase.text) and not self._exclusions.cover(phrase, self._finder)

    def _is_doubtful(self, phrase: Phrase) -> bool:
        """Whether an absent phrase must reach the higher cut of present ones.

        It must if the text has it in another form, so that it adds little; or if it brings in a
        place or a person, which is plainly wrong unless right.
        """
        if not self._vocabulary.towers:
            return False
        if self._has_roots_of(phrase.text):
            return True
        words = self._vocabulary.tokeniser.split(phrase.text)
        names = (word for word in words if word.removesuffix("'s").istitle())
        return not all(map(self._has_roots_of, names))

    def _has_roots_of(self, text: str) -> bool:
        """Whether the record has these words in a row, in any of their forms."""
        return self._root_finder.first(self._vocabulary.tokeniser.phrase_roots(text)) is not None

    def _whole_name(self, phrase: Phrase) -> Phrase | None:
        """The phrase itself or, if the record has it only as part of a name, that name."""
        length, tokens = len(phrase.stems), self._tokens
        # Where capitals are a matter of style, they do not show whether a name goes on.
        places = [at for at in phrase.positions if not self._in_title[at]] or phrase.positions
        if not places or self._vocabulary.tokeniser.version == 1:
            return phrase
        if work := _always(self._names.work_round, places, length):
            return self._phrase_at(*work, least_score=phrase.score)
        if not (name := _always(self._names.name_round, places, length)):
            return phrase
        start, end = name
        if tuple(tokens.stems[start:end].tolist()) in self._scores:
            return self._phrase_at(start, end)
        is_all_name = (tokens.capitals[start:end] >= int(Capital.PARTICLE)).all()
        return phrase if is_all_name and length > 1 else None

    def _phrase_at(self, start: int, end: int, least_score: float = 0) -> Phrase | None:
        stems = tuple(self._tokens.stems[start:end].tolist())
        score = round(max(self._scores.get(stems, 0), least_score), SCORE_DECIMALS)
        phrase = Phrase.found(stems, score, self._finder.positions(stems))
        return phrase if self._spell(phrase) else None

    @cached_property
    def _root_finder(self) -> PhraseFinder:
        return PhraseFinder(self._tokens, by_roots=True)


def _always(
    stretch_round: Callable[[int, int], Stretch | None], places: list[int], length: int
) -> Stretch | None:
    """The stretch round a phrase's first place, if there is one round each of its places."""
    is_always = all(stretch_round(at, length) for at in places)
    return stretch_round(places[0], length) if is_always else None
