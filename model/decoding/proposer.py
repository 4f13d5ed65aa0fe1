"""Runs the network over windows and gathers their candidates."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from model.architecture import Architecture
from model.arrays import HashIndex
from model.decoding.absent import absent_candidates, absent_phrases, repeats_a_word
from model.decoding.acceptance import Acceptance, shipped_acceptance
from model.decoding.backend import Backend
from model.decoding.candidates import CandidateSource, Phrases, gather_evidence
from model.decoding.nearness import Landmarks, Topics
from model.decoding.present import present_candidates, present_phrases
from model.decoding.proposals import Proposal, scored_proposals
from model.decoding.search import beam_searches, plans_for
from model.decoding.settings import Decoding
from model.decoding.sources.associations import AssociationSource
from model.decoding.sources.bank import BankSource
from model.decoding.sources.decoder import DecoderSource, decoded_phrases
from model.decoding.sources.fixed_head import FixedHeadSource
from model.decoding.sources.names import NameSource
from model.decoding.sources.relatives import RelativeSource, index_by_roots
from model.decoding.sources.spans import SpanSource
from model.decoding.sources.vectors import PhraseVectors
from model.inputs.source import Sources, read_sources
from model.text.tokens import Tokens
from model.towers.bags import bags_of
from model.vocabulary.vocabulary import Vocabulary

# These bound a batch's memory: padded tokens in the encoder, and the decoder's distributions.
BATCH_TOKENS = 6144
BATCH_WINDOWS = 128
BATCH_PROBABILITIES = 1 << 21


@dataclass(frozen=True)
class Proposer:
    """Runs a model over windows, and scores each one's candidates by their evidence."""

    backend: Backend
    architecture: Architecture
    vocabulary: Vocabulary
    decoding: Decoding
    acceptance: Acceptance = field(default_factory=shipped_acceptance)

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
        candidate_sources, topics = self._candidate_sources(sources, width, heartbeat)
        proposed = Phrases.joined([one.proposed for one in candidate_sources])
        rows = sources.spans.phrases.find(proposed.hashes, proposed.owners)
        present, firsts = present_phrases(sources, rows[rows >= 0])
        absent, overlap = absent_phrases(sources, self._allowed(proposed[rows < 0]))
        on_present, on_absent = gather_evidence(candidate_sources, present, absent)
        return scored_proposals(
            len(sources.windows),
            (present, present_candidates(sources, present, firsts, on_present)),
            (
                absent,
                absent_candidates(sources, absent, overlap, on_absent, self.vocabulary.lexicon),
            ),
            self.decoding,
            topics,
        )

    def _candidate_sources(
        self, sources: Sources, width: int, heartbeat: Callable[[], None]
    ) -> tuple[list[CandidateSource], Topics | None]:
        """Every source of candidates that this model has, each having read the batch.

        With towers and a span head it also knows the windows' topics.
        """
        backend, vocabulary, decoding = self.backend, self.vocabulary, self.decoding
        encoding, size = backend.encode(sources.batch), len(sources.windows)
        plans = plans_for(self.architecture, decoding.depth)
        found = beam_searches(
            backend, encoding, size, plans, width, heartbeat, decoding.give_up_ratio
        )
        searches = [
            decoded_phrases(endings, plan, sources, vocabulary)
            for endings, plan in zip(found, plans, strict=True)
        ]
        candidate_sources: list[CandidateSource] = [DecoderSource(searches)]
        spans = None if encoding.span_logits is None else SpanSource(sources, encoding.span_logits)
        if spans:
            candidate_sources.append(spans)
        if spans and vocabulary.tokeniser.version > 1:
            candidate_sources.append(NameSource(sources))
        if vocabulary.towers is None:
            return [*candidate_sources, FixedHeadSource(sources, encoding, vocabulary)], None
        towers, phrase_vectors = vocabulary.towers, PhraseVectors(vocabulary.towers)
        words = towers.weigh(bags_of(sources.windows))
        candidate_sources.append(BankSource(towers, towers.pooled(words), phrase_vectors))
        if not spans:
            return candidate_sources, None
        candidate_sources.append(
            RelativeSource(sources, spans, towers, self._bank_by_roots, phrase_vectors)
        )
        if towers.by_word:
            candidate_sources.append(AssociationSource(towers, words, spans))
        return candidate_sources, Topics(
            sources,
            spans.proposed,
            words,
            towers.words,
            phrase_vectors,
            self._landmarks,
            self.acceptance.ranker,
        )

    @cached_property
    def _landmarks(self) -> Landmarks:
        towers, tokeniser = self.vocabulary.towers, self.vocabulary.tokeniser
        assert towers
        return Landmarks.of(self.acceptance.landmarks, towers, tokeniser)

    @cached_property
    def _bank_by_roots(self) -> HashIndex:
        assert self.vocabulary.towers
        return index_by_roots(self.vocabulary.towers)

    def _allowed(self, absent: Phrases) -> Phrases:
        """Keeps the absent phrases that authors list, and new ones if the model allows them."""
        allowed = self.vocabulary.knows(absent.hashes)
        if not self.decoding.known_absent_only:
            allowed |= ~repeats_a_word(absent.table)
        return absent[allowed]
