"""Beam search for a batch of records at once."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from model.architecture import Architecture
from model.arrays import Ints
from model.decoding.backend import Backend, Encoding, Step
from model.text.phrases import LONGEST_PHRASE
from model.vocabulary.vocabulary import END, MARKER, SEPARATOR

Chances = NDArray[np.float64]

ENDINGS_PER_BEAM = 4


@dataclass(frozen=True)
class Plan:
    """Which sequences a search looks for."""

    depth: int  # The most symbols before the closing one.
    opener: int = END
    closers: tuple[int, ...] = (END,)
    dividers: tuple[int, ...] = ()  # The control symbols that may stand inside a sequence.
    copy_only: bool = False


class Endings(NamedTuple):
    """For each record, the likeliest sequences that were closed, best first."""

    chances: Chances  # [batch, endings]; 0 fills the rest
    sequences: Ints  # [batch, endings, symbols], each followed by at least one END


def plans_for(architecture: Architecture, depth: int) -> list[Plan]:
    if not architecture.split_decoding:
        return [Plan(depth, dividers=(SEPARATOR, MARKER) if architecture.one2seq else ())]
    present = Plan(depth, dividers=(SEPARATOR,) if architecture.one2seq else (), copy_only=True)
    # Absent phrases are learned in random order, so the first of the list can be any of them.
    absent = Plan(min(depth, LONGEST_PHRASE), opener=MARKER, closers=(END, SEPARATOR))
    return [present, absent]


def beam_search(
    backend: Backend,
    encoding: Encoding,
    batch: int,
    plan: Plan,
    width: int,
    heartbeat: Callable[[], None] = lambda: None,
    give_up_ratio: float = 0.0,
) -> Endings:
    """Every hypothesis is also closed at every step, which costs nothing and takes no place in the
    beam, so there are more endings than the beam is wide. A record leaves the batch when its whole
    beam is worth less than `give_up_ratio` times what has ended."""
    memory, state = encoding.memory, encoding.state
    beam = _Beam.opened(batch, plan.opener)
    endings = _Closed(batch, width)
    for _ in range(plan.depth + 1):
        heartbeat()
        step = backend.step(memory, state, beam.parents, beam.previous, width, plan.copy_only)
        endings.add(beam, beam.chances * step.controls[..., plan.closers].sum(-1))
        state, beam = step.state, beam.extended(step, plan.dividers, width)
        hopeful = beam.chances.sum(1) > give_up_ratio * endings.total[beam.records]
        if not hopeful.any():
            break
        if not hopeful.all():
            rows = hopeful.nonzero()[0]
            memory, beam = backend.narrow(memory, rows), _Beam(*(part[rows] for part in beam))
    return endings.best(ENDINGS_PER_BEAM * width)


class _Beam(NamedTuple):
    records: Ints  # [batch]: the records still searched
    chances: Chances  # [batch, beam]
    parents: Ints  # [batch, beam]
    sequences: Ints  # [batch, beam, symbols so far], the opener included

    @classmethod
    def opened(cls, batch: int, opener: int) -> "_Beam":
        records = np.arange(batch)
        return cls(records, np.ones((batch, 1)), records[:, None], np.full((batch, 1, 1), opener))

    @property
    def previous(self) -> Ints:
        return np.ascontiguousarray(self.sequences[..., -1])

    def extended(self, step: Step, dividers: tuple[int, ...], width: int) -> "_Beam":
        batch, size = self.chances.shape
        symbols = np.empty((batch, size, len(dividers) + step.symbols.shape[-1]), np.int64)
        symbols[..., : len(dividers)], symbols[..., len(dividers) :] = dividers, step.symbols
        probabilities = np.concatenate([step.controls[..., dividers], step.probabilities], -1)
        chances = (self.chances[..., None] * probabilities).reshape(batch, -1)
        rows = np.arange(batch)[:, None]
        chosen = np.argsort(-chances, axis=1, kind="stable")[:, :width]
        parents = chosen // symbols.shape[-1]
        newest = symbols.reshape(batch, -1)[rows, chosen]
        sequences = np.concatenate([self.sequences[rows, parents], newest[..., None]], -1)
        return _Beam(self.records, chances[rows, chosen], rows * size + parents, sequences)


class _Closed:
    def __init__(self, batch: int, width: int) -> None:
        self.total = np.zeros(batch)
        self._shape = (batch, width)
        self._chances: list[Chances] = []  # For each step, [batch, width].
        self._beams: list[_Beam] = []

    def add(self, beam: _Beam, chances: Chances) -> None:
        if self._beams:  # The empty sequence holds no phrase, so it is no reason to give up.
            self.total[beam.records] += chances.sum(1)
        self._chances.append(np.zeros(self._shape))
        self._chances[-1][beam.records, : chances.shape[1]] = chances
        self._beams.append(beam)

    def best(self, count: int) -> Endings:
        chances = np.concatenate(self._chances, 1)
        order = np.argsort(-chances, axis=1, kind="stable")[:, :count]
        steps, slots = np.divmod(order, self._shape[1])
        sequences = np.full((*order.shape, len(self._beams)), END)
        chances = np.take_along_axis(chances, order, 1)
        for step, beam in enumerate(self._beams):
            records, ranks = ((steps == step) & (chances > 0)).nonzero()
            rows = beam.records.searchsorted(records)
            sequences[records, ranks, :step] = beam.sequences[rows, slots[records, ranks], 1:]
        return Endings(chances, sequences)
