"""The choice between generating a word and copying one (section 4.4)."""

import torch
from torch import Tensor, nn

from model.vocabulary.vocabulary import CONTROLS


class Pointer(nn.Module):
    """Turns the decoder's readout, log0(d_t), into probabilities of generated and copied words.

    With `copy_only` it generates control symbols alone, and words are copied, which spares present
    phrases the large output layer.
    """

    def __init__(self, size: int, outputs: int) -> None:
        super().__init__()
        self.gate = nn.Linear(size, 1)
        self.output = nn.Linear(size, outputs)

    def generate_probability(self, readout: Tensor) -> Tensor:
        """Eq. 8. On a line log0(x ⊕ y) = log0 x + log0 y, so the Möbius layer is this one."""
        return torch.sigmoid(self.gate(readout))

    def logits(self, readout: Tensor, *, copy_only: bool) -> Tensor:
        """Eq. 9, left unbounded for a softmax."""
        rows = slice(CONTROLS if copy_only else None)
        return nn.functional.linear(readout, self.output.weight[rows], self.output.bias[rows])

    def distribution(
        self, readout: Tensor, attention: Tensor, symbols: Tensor, *, copy_only: bool
    ) -> Tensor:
        """Eq. 7 over the extended vocabulary: [batch, steps, outputs + tokens]."""
        gate = self.generate_probability(readout)
        generated = gate * self.logits(readout, copy_only=copy_only).softmax(-1)
        missing = self.output.out_features + symbols.shape[1] - generated.shape[-1]
        copied = (1 - gate) * attention  # Eq. 10 sums this over each symbol's positions.
        positions = symbols[:, None].expand_as(attention)
        return nn.functional.pad(generated, (0, missing)).scatter_add(-1, positions, copied)

    def likelihood(
        self, readout: Tensor, copy_mass: Tensor, targets: Tensor, *, copy_only: bool
    ) -> Tensor:
        """Eq. 7 at the targets alone, given the attention on each: [targets]."""
        gate = self.generate_probability(readout)[:, 0]
        logits = self.logits(readout, copy_only=copy_only)
        in_reach = targets < logits.shape[-1]
        nll = nn.functional.cross_entropy(logits, targets * in_reach, reduction="none")
        return gate * torch.exp(-nll) * in_reach + (1 - gate) * copy_mass
