"""The encoder-decoder of section 4.2, in all the paper's variants."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from model.architecture import Architecture
from model.inputs.source import SourceBatch
from model.network.attention import EuclideanAttention, HyperbolicAttention
from model.network.embedding import Embedding
from model.network.heads import SUBJECT_WORDS, SpanHead, SubjectHead
from model.network.pointer import Pointer
from model.network.recurrence import recurrence, rows_at
from model.vocabulary.vocabulary import UNKNOWN, Vocabulary, hashes_of

MASKED = -1e9  # Added to the scores of padding.


class Memory(NamedTuple):
    """What the decoder's attention reads of an encoded batch."""

    keys: Tensor  # [batch, tokens, attention]
    values: Tensor  # [batch, tokens, hidden]
    mask: Tensor  # [batch, 1, tokens]
    symbols: Tensor  # [batch, tokens]


class Encoded(NamedTuple):
    states: Tensor  # [batch, tokens, hidden]
    memory: Memory
    first_state: Tensor  # [batch, hidden]
    span_logits: Tensor | None  # [batch, spans]
    subject_logits: Tensor | None  # [batch, subjects]


class Decoded(NamedTuple):
    states: Tensor  # [batch, rows, steps, hidden]
    attention: Tensor  # [batch, rows, steps, tokens]
    readout: Tensor  # [batch, rows, steps, embedding]: log0(d_t)


class Network(nn.Module):
    """The encoder, the decoder with its attention and pointer, and the optional heads."""

    input_of_output: Tensor  # [outputs]: the decoder reads its words from the encoder's table

    def __init__(
        self, architecture: Architecture, vocabulary: Vocabulary, dropout: float = 0.0
    ) -> None:
        super().__init__()
        self.architecture = architecture
        size, hidden = architecture.embedding_size, architecture.hidden_size
        self.dropout = dropout
        self.embedding = Embedding(len(vocabulary.inputs), architecture)
        self.rightward = recurrence(size, hidden // 2, architecture)
        self.leftward = recurrence(size, hidden // 2, architecture)
        self.bridge = nn.Linear(hidden, hidden)
        self.decoder = recurrence(size + hidden, hidden, architecture)
        attention = HyperbolicAttention if architecture.hyperbolic else EuclideanAttention
        self.attention = attention(architecture)
        self.readout = nn.Linear(2 * hidden, size)
        self.pointer = Pointer(size, len(vocabulary.outputs))
        self.span_head = SpanHead(architecture) if architecture.span_head else None
        self.subject_head = _subject_head(architecture, vocabulary)
        shared = vocabulary.input_ids(hashes_of(vocabulary.outputs))
        self.register_buffer("input_of_output", torch.from_numpy(shared).int())

    def encode(self, sources: SourceBatch) -> Encoded:
        device = self.input_of_output.device
        lengths, words, endings, features, _, symbols, lanes, places, *spans = (
            torch.from_numpy(array).to(device) for array in sources
        )
        vectors = self.embedding(words)
        inputs = self._drop(self.embedding.with_hints(vectors, endings, features))
        states = self._read_both_ways(inputs, lanes, places)
        half = states.shape[-1] // 2
        ends = torch.cat([states[range(len(states)), lengths - 1, :half], states[:, 0, half:]], -1)
        is_padding = torch.arange(words.shape[1], device=device) >= lengths[:, None, None]
        mask = is_padding.to(states.dtype) * MASKED
        dropped = self._drop(states)
        span_logits = subject_logits = None
        if self.span_head:
            span_logits = self.span_head(dropped, *spans)
        if self.subject_head:
            topic = self._drop(self.subject_head.topic(dropped, vectors, mask))
            subject_logits = self.subject_head(topic, symbols)
        memory = Memory(*self.attention.remember(dropped), mask, symbols)
        return Encoded(states, memory, self.bridge(ends).tanh(), span_logits, subject_logits)

    def decode(self, memory: Memory, state: Tensor, previous: Tensor) -> Decoded:
        """From states [batch, rows, hidden] over symbols [batch, rows, steps].

        A row is a target sequence or a hypothesis.
        """
        return self.decode_searches(memory, state, [previous])[0]

    def decode_searches(
        self, memory: Memory, state: Tensor, searches: Sequence[Tensor]
    ) -> list[Decoded]:
        """Eq. 3 and 4 for searches of different shapes, which share their passes over the memory.

        In place of c_t, on which it cannot depend, s_t reads the encoder's states where the
        previous word stands; so all steps attend at once.
        """

        def by_search(joined: Tensor) -> list[Tensor]:
            parts = torch.split(joined, [search[0].numel() for search in searches], 1)
            return [part.view(*s.shape, -1) for part, s in zip(parts, searches, strict=True)]

        inputs = self._decoder_inputs(memory, torch.cat([s.flatten(1) for s in searches], 1))
        states = torch.cat([self._recur(part, state) for part in by_search(inputs)], 1)
        attention = (self.attention.match(states, memory.keys) + memory.mask).softmax(-1)
        context = self.attention.aggregate(attention, memory.values)
        readout = self._drop(self.readout(torch.cat([states, context], -1)).tanh())
        return list(map(Decoded, by_search(states), by_search(attention), by_search(readout)))

    def _decoder_inputs(self, memory: Memory, previous: Tensor) -> Tensor:
        stands = (memory.symbols[:, None] == previous[..., None]) & (memory.mask == 0)
        fed = self.attention.aggregate(stands.to(memory.mask.dtype), memory.values)
        known = previous.where(previous < len(self.input_of_output), UNKNOWN)
        return torch.cat([self._drop(self.embedding(self.input_of_output[known])), fed], -1)

    def _recur(self, inputs: Tensor, state: Tensor) -> Tensor:
        """[batch, rows, steps, input size] gives [batch, rows * steps, hidden]."""
        state = state.expand(*inputs.shape[:2], -1)
        states: Tensor = self.decoder(inputs.flatten(0, 1), state.flatten(0, 1))
        return states.reshape(len(inputs), -1, states.shape[-1])

    def _read_both_ways(self, inputs: Tensor, lanes: Tensor, places: Tensor) -> Tensor:
        """The directions are joined in the tangent space: two points side by side could leave
        the ball."""
        directions = zip((self.rightward, self.leftward), lanes, strict=True)
        states = torch.cat([cell.read(inputs, reads) for cell, reads in directions])
        return rows_at(states, places).flatten(2)

    def _drop(self, vectors: Tensor) -> Tensor:
        """Dropout that is the same for all of a record's tokens, and so nearly free."""
        if not self.training:
            return vectors
        ones = vectors.new_ones(len(vectors), *[1] * (vectors.ndim - 2), vectors.shape[-1])
        return vectors * nn.functional.dropout(ones, self.dropout)


def _subject_head(architecture: Architecture, vocabulary: Vocabulary) -> SubjectHead | None:
    if not (architecture.has_fixed_head and len(vocabulary.subjects)):
        return None
    head = SubjectHead(len(vocabulary.subjects), len(vocabulary.outputs), architecture)
    ids = {stem: row for row, stem in enumerate(vocabulary.output_stems.tolist())}
    words = head.words.numpy()
    for row, subject in enumerate(vocabulary.lexicon.spellings_of(vocabulary.subjects)):
        stems = vocabulary.tokeniser.phrase_stems(subject)[:SUBJECT_WORDS]
        words[row, : len(stems)] = [ids.get(stem, UNKNOWN) for stem in stems]
    return head
