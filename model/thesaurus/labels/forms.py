"""Every wording of every label of a thesaurus, tokenised as a record would be."""

from array import array
from collections.abc import Iterator, Sequence
from enum import IntEnum
from operator import mul
from typing import NamedTuple

import numpy as np

from model.arrays import Flags, Ints, Lists
from model.text.english import english_words
from model.text.tokens import Tokeniser
from model.text.words import HASH_BASE, Kind, word_hash
from model.thesaurus.concepts import Concept
from model.thesaurus.document import IS_CONTENT
from model.thesaurus.labels.wordings import wording_of

LONGEST_FORM = 12  # In tokens. A longer form is found by its words alone.
POWERS: Ints = HASH_BASE ** np.arange(LONGEST_FORM)  # They wrap round, as all hashes here do.
_PYTHON_POWERS = POWERS.tolist()
_SHORT_ACRONYM = 4


class Role(IntEnum):
    """What a form is to its concept. The first three name it."""

    MAIN = 0  # The preferred label in natural order. Every concept has one.
    PREFERRED = 1  # Another wording of that label.
    ALTERNATIVE = 2
    PART = 3  # Of a subdivided preferred label.
    QUALIFIER = 4  # Of the preferred label.


class Forms(NamedTuple):
    """A row for each form, concept after concept."""

    concepts: Ints
    roles: Ints
    keys: Ints  # As `phrase_key` gives them.
    is_qualified: Flags  # Whether its label has a qualifier, which the form leaves out.
    needs_capitals: Flags  # True of an acronym that could be taken for a word.
    stems: Lists  # Of all its tokens.
    roots: Lists  # Of its content words.


def phrase_key(stems: Sequence[int]) -> int:
    """Hashes stems in their order, to the value that `POWERS` gives in NumPy."""
    total: int = sum(map(mul, stems, _PYTHON_POWERS))
    if len(stems) > LONGEST_FORM:
        total += sum(stems)  # Or else its first words alone would match it.
    return (total + 2**63) % 2**64 - 2**63


def phrase_keys(table: Ints) -> Ints:
    """Gives `phrase_key` of each row of a table that has zeros before each phrase."""
    places = (table != 0).cumsum(axis=1) - 1
    keys: Ints = np.einsum("pw,pw->p", table, POWERS[places])
    return keys


def forms_of(concepts: list[Concept], tokeniser: Tokeniser) -> Forms:
    # Some thesauri are all in capitals, which then say nothing about acronyms.
    shouts = sum(concept.label.isupper() for concept in concepts) > 0.8 * len(concepts)
    shouts = shouts and any(" " in concept.label for concept in concepts)
    words = _Words(tokeniser)
    rows, stems, roots = array("q"), array("q"), array("q")
    stem_starts, root_starts = array("q", [0]), array("q", [0])
    for index, concept in enumerate(concepts):
        seen = set()
        for text, role, is_qualified in _texts_of(concept, shouts=shouts):
            tokens = [words[token] for token in tokeniser.split(text)]
            own_stems = [token.stem for token in tokens]
            key = phrase_key(own_stems)
            if role <= Role.ALTERNATIVE and key in seen:
                continue
            seen.add(key)
            rows.extend((index, role, key, is_qualified, _needs_capitals(text)))
            stems.extend(own_stems)
            if any(token.is_content and not token.is_letter for token in tokens):
                roots.extend([token.root for token in tokens if token.is_content])
            stem_starts.append(len(stems))
            root_starts.append(len(roots))
    owners, roles, keys, qualified, capitals = np.array(rows).reshape(-1, 5).T.copy()
    return Forms(
        concepts=owners,
        roles=roles,
        keys=keys,
        is_qualified=qualified > 0,
        needs_capitals=capitals > 0,
        stems=Lists(np.array(stem_starts), np.array(stems)),
        roots=Lists(np.array(root_starts), np.array(roots)),
    )


def _texts_of(concept: Concept, *, shouts: bool) -> Iterator[tuple[str, Role, bool]]:
    """Yields the text and the role of each form, and whether its label has a qualifier."""
    labels = [concept.label, *concept.alternatives]
    if shouts:
        acronyms = [label for label in labels if len(label) <= _SHORT_ACRONYM]
        labels = [label.lower() for label in labels] + acronyms
    preferred, *alternatives = map(wording_of, labels)
    is_qualified = bool(preferred.qualifier)
    yield preferred.phrases[0], Role.MAIN, is_qualified
    yield from ((phrase, Role.PREFERRED, is_qualified) for phrase in preferred.phrases[1:])
    for wording in alternatives:
        yield from ((text, Role.ALTERNATIVE, bool(wording.qualifier)) for text in wording.phrases)
    yield from ((part, Role.PART, False) for part in preferred.parts)
    if is_qualified:
        yield preferred.qualifier, Role.QUALIFIER, False


def _needs_capitals(text: str) -> bool:
    if not (text.isupper() and text.isalpha()):
        return False
    return len(text) <= _SHORT_ACRONYM or text.lower() in english_words()


class _Word(NamedTuple):
    stem: int
    root: int
    is_content: bool
    is_letter: bool  # "A" or "I", which alone would be found everywhere.


class _Words(dict[str, _Word]):
    """Describes each token once. The tokeniser's own cache is left to the words of records."""

    def __init__(self, tokeniser: Tokeniser) -> None:
        self._rules = tokeniser.rules

    def __missing__(self, token: str) -> _Word:
        rules = self._rules
        stem, root = word_hash(rules.stem_of(token)), word_hash(rules.root_of(token))
        kind = rules.kind_of(token)
        self[token] = _Word(stem, root, bool(IS_CONTENT[kind]), kind == Kind.LETTER)
        return self[token]
