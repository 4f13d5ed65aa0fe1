"""Compares a bundle's graphs with the torch network, on made-up records."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from model.arrays import Ints
from model.decoding.backend import Backend
from model.errors import HyansError
from model.inputs.source import SourceBatch, read_sources
from model.text.tokens import Tokens
from model.trained import TrainedModel
from model.vocabulary.vocabulary import END, UNKNOWN, Vocabulary

TOLERANCE = 3e-4  # For logits and probabilities alike, as they are.
# The lengths of each batch's records, which are padded to the longest, and the beam's width.
_TRIALS = (([1], 1), ([37, 5, 18], 4), ([9, 150, 2, 61, 23], 7))
_STEPS = 4


class Compared(NamedTuple):
    """Numbers that a backend gives. Those of a ranking come best first, with the chosen ids."""

    name: str
    scores: NDArray[Any]
    ids: Ints | None = None


def check_parity(reference: Backend, exported: Backend, model: TrainedModel) -> float:
    """Returns the greatest difference between the backends, or raises if it exceeds TOLERANCE."""
    random, worst = np.random.default_rng(0), 0.0
    for lengths, width in _TRIALS:
        windows = [_made_up(length, model.vocabulary, random) for length in lengths]
        batch = read_sources(windows, model.vocabulary, model.architecture.segment_tokens).batch
        outputs = (_outputs(backend, batch, width) for backend in (reference, exported))
        for expected, actual in zip(*outputs, strict=True):
            gap = difference(expected, actual)
            if not gap <= TOLERANCE:  # True of NaN too.
                raise HyansError(
                    f"the graphs disagree with torch: {expected.name} differs by {gap:.2g} for "
                    f"records of {lengths} tokens; nothing was written"
                )
            worst = max(worst, gap)
    return worst


def difference(one: Compared, other: Compared) -> float:
    """Gives the greatest difference in a score, place by place and, in rankings, id by id.

    Ids whose scores are tied may change places, or take each other's last place, at no cost.
    """
    gaps = [one.scores - other.scores]
    if one.ids is not None:
        gaps += [one.scores - _scores_in(other, one), other.scores - _scores_in(one, other)]
    return float(np.abs(gaps).max(initial=0))


def _scores_in(ranking: Compared, wanted: Compared) -> NDArray[Any]:
    """Looks up the wanted ids in a ranking. One that it lacks can at best tie with its last."""
    assert ranking.ids is not None and wanted.ids is not None
    matches = wanted.ids[..., :, None] == ranking.ids[..., None, :]
    found = np.take_along_axis(ranking.scores, matches.argmax(-1), -1)
    return np.where(matches.any(-1), found, ranking.scores[..., -1:])


def _made_up(length: int, vocabulary: Vocabulary, random: np.random.Generator) -> Tokens:
    """Draws a text from the model's commonest words, and one word that it does not know."""
    words = random.choice([*vocabulary.inputs[UNKNOWN + 1 : 300], *["zxqv"] * 20], length)
    tokeniser = vocabulary.tokeniser
    tokens = tokeniser.tokenise({"title": " ".join(words[:3]), "abstract": " ".join(words[3:])})
    return tokens[:length]


def _outputs(backend: Backend, batch: SourceBatch, width: int) -> Iterator[Compared]:
    """Encodes the batch and takes some steps, in each way that a search would.

    The symbols that it feeds are random, so that a tie cannot send two backends different ways.
    """
    random, records = np.random.default_rng(width), np.arange(len(batch.lengths))
    encoding = backend.encode(batch)
    if encoding.span_logits is not None:
        yield Compared("a span's logit", encoding.span_logits)
    if encoding.subject_logits is not None:
        yield Compared(
            "the ranking of absent phrases", encoding.subject_logits, encoding.subject_ids
        )
    memory, state = encoding.memory, encoding.state
    parents = records[:, None]
    previous = np.full_like(parents, END)
    for number in range(_STEPS):
        beam = parents.shape[1]
        # The whole beam copies, then the whole beam generates, then every other column does.
        copy_only = number == 0 if number < 2 else np.arange(beam) % 2 == 0
        step = backend.step(memory, state, parents, previous, width, copy_only)
        yield Compared("attention", backend.fetch(step.attention))
        yield Compared("a control symbol's probability", step.controls)
        # Places that no word fills have a probability of 0 and may hold any symbol.
        symbols = np.where(step.probabilities > 0, step.symbols, -1)
        yield Compared("the ranking of words", step.probabilities, symbols)

        rows = np.arange(len(records))
        if number == 1 and len(rows) > 1:  # The first record's search ends here.
            rows = rows[1:]
        memory, records = backend.narrow(memory, rows), records[rows]
        state, parents = step.state, rows[:, None] * beam + random.integers(beam, size=(1, width))
        texts = (batch.symbols[record, : batch.lengths[record]] for record in records)
        previous = np.stack([random.choice(text, width) for text in texts])
