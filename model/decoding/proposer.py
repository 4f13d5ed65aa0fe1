"""Runs the network over windows and gathers their candidates."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from model.architecture import Architecture
from model.decoding.candidates import (
    Candidates,
    Opinions,
    Stems,
    absent_candidates,
    present_candidates,
)
from model.decoding.runtime import Encoding, Runtime
from model.decoding.search import Ending, beam_search, plans_for
from model.decoding.settings import Decoding
from model.text.source import Source, batch_sources
from model.text.spans import LONGEST_PHRASE
from model.text.vocabulary import CONTROLS, Vocabulary

# These bound a batch's memory: padded tokens in the encoder, and the decoder's distributions.
BATCH_TOKENS = 6144
BATCH_WINDOWS = 128
BATCH_PROBABILITIES = 1 << 21


class Proposal(NamedTuple):
    present: Candidates
    absent: Candidates


@dataclass(frozen=True)
class Proposer:
    runtime: Runtime
    architecture: Architecture
    vocabulary: Vocabulary
    decoding: Decoding

    def propose(
        self, sources: Sequence[Source], width: int, heartbeat: Callable[[], None] = lambda: None
    ) -> list[Proposal]:
        """In the order of `sources`, which are run in batches of like length."""
        proposals: dict[int, Proposal] = {}
        for batch in self._batches(sources, width):
            members = [sources[index] for index in batch]
            proposals.update(zip(batch, self._run(members, width, heartbeat), strict=True))
        return [proposals[index] for index in range(len(sources))]

    def _batches(self, sources: Sequence[Source], width: int) -> Iterator[list[int]]:
        order = sorted(range(len(sources)), key=lambda index: -len(sources[index].tokens))
        most = min(BATCH_WINDOWS, BATCH_PROBABILITIES // (width * len(self.vocabulary.outputs)))
        while order:
            size = max(1, min(most, BATCH_TOKENS // len(sources[order[0]].tokens)))
            size = -(-len(order) // -(-len(order) // size))  # Even sizes leave no lone straggler.
            yield order[:size]
            del order[:size]

    def _run(
        self, sources: list[Source], width: int, heartbeat: Callable[[], None]
    ) -> Iterator[Proposal]:
        encoding = self.runtime.encode(batch_sources(sources, self.architecture.segment_tokens))
        decoded: list[dict[Stems, float]] = [defaultdict(float) for _ in sources]
        give_up_ratio = self.decoding.give_up_ratio
        for plan in plans_for(self.architecture, self.decoding.depth):
            found = beam_search(
                self.runtime, encoding, len(sources), plan, width, heartbeat, give_up_ratio
            )
            for source, endings, phrases in zip(sources, found, decoded, strict=True):
                # The beam covers a sliver of all lists, so shares of it say more than raw values.
                total = sum(ending.probability for ending in endings) if plan.dividers else 1.0
                for stems, mass in self._phrases(source, endings).items():
                    phrases[stems] = max(phrases[stems], mass / total)
        for row, source in enumerate(sources):
            opinions = self._opinions(encoding, row, source, decoded[row])
            lexicon, known_only = self.vocabulary.lexicon, self.decoding.known_absent_only
            yield Proposal(
                present_candidates(source, opinions),
                absent_candidates(source, opinions, lexicon, known_only=known_only),
            )

    def _phrases(self, source: Source, endings: list[Ending]) -> dict[Stems, float]:
        """Each phrase with the summed probability of the sequences that hold it."""
        known, copied = self.vocabulary.output_stems, source.tokens.stems
        stem_of = {
            symbol: known.item(symbol) if symbol < len(known) else copied.item(symbol - len(known))
            for symbol in {symbol for ending in endings for symbol in ending.symbols}
        }
        masses: dict[Stems, float] = defaultdict(float)
        for probability, symbols in endings:
            runs = groupby(symbols, CONTROLS.__le__)
            for stems in {tuple(map(stem_of.__getitem__, run)) for words, run in runs if words}:
                if len(stems) <= LONGEST_PHRASE:
                    masses[stems] += probability
        return masses

    def _opinions(
        self, encoding: Encoding, row: int, source: Source, decoded: dict[Stems, float]
    ) -> Opinions:
        span_logits = subjects = None
        if encoding.span_logits is not None:
            span_logits = encoding.span_logits[row, : len(source.spans.starts)]
        if encoding.subject_ids is not None and encoding.subject_logits is not None:
            hashes = self.vocabulary.subjects[encoding.subject_ids[row]].tolist()
            subjects = dict(zip(hashes, encoding.subject_logits[row].tolist(), strict=True))
        return Opinions(decoded, span_logits, subjects)
