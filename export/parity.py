"""Compares a bundle's graphs with the torch network."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from model.decoding.backend import Backend
from model.errors import HyansError
from model.inputs.source import SourceBatch, read_sources
from model.text.tokens import Tokens, tokenise
from model.trained import TrainedModel
from model.vocabulary.vocabulary import END, UNKNOWN, Vocabulary

TOLERANCE = 3e-4
# The lengths of each batch's records, which are padded to the longest, and the beam's width.
_TRIALS = (([1], 1), ([37, 5, 18], 4), ([9, 150, 2, 61, 23], 7))
_STEPS = 4

Array = NDArray[Any]


def check_parity(reference: Backend, exported: Backend, model: TrainedModel) -> float:
    """The greatest difference between any two outputs. Raises if it is too great."""
    random, worst = np.random.default_rng(0), 0.0
    for lengths, width in _TRIALS:
        windows = [_made_up(length, model.vocabulary, random) for length in lengths]
        batch = read_sources(windows, model.vocabulary, model.architecture.segment_tokens).batch
        outputs = (_outputs(backend, batch, width) for backend in (reference, exported))
        for (name, expected), (_, actual) in zip(*outputs, strict=True):
            difference = float(np.abs(expected - actual).max(initial=0))
            if not difference <= TOLERANCE:
                raise HyansError(
                    f"the graphs disagree with torch: {name} differs by {difference:.2g} for "
                    f"records of {lengths} tokens; nothing was written"
                )
            worst = max(worst, difference)
    return worst


def _made_up(length: int, vocabulary: Vocabulary, random: np.random.Generator) -> Tokens:
    words = random.choice([*vocabulary.inputs[UNKNOWN + 1 : 300], *["zxqv"] * 20], length)
    tokens = tokenise({"title": " ".join(words[:3]), "abstract": " ".join(words[3:])})
    return tokens[:length]


def _outputs(backend: Backend, batch: SourceBatch, width: int) -> Iterator[tuple[str, Array]]:
    """Both backends are fed the same symbols, so that a tie cannot send them different ways."""
    random, records = np.random.default_rng(width), np.arange(len(batch.lengths))
    encoding = backend.encode(batch)
    if encoding.span_logits is not None:
        yield "span logits", encoding.span_logits / 10
    if encoding.subject_logits is not None:
        yield "subject logits", encoding.subject_logits / 10
    memory, state = encoding.memory, encoding.state
    parents = records[:, None]
    previous = np.full_like(parents, END)
    for number in range(_STEPS):
        step = backend.step(memory, state, parents, previous, width, copy_only=number % 2 == 0)
        yield "attention", backend.fetch(step.attention)
        yield "control probabilities", step.controls
        yield "word probabilities", step.probabilities
        # Weighed by its lead, the likeliest word counts for nothing where two are tied.
        if width > 1:
            lead = step.probabilities[..., 0] - step.probabilities[..., 1]
            yield "the likeliest word", lead * np.cos(step.symbols[..., 0])
        rows = np.arange(int(len(records) > 1 and number == 1), len(records))
        memory, records = backend.narrow(memory, rows), records[rows]
        beam = parents.shape[1]
        state, parents = step.state, rows[:, None] * beam + random.integers(beam, size=(1, width))
        previous = np.stack(
            [random.choice(batch.symbols[r, : batch.lengths[r]], width) for r in records]
        )
