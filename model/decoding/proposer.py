"""Runs the network over windows and gathers their candidates."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from model.architecture import Architecture
from model.decoding.absent import absent_candidates
from model.decoding.backend import Backend
from model.decoding.candidates import Candidates
from model.decoding.present import present_candidates
from model.decoding.search import beam_search, plans_for
from model.decoding.settings import Decoding
from model.decoding.suggestions import merge, written
from model.inputs.source import Sources, read_sources
from model.text.tokens import Tokens
from model.vocabulary.vocabulary import Vocabulary

# These bound a batch's memory: padded tokens in the encoder, and the decoder's distributions.
BATCH_TOKENS = 6144
BATCH_WINDOWS = 128
BATCH_PROBABILITIES = 1 << 21


class Proposal(NamedTuple):
    present: Candidates
    absent: Candidates


@dataclass(frozen=True)
class Proposer:
    backend: Backend
    architecture: Architecture
    vocabulary: Vocabulary
    decoding: Decoding

    def propose(
        self, windows: Sequence[Tokens], width: int, heartbeat: Callable[[], None] = lambda: None
    ) -> list[Proposal]:
        """In the order of `windows`, which are run in batches of like length."""
        proposals: dict[int, Proposal] = {}
        for batch in self._batches(windows, width):
            sources = self.read([windows[index] for index in batch])
            proposals.update(zip(batch, self._run(sources, width, heartbeat), strict=True))
        return [proposals[index] for index in range(len(windows))]

    def read(self, windows: Sequence[Tokens]) -> Sources:
        return read_sources(windows, self.vocabulary, self.architecture.segment_tokens)

    def _batches(self, windows: Sequence[Tokens], width: int) -> Iterator[list[int]]:
        order = sorted(range(len(windows)), key=lambda index: -len(windows[index]))
        most = min(BATCH_WINDOWS, BATCH_PROBABILITIES // (width * len(self.vocabulary.outputs)))
        while order:
            size = max(1, min(most, BATCH_TOKENS // len(windows[order[0]])))
            size = -(-len(order) // -(-len(order) // size))  # Even sizes leave no lone straggler.
            yield order[:size]
            del order[:size]

    def _run(
        self, sources: Sources, width: int, heartbeat: Callable[[], None]
    ) -> Iterator[Proposal]:
        backend, vocabulary, decoding = self.backend, self.vocabulary, self.decoding
        encoding, size, searches = backend.encode(sources.batch), len(sources.windows), []
        for plan in plans_for(self.architecture, decoding.depth):
            endings = beam_search(
                backend, encoding, size, plan, width, heartbeat, decoding.give_up_ratio
            )
            searches.append(written(endings, plan, sources, vocabulary))
        suggested = merge(searches, encoding, vocabulary)
        present = present_candidates(sources, suggested, encoding.span_logits)
        absent = absent_candidates(
            sources,
            suggested,
            encoding.subject_logits,
            vocabulary.lexicon,
            known_only=decoding.known_absent_only,
        )
        return map(Proposal, present, absent)
