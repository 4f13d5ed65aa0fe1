"""Beam search for a batch of records at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from model.architecture import Architecture
from model.arrays import Flags, Floats, Ints
from model.decoding.backend import Backend, Encoding, Step
from model.text.phrases import LONGEST_PHRASE
from model.vocabulary.vocabulary import CONTROLS, END, MARKER, SEPARATOR

Chances = NDArray[np.float64]

ENDINGS_PER_BEAM = 4
# Towers propose most absent phrases, and each hypothesis for one costs a pass of the output layer.
ABSENT_BEAM_SHARE_WITH_TOWERS = 0.4


@dataclass(frozen=True)
class Plan:
    """Which sequences a search looks for."""

    depth: int  # The most symbols before the closing one.
    opener: int = END
    closers: tuple[int, ...] = (END,)
    dividers: tuple[int, ...] = ()  # The control symbols that may stand inside a sequence.
    copy_only: bool = False
    beam_share: float = 1  # Of the width that the caller asks for, rounded up.


class Endings(NamedTuple):
    """For each record, the likeliest sequences that were closed, best first."""

    chances: Chances  # [batch, endings]; 0 fills the rest
    sequences: Ints  # [batch, endings, symbols], each followed by at least one END


def plans_for(architecture: Architecture, depth: int) -> list[Plan]:
    """Gives a model's searches: one for all phrases, or one for present and one for absent ones."""
    if not architecture.split_decoding:
        return [Plan(depth, dividers=(SEPARATOR, MARKER) if architecture.one2seq else ())]
    present = Plan(depth, dividers=(SEPARATOR,) if architecture.one2seq else (), copy_only=True)
    # Absent phrases are learned in random order, so the first of the list can be any of them.
    absent = Plan(
        min(depth, LONGEST_PHRASE),
        opener=MARKER,
        closers=(END, SEPARATOR),
        beam_share=ABSENT_BEAM_SHARE_WITH_TOWERS if architecture.towers else 1,
    )
    return [present, absent]


def beam_searches(
    backend: Backend,
    encoding: Encoding,
    batch: int,
    plans: Sequence[Plan],
    width: int,
    heartbeat: Callable[[], None] = lambda: None,
    give_up_ratio: float = 0.0,
) -> list[Endings]:
    """Runs a search for each plan, side by side, so that they share the network's steps.

    Every hypothesis is also closed at every step, which costs nothing and takes no place in the
    beam, so there are more endings than the beam is wide. A record's search is given up when its
    whole beam is worth less than `give_up_ratio` times what has ended.
    """
    memory, state = encoding.memory, encoding.state
    rules, beams = _Rules.of(plans, width), _Beams.opened(batch, plans)
    closed: list[_Beams] = []  # For each step, its hypotheses with their chances of ending there.
    ended = np.zeros((batch, len(plans)))  # The sum of those chances, for the searches that go on.
    for length in range(max(plan.depth for plan in plans) + 1):
        heartbeat()
        rows, searches, size = beams.chances.shape
        spare = rules.spare[:, :size]
        beams.chances[:, spare] = 0
        # A spare place only copies, which saves it the output layer.
        parents, copy_only = beams.parents.reshape(rows, -1), (rules.copy_only | spare).ravel()
        step = backend.step(memory, state, parents, beams.previous, width, copy_only)
        controls = step.controls.reshape(rows, searches, size, CONTROLS)
        closed.append(beams._replace(chances=beams.chances * (controls * rules.closers).sum(-1)))
        if length:  # The empty sequence holds no phrase, so it is no reason to give up.
            ended += closed[-1].chances.sum(-1)
        state, beams = step.state, beams.extended(controls * rules.dividers, step, width)

        going_on = (beams.chances.sum(-1) > give_up_ratio * ended) & (length < rules.depths)
        if going_on.all():
            continue
        if not going_on.any():
            break
        # A search that is over keeps its place, worth nothing, while its row and column are needed.
        beams.chances[~going_on] = 0
        (kept_rows,), (kept_searches,) = going_on.any(1).nonzero(), going_on.any(0).nonzero()
        if len(kept_rows) < rows:
            memory = backend.narrow(memory, kept_rows)
        beams, ended = beams.chosen(kept_rows, kept_searches), ended[kept_rows][:, kept_searches]
        rules = _Rules(*(part[kept_searches] for part in rules))
    return _best_endings(closed, width)


class _Rules(NamedTuple):
    """The plans of the searches that go on, as arrays."""

    depths: Ints  # [searches]
    copy_only: Flags  # [searches, 1]
    spare: Flags  # [searches, width]: the places that a narrower beam leaves empty
    closers: Flags  # [searches, 1, CONTROLS]
    dividers: Flags  # [searches, 1, CONTROLS]

    @classmethod
    def of(cls, plans: Sequence[Plan], width: int) -> "_Rules":
        controls = range(CONTROLS)
        return cls(
            np.array([plan.depth for plan in plans]),
            np.array([[plan.copy_only] for plan in plans]),
            np.array([np.arange(width) >= plan.beam_share * width for plan in plans]),
            np.array([[[symbol in plan.closers for symbol in controls]] for plan in plans]),
            np.array([[[symbol in plan.dividers for symbol in controls]] for plan in plans]),
        )


class _Beams(NamedTuple):
    """A beam for each record and search that goes on."""

    records: Ints  # [rows]: which of the batch
    searches: Ints  # [searches]: which of the plans
    chances: Chances  # [rows, searches, beam]
    parents: Ints  # [rows, searches, beam]: rows of the flattened state
    sequences: Ints  # [rows, searches, beam, symbols so far], the opener included

    @classmethod
    def opened(cls, batch: int, plans: Sequence[Plan]) -> "_Beams":
        records, shape = np.arange(batch), (batch, len(plans), 1)
        parents = records.repeat(len(plans)).reshape(shape)
        openers = np.array([[plan.opener for plan in plans]] * batch).reshape(*shape, 1)
        return cls(records, np.arange(len(plans)), np.ones(shape), parents, openers)

    @property
    def previous(self) -> Ints:
        """[rows, searches * beam]: the last symbol of each hypothesis."""
        return self.sequences[..., -1].flatten().reshape(len(self.records), -1)

    def extended(self, dividers: Floats, step: Step, width: int) -> "_Beams":
        """Keeps each beam's likeliest continuations, by a divider or by one of the step's words."""
        rows, searches, size = self.chances.shape
        words = step.probabilities.reshape(rows, searches, size, -1)
        chances = self.chances[..., None] * np.concatenate([dividers, words], -1)
        choices = chances.shape[-1]  # For each hypothesis.
        symbols = np.empty((*step.symbols.shape[:2], choices), np.int64)
        symbols[..., :CONTROLS], symbols[..., CONTROLS:] = range(CONTROLS), step.symbols

        best = np.argsort(-chances.reshape(rows, searches, -1), kind="stable")[..., :width]
        # From places within each beam to places in the flattened arrays.
        best += np.arange(0, chances.size, size * choices).reshape(rows, searches, 1)
        parents = best // choices
        earlier = self.sequences.reshape(rows * searches * size, -1)[parents]
        sequences = np.concatenate([earlier, symbols.take(best)[..., None]], -1)
        return _Beams(self.records, self.searches, chances.take(best), parents, sequences)

    def chosen(self, rows: Ints, searches: Ints) -> "_Beams":
        cells = (rows[:, None], searches)
        arrays = (self.chances[cells], self.parents[cells], self.sequences[cells])
        return _Beams(self.records[rows], self.searches[searches], *arrays)


def _best_endings(closed: Sequence[_Beams], width: int) -> list[Endings]:
    """Picks the likeliest of the sequences that were closed at each step, for each search."""
    batch, searches, _ = closed[0].chances.shape
    steps = len(closed)
    chances = np.zeros((searches, batch, steps, width))
    sequences = np.full((searches, batch, steps, width, steps), END, np.int32)
    for length, beams in enumerate(closed):
        cells = (beams.searches, beams.records[:, None], length, slice(beams.chances.shape[-1]))
        chances[cells] = beams.chances
        sequences[*cells, :length] = beams.sequences[..., 1:]
    best = np.argsort(-chances.reshape(searches, batch, -1), kind="stable")
    best = best[..., : ENDINGS_PER_BEAM * width]
    best += np.arange(0, chances.size, steps * width).reshape(searches, batch, 1)
    best_chances = chances.take(best)
    best_sequences = sequences.reshape(-1, steps)[best].astype(np.int64)
    best_sequences[best_chances == 0] = END
    return list(map(Endings, best_chances, best_sequences))
