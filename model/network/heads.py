"""Two heads that score phrases from the encoder's states. The paper has neither."""

import torch
from torch import Tensor, nn

from model.architecture import Architecture
from model.inputs.features import PHRASE_FEATURES
from model.vocabulary.vocabulary import UNKNOWN

SPAN_SIZE = 64
POOLS = 4
SUBJECT_WORDS = 4  # Of a longer subject, the first words stand for the whole.
SUBJECT_GAIN = 2.0


class SpanHead(nn.Module):
    """Scores each span as a keyphrase, so that a narrow beam still yields a long ranking."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.opening = nn.Linear(architecture.hidden_size, SPAN_SIZE, bias=False)
        self.closing = nn.Linear(architecture.hidden_size, SPAN_SIZE, bias=False)
        self.features = nn.Linear(PHRASE_FEATURES, SPAN_SIZE)
        self.score = nn.Linear(SPAN_SIZE, 1)
        nn.init.constant_(self.score.bias, -4.0)  # About one span in a hundred is a keyphrase.

    def forward(self, states: Tensor, starts: Tensor, lasts: Tensor, features: Tensor) -> Tensor:
        """Logits, [batch, spans]."""
        offsets = torch.arange(len(states), device=states.device)[:, None] * states.shape[1]
        hidden = self.features(features.flatten(0, 1))
        for layer, positions in ((self.opening, starts), (self.closing, lasts)):
            hidden += layer(states).flatten(0, 1).index_select(0, (positions + offsets).flatten())
        logits: Tensor = self.score(hidden.relu_())
        return logits.view_as(starts)


class SubjectHead(nn.Module):
    """The fixed head of a model without towers: it scores each phrase by a vector of its own."""

    words: Tensor  # [subjects, SUBJECT_WORDS]: output ids, padded with END, which no source holds

    def __init__(self, subjects: int, outputs: int, architecture: Architecture) -> None:
        super().__init__()
        size, hidden = architecture.embedding_size, architecture.hidden_size
        self.outputs = outputs
        self.pool = nn.Linear(hidden, POOLS)
        self.expand = nn.Linear(POOLS * (hidden + size), 2 * size)
        self.contract = nn.Linear(2 * size, size)
        self.subjects = nn.Linear(size, subjects)
        self.overlap_weights = nn.Parameter(torch.ones(SUBJECT_WORDS))
        # Used in training alone, so that the topic need not explain phrases that are in the text.
        self.presence_bonus = nn.Parameter(torch.ones(subjects))
        self.register_buffer("words", torch.zeros(subjects, SUBJECT_WORDS, dtype=torch.int32))

    def topic(self, states: Tensor, vectors: Tensor, mask: Tensor) -> Tensor:
        """The record as one vector, [batch, embedding]."""
        weights = (self.pool(states).mT + mask).softmax(-1)  # [batch, POOLS, tokens]
        pooled_words = weights @ vectors
        pooled = torch.cat([weights @ states, pooled_words], -1).flatten(1)
        topic: Tensor = self.contract(self.expand(pooled).relu()) + pooled_words.mean(1)
        return topic

    def forward(self, topic: Tensor, symbols: Tensor) -> Tensor:
        """Logits, [batch, subjects], raised by each word of a subject that the source holds."""
        held = topic.new_zeros(self.outputs + symbols.shape[1], len(topic))
        held.scatter_(0, symbols.T, 1.0)[UNKNOWN] = 0
        lengths = (self.words > 0).sum(-1, keepdim=True).clamp_min(1)
        share = nn.functional.embedding_bag(self.words, held, mode="sum") / lengths
        # Subjects stay the rows throughout, since mixing the two layouts is slow.
        logits = torch.addmm(self.subjects.bias[:, None], self.subjects.weight, topic.T)
        return logits.addcmul_(share, self.overlap_weights[lengths - 1] * SUBJECT_GAIN).T
