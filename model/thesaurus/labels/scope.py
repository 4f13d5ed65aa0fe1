"""Whether a record bears out the place and the period that a heading is limited to."""

import numpy as np

from model.arrays import Floats, Ints
from model.text.places import NOWHERE, places_in
from model.thesaurus.document import Document
from model.thesaurus.labels.index import LabelIndex
from model.thesaurus.labels.periods import suit_document, years_in

_CONTRADICTED, _UNNAMED = 0.15, 0.4


def scope_factors(index: LabelIndex, document: Document, concepts: Ints, *, taught: bool) -> Floats:
    """[concepts]: what each score is multiplied by.

    To the ranker, "Family farms--Australia" is nearly right for family farms in Kenya, and to a
    reader it is plainly wrong. Where a text names no place at all, one that the library's records
    have `taught` may go without saying.
    """
    factors = np.ones(len(concepts), np.float32)
    places = index.places[concepts]
    if (places != NOWHERE).any():
        named = places_in("\n".join(document.texts.values()))
        factor = _CONTRADICTED if named else 1 if taught else _UNNAMED
        factors[~np.isin(places, [NOWHERE, *named])] = factor
    in_period = suit_document(index.periods[concepts], document)
    if not in_period.all() and years_in(document):
        factors[~in_period] = _CONTRADICTED
    return factors
