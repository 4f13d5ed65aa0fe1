"""Runs the network over windows and gathers their candidates."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from model.architecture import Architecture
from model.decoding.absent import absent_candidates, stutters
from model.decoding.backend import Backend
from model.decoding.candidates import Candidates, CandidateSource, Phrases
from model.decoding.present import present_candidates
from model.decoding.search import beam_search, plans_for
from model.decoding.settings import Decoding
from model.decoding.sources.decoder import DecoderSource, written
from model.decoding.sources.fixed_head import FixedHeadSource
from model.decoding.sources.spans import SpanSource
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
        """The candidates of each window. The windows are run in batches of like length."""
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
            batches_left = math.ceil(len(order) / size)
            size = math.ceil(len(order) / batches_left)  # Even sizes leave no lone straggler.
            yield order[:size]
            del order[:size]

    def _run(
        self, sources: Sources, width: int, heartbeat: Callable[[], None]
    ) -> Iterator[Proposal]:
        opinions = self._opinions(sources, width, heartbeat)
        proposed = Phrases.joined([opinion.proposed for opinion in opinions])
        rows = sources.spans.phrases.find(proposed.hashes, proposed.owners)
        present = present_candidates(sources, rows[rows >= 0], opinions)
        unseen = self._allowed(proposed[rows < 0])
        absent = absent_candidates(sources, unseen, opinions, self.vocabulary.lexicon)
        return map(Proposal, present, absent)

    def _opinions(
        self, sources: Sources, width: int, heartbeat: Callable[[], None]
    ) -> list[CandidateSource]:
        """Every source of candidates that this model has, each having read the batch."""
        backend, vocabulary, decoding = self.backend, self.vocabulary, self.decoding
        encoding, size, searches = backend.encode(sources.batch), len(sources.windows), []
        for plan in plans_for(self.architecture, decoding.depth):
            endings = beam_search(
                backend, encoding, size, plan, width, heartbeat, decoding.give_up_ratio
            )
            searches.append(written(endings, plan, sources, vocabulary))
        opinions: list[CandidateSource] = [DecoderSource(searches)]
        if encoding.span_logits is not None:
            opinions.append(SpanSource(sources, encoding.span_logits))
        opinions.append(FixedHeadSource(sources, encoding, vocabulary))
        return opinions

    def _allowed(self, absent: Phrases) -> Phrases:
        """The absent phrases that authors list and, if the model may coin any, its coinages."""
        allowed = self.vocabulary.lexicon.has_spelling(absent.hashes)
        if not self.decoding.known_absent_only:
            allowed |= ~stutters(absent.table)
        return absent[allowed]
