"""What training minimises: the paper's cross entropy, and one loss for each of our heads."""

import math

import torch
from torch import Tensor, nn

from model.decoding.search import plans_for
from model.network.network import Decoded, Encoded, Network
from model.training.data.batches import IGNORED, Batch
from model.vocabulary.vocabulary import END

SPAN_WEIGHT = 2.0


class Objective(nn.Module):
    """Computes a batch's loss. It is a module since DistributedDataParallel wraps only those."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network
        self._plans = plans_for(network.architecture, depth=1)

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        """`loss` and its parts, in nats a record, and how near the boundary the states are."""
        encoded = self.network.encode(batch.sources)
        parts = {"decoder": self._decoder_loss(encoded, batch)}
        if encoded.span_logits is not None:
            parts["spans"] = SPAN_WEIGHT * self._span_loss(encoded.span_logits, batch)
        if encoded.subject_logits is not None:
            parts["subjects"] = self._subject_loss(encoded.subject_logits, batch)
        parts = {name: total / len(encoded.states) for name, total in parts.items()}
        measures = {f"{name}_loss": part.detach() for name, part in parts.items()}
        loss = torch.stack(list(parts.values())).sum()
        return {"loss": loss} | measures | self._state_norms(encoded)

    def _decoder_loss(self, encoded: Encoded, batch: Batch) -> Tensor:
        searches = [self._tensor(sequences) for sequences in batch.sequences]
        previous = [sequences[..., :-1].clamp_min(END) for sequences in searches]
        memory, state = encoded.memory, encoded.first_state[:, None]
        decodings = self.network.decode_searches(memory, state, previous)
        losses = [
            self._negative_log_likelihood(
                decoded, memory.symbols, sequences[..., 1:], copy_only=plan.copy_only
            )
            for plan, decoded, sequences in zip(self._plans, decodings, searches, strict=True)
        ]
        return torch.stack(losses).sum()

    def _negative_log_likelihood(
        self, decoded: Decoded, symbols: Tensor, targets: Tensor, *, copy_only: bool
    ) -> Tensor:
        on_target = symbols[:, None, None] == targets[..., None]
        copy_mass = (decoded.attention * on_target).sum(-1)
        real = targets != IGNORED
        likelihoods = self.network.pointer.likelihood(
            decoded.readout[real], copy_mass[real], targets[real], copy_only=copy_only
        )
        return -(likelihoods + 1e-12).log().sum()

    def _span_loss(self, logits: Tensor, batch: Batch) -> Tensor:
        """Binary cross entropy over phrases, whose odds sum those of their occurrences."""
        labels = self._tensor(batch.phrase_labels)
        odds = logits.new_zeros(len(labels), labels.shape[1] + 1)
        odds = odds.scatter_add(1, self._tensor(batch.span_phrases), logits.clamp(max=20).exp())
        return (odds[:, 1:].log1p() - labels * (odds[:, 1:] + 1e-12).log()).sum()

    def _subject_loss(self, logits: Tensor, batch: Batch) -> Tensor:
        assert self.network.subject_head
        records, subjects = self._tensor(batch.present_subjects)
        bonus = self.network.subject_head.presence_bonus.index_select(0, subjects)
        logits = logits.index_put((records, subjects), bonus, accumulate=True)
        listed = logits[tuple(self._tensor(batch.listed_subjects))]
        return nn.functional.softplus(logits).sum() - listed.sum()

    def _state_norms(self, encoded: Encoded) -> dict[str, Tensor]:
        if not self.network.architecture.hyperbolic:
            return {}
        states = encoded.states.detach().view(-1, encoded.states.shape[-1] // 2)
        norms = (states.norm(dim=-1) / math.sqrt(states.shape[-1])).tanh()
        return {"state_norm": norms.mean(), "at_boundary": (norms > 0.995).float().mean()}

    def _tensor(self, array: object) -> Tensor:
        return torch.as_tensor(array, device=self.network.input_of_output.device)
