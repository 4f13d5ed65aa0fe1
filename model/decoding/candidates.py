"""The phrases worth scoring in a window, each with the evidence for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from model.arrays import Flags, Floats, Ints
from model.text.phrases import LONGEST_PHRASE, phrase_hashes, tuples_of
from model.text.tokens import Stems

# A value for each of some phrases, by its name. Rankers store the names that they were fitted to,
# so new evidence may be added freely, but a name never changes its meaning.
Evidence = dict[str, NDArray[Any]]


@dataclass(frozen=True, slots=True)
class Phrases:
    """Phrases that each belong to one window of a batch."""

    owners: Ints  # [phrases]: the window of each
    table: Ints  # [phrases, LONGEST_PHRASE]
    hashes: Ints  # [phrases]

    @classmethod
    def of(cls, owners: Ints, table: Ints) -> "Phrases":
        return cls(owners, table, phrase_hashes(table))

    @classmethod
    def none(cls) -> "Phrases":
        return cls.of(np.empty(0, np.int64), np.empty((0, LONGEST_PHRASE), np.int64))

    @classmethod
    def joined(cls, parts: Sequence["Phrases"]) -> "Phrases":
        return cls(
            np.concatenate([part.owners for part in parts]),
            np.concatenate([part.table for part in parts]),
            np.concatenate([part.hashes for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.owners)

    def __getitem__(self, rows: Ints | Flags) -> "Phrases":
        return Phrases(self.owners[rows], self.table[rows], self.hashes[rows])


class CandidateSource(Protocol):
    """Proposes and weighs phrases for a batch, as the decoder and the phrase bank do."""

    @property
    def proposed(self) -> Phrases:
        """The phrases that this source puts forward."""

    def evidence(self, phrases: Phrases) -> Evidence:
        """What this source makes of any phrases, whichever source proposed them."""


class Candidates(NamedTuple):
    """Present or absent phrases with their evidence, as a table."""

    stems: list[Stems]
    evidence: Floats  # [candidates, names]
    names: tuple[str, ...]  # The first is "logit", the best single estimate.

    @classmethod
    def of(cls, phrases: Phrases, evidence: Evidence) -> "Candidates":
        matrix = np.array(list(evidence.values()), np.float32).T
        return cls(tuples_of(phrases.table), matrix, tuple(evidence))

    def named(self, name: str) -> Floats:
        return self.evidence[:, self.names.index(name)]

    def part(self, rows: slice) -> "Candidates":
        return Candidates(self.stems[rows], self.evidence[rows], self.names)

    def at(self, rows: Ints) -> "Candidates":
        stems = [self.stems[row] for row in rows.tolist()]
        return Candidates(stems, self.evidence[rows], self.names)


def gather_evidence(sources: Sequence[CandidateSource], *parts: Phrases) -> list[Evidence]:
    """The evidence of all the sources on each part. Asking them once for all parts is quicker."""
    phrases = Phrases.joined(parts)
    evidence = {name: values for one in sources for name, values in one.evidence(phrases).items()}
    ends = accumulate(map(len, parts), initial=0)
    return [
        {name: values[start:end] for name, values in evidence.items()}
        for start, end in pairwise(ends)
    ]
