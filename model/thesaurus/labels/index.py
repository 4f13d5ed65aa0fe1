"""The labels and links of a thesaurus, arranged so that a record's words find their concepts."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from model.arrays import Flags, Floats, Ints, Lists
from model.text.places import NOWHERE
from model.thesaurus.concepts import Concept
from model.thesaurus.labels.forms import Forms, Role
from model.thesaurus.labels.periods import ANY_TIME
from model.thesaurus.labels.wordings import wording_of
from model.thesaurus.sparse import HashTable

MOST_WORDS = 6  # Content words of a form that are looked for one by one.
_DEEPEST = 12


class Links(NamedTuple):
    """The concepts to which each concept is linked, and its steps from the top."""

    broader: Lists
    narrower: Lists
    related: Lists
    depths: Ints


class LabelIndex(NamedTuple):
    """A form is one wording of a label, and a word is the root of a content word of any form."""

    by_phrase: HashTable  # Forms by their stems, in order.
    by_word_set: HashTable  # Forms by the sum of their words' hashes, so in any order.
    by_rarest_word: Lists  # Forms of several words.
    words: Ints  # [words], ascending
    word_weights: Floats  # [words + 1]: higher for rarer words, and 0 for the padding

    concepts: Ints  # [forms]
    is_preferred: Flags  # [forms]
    is_qualified: Flags  # [forms]
    needs_capitals: Flags  # [forms]
    sizes: Ints  # [forms]: content words
    form_words: NDArray[np.int32]  # [forms, MOST_WORDS], padded with the number of words

    main_forms: Ints  # [concepts]
    qualifier_forms: Ints  # [concepts]: -1 where there is none
    name_counts: Ints  # [concepts]: forms that name it
    part_keys: Lists  # For each subdivided heading, the keys of its parts.
    part_forms: Lists  # The forms of the same parts, of which the first is the main heading.
    periods: Ints  # [concepts, 2]: the first and last year of a heading
    places: Ints  # [concepts]: the id of a heading's place
    links: Links


def index_labels(concepts: list[Concept], forms: Forms) -> LabelIndex:
    every_form = np.arange(len(forms.keys))
    owners, roots = forms.roots.take(every_form)
    words, word_ids = np.unique(roots, return_inverse=True)
    sizes = forms.roots.sizes(every_form)

    concept_words = np.unique(forms.concepts[owners] * len(words) + word_ids)
    frequencies = np.bincount(concept_words % max(len(words), 1), minlength=len(words))
    word_weights = np.append(np.log1p(len(concepts) / frequencies), 0).astype(np.float32)
    columns = np.arange(len(owners)) - forms.roots.starts[owners]
    kept = columns < MOST_WORDS
    form_words = np.full((len(every_form), MOST_WORDS), len(words), np.int32)
    form_words[owners[kept], columns[kept]] = word_ids[kept]
    rarest = form_words[every_form, word_weights[form_words].argmax(axis=1)]

    set_keys = np.zeros(len(every_form), np.int64)
    np.add.at(set_keys, owners, roots)
    names = np.flatnonzero((forms.roles <= Role.ALTERNATIVE) & (sizes > 0))
    # One form for each of a concept's sets of words. Roots would make "aid" of "AIDS".
    sets = names[~forms.needs_capitals[names]]
    sets = sets[np.unique(set_keys[sets] + forms.concepts[sets], return_index=True)[1]]
    long_sets = sets[sizes[sets] > 1]

    qualifier_forms = np.full(len(concepts), -1)
    is_qualifier, is_part = forms.roles == Role.QUALIFIER, forms.roles == Role.PART
    qualifier_forms[forms.concepts[is_qualifier]] = every_form[is_qualifier]
    main_forms = np.flatnonzero(forms.roles == Role.MAIN)
    # A subdivided heading is looked for by its first part, as texts seldom word the others.
    subdivided, firsts = np.unique(forms.concepts[is_part], return_index=True)
    heads = every_form[is_part][firsts]
    has_words = sizes[heads] > 0
    rarest[main_forms[subdivided[has_words]]] = rarest[heads[has_words]]
    periods = np.tile(ANY_TIME, (len(concepts), 1))
    places = np.full(len(concepts), NOWHERE)
    for concept in subdivided.tolist():
        wording = wording_of(concepts[concept].label)
        periods[concept], places[concept] = wording.period, wording.place
    return LabelIndex(
        by_phrase=HashTable.of(forms.keys[names], names),
        by_word_set=HashTable.of(set_keys[sets], sets),
        by_rarest_word=Lists.of(rarest[long_sets], long_sets, len(words)),
        words=words,
        word_weights=word_weights,
        concepts=forms.concepts,
        is_preferred=forms.roles <= Role.PREFERRED,
        is_qualified=forms.is_qualified,
        needs_capitals=forms.needs_capitals,
        sizes=sizes,
        form_words=form_words,
        main_forms=main_forms,
        qualifier_forms=qualifier_forms,
        name_counts=np.bincount(forms.concepts[sets], minlength=len(concepts)),
        part_keys=Lists.of(forms.concepts[is_part], forms.keys[is_part], len(concepts)),
        part_forms=Lists.of(forms.concepts[is_part], every_form[is_part], len(concepts)),
        periods=periods,
        places=places,
        links=_links_of(concepts),
    )


def _links_of(concepts: list[Concept]) -> Links:
    """Links to what is not among the concepts, such as groups and other thesauri, are dropped."""
    numbers = {concept.uri: number for number, concept in enumerate(concepts)}

    def pairs(targets: list[list[str]]) -> Ints:
        found = [(i, numbers[u]) for i, uris in enumerate(targets) for u in uris if u in numbers]
        return np.array(found, np.int64).reshape(-1, 2)

    children, parents = pairs([concept.broader for concept in concepts]).T
    related = pairs([concept.related for concept in concepts])
    sources, targets = np.unique(np.concatenate([related, related[:, ::-1]]), axis=0).T
    depths = np.zeros(len(concepts), np.int64)
    depths[children] = _DEEPEST
    for _ in range(_DEEPEST):  # Bounded, because published hierarchies have cycles.
        np.minimum.at(depths, children, depths[parents] + 1)
    return Links(
        broader=Lists.of(children, parents, len(concepts)),
        narrower=Lists.of(parents, children, len(concepts)),
        related=Lists.of(sources, targets, len(concepts)),
        depths=depths,
    )
