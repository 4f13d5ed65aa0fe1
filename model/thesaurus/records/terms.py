"""Records as TF-IDF vectors of their words and of the concepts that they name."""

from typing import NamedTuple

import numpy as np

from model.arrays import Floats, Ints, rows_among
from model.thesaurus.document import Document

_LEAST_RECORDS = 2  # A term of one record links no two.


class Counted(NamedTuple):
    """The distinct terms of a record, and how much it uses each."""

    terms: Ints
    uses: Floats


class Weighted(NamedTuple):
    """The terms of a record that the indexed records share, and their TF-IDF weights."""

    ids: Ints
    weights: Floats


def count_terms(document: Document, mentioned: Ints) -> Counted:
    """A concept's number can stand among the hashes of words, which are spread over 64 bits."""
    roots = document.tokens.roots[document.content]
    title = roots[document.in_title[document.content]]
    terms, counts = np.unique(np.concatenate([roots, title, mentioned]), return_counts=True)
    return Counted(terms, 1 + np.log(counts, dtype=np.float32))


class TermTable(NamedTuple):
    terms: Ints  # Ascending.
    rarities: Floats  # [terms + 1]: inverse document frequencies, the last for any other term

    @classmethod
    def of(cls, records: list[Counted]) -> "TermTable":
        every_use = np.concatenate([record.terms for record in records])
        terms, counts = np.unique(every_use, return_counts=True)
        shared = counts >= _LEAST_RECORDS
        rarities = np.log((len(records) + 2) / np.append(counts[shared], 1))
        return cls(terms[shared], rarities.astype(np.float32))

    def weigh(self, record: Counted) -> Weighted:
        """Unknown terms count towards the length, so that a strange record is near to none."""
        ids = rows_among(self.terms, record.terms)
        weights = record.uses * self.rarities[ids]
        weights /= max(float(np.linalg.norm(weights)), 1e-6)
        return Weighted(ids[ids >= 0], weights[ids >= 0])
