"""Makes a list of subdivided headings, such as "Salmon--Temperature", from a thesaurus of terms."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

import numpy as np

from model.record import Record
from model.thesaurus.concepts import Concept

_COMMONEST_SHARE = 0.05  # Of the records. Commoner subjects, such as "Humans", make no headings.


def with_subdivided_headings(
    concepts: list[Concept], records: Sequence[Record]
) -> tuple[list[Concept], list[Record]]:
    """Gives the headings, and the same records indexed with them.

    Each record adds one of its subjects alone, or one subdivided by a commoner subject of its own.
    A heading is right for every record that has all its parts.
    """
    counts = Counter(uri for record in records for uri in record.subjects)
    most = max(_COMMONEST_SHARE * len(records), 1)
    generator = np.random.default_rng(0)
    headings: dict[tuple[str, ...], None] = {}
    for record in records:
        topical = [uri for uri in record.subjects if counts[uri] <= most]
        drawn = generator.permutation(topical)[: generator.choice([1, 2, 2])].tolist()
        if drawn:
            headings[tuple(sorted(drawn, key=counts.__getitem__))] = None

    def indexed(record: Record) -> Record:
        possible = (parts for size in (1, 2) for parts in permutations(record.subjects, size))
        return replace(record, subjects=tuple(" ".join(p) for p in possible if p in headings))

    labels = {concept.uri: concept.label for concept in concepts}
    made = [Concept(" ".join(parts), "--".join(labels[uri] for uri in parts)) for parts in headings]
    return made, list(map(indexed, records))
