"""The torch network behind decoding's backend protocol: the reference for the exported graphs."""

import numpy as np
import torch
from torch import Tensor

from model.arrays import Flags, Floats, Ints
from model.decoding.backend import TOP_SUBJECTS, Encoding, Step
from model.inputs.source import SourceBatch
from model.network.network import Memory, Network
from model.vocabulary.vocabulary import CONTROLS, UNKNOWN


class TorchBackend:
    def __init__(self, network: Network) -> None:
        self.network = network.eval()
        self.device = network.input_of_output.device.type

    @torch.no_grad()
    def encode(self, sources: SourceBatch) -> Encoding:
        encoded = self.network.encode(sources)
        spans = None if encoded.span_logits is None else self.fetch(encoded.span_logits)
        logits = ids = None
        if (subjects := encoded.subject_logits) is not None:
            best = subjects.topk(min(TOP_SUBJECTS, subjects.shape[1]))
            logits, ids = self.fetch(best.values), best.indices.numpy(force=True)
        return Encoding(encoded.memory, encoded.first_state[:, None], spans, logits, ids)

    @torch.no_grad()
    def step(
        self,
        memory: Memory,
        state: Tensor,
        parents: Ints,
        previous: Ints,
        top: int,
        copy_only: bool | Flags,
    ) -> Step:
        symbols = torch.as_tensor(previous, device=state.device)[..., None]
        decoded = self.network.decode(memory, state.flatten(0, 1)[torch.tensor(parents)], symbols)
        state, attention, readout = (part[:, :, 0] for part in decoded)
        distribution = self._distribution(readout, attention, memory.symbols, copy_only)
        controls = self.fetch(distribution[..., :CONTROLS].clone())
        distribution[..., : UNKNOWN + 1] = 0
        best = distribution.topk(min(top, distribution.shape[-1]))
        return Step(state, controls, self.fetch(best[0]), best[1].numpy(force=True), attention)

    def narrow(self, memory: Memory, rows: Ints) -> Memory:
        return Memory(*(part[torch.tensor(rows)] for part in memory))

    def fetch(self, attention: Tensor) -> Floats:
        return attention.numpy(force=True)

    def _distribution(
        self, readout: Tensor, attention: Tensor, symbols: Tensor, copy_only: bool | Flags
    ) -> Tensor:
        """Gives [batch, beam, symbols]. Only the columns that generate pay for the output layer."""
        pointer = self.network.pointer
        distribution = pointer.distribution(readout, attention, symbols, copy_only=True)
        if generating := np.flatnonzero(~np.full(readout.shape[1], copy_only)).tolist():
            distribution[:, generating] = pointer.distribution(
                readout[:, generating], attention[:, generating], symbols, copy_only=False
            )
        return distribution
