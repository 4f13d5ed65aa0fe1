"""AdamW with a clipped gradient, and the moments that resuming needs."""

from collections import defaultdict
from typing import Any

import torch
from torch import Tensor, nn

from model.network.network import Network
from model.training.config import Config

CLIPPED_NORM = 10.0


class Optimiser:
    """Updates a network's weights by AdamW.

    On a CPU the word table's gradient is kept to the rows that a batch holds, until AdamW reads
    it. Every row still takes its step, so a rare word learns as it would from a dense gradient.
    """

    def __init__(self, network: Network, config: Config) -> None:
        self._parameters = {n: p for n, p in network.named_parameters() if p.requires_grad}
        self._adam = torch.optim.AdamW(
            _groups(self._parameters, config), betas=(0.9, 0.99), fused=True
        )
        self._words = network.embedding.words
        self._words.sparse = self._words.weight.is_cpu  # NCCL cannot sum sparse gradients.
        self._blank_table = torch.zeros_like(self._words.weight) if self._words.sparse else None

    def forget_gradients(self) -> None:
        self._adam.zero_grad()

    def gradient_norm(self) -> Tensor:
        squares = [g.flatten().dot(g.flatten()) for g in self._coalesced_gradients()]
        return torch.stack(squares).sum().sqrt()

    def step(self, rate: float, gradient_norm: Tensor) -> None:
        gradients = self._coalesced_gradients()
        if gradient_norm > CLIPPED_NORM:
            share = CLIPPED_NORM / gradient_norm
            for gradient in gradients:
                gradient *= share
        for group in self._adam.param_groups:
            group["lr"] = rate * group["factor"]
        table = self._words.weight
        if self._blank_table is None or table.grad is None:
            self._adam.step()
            return
        rows, of_rows = table.grad.indices()[0], table.grad.values()
        table.grad = self._blank_table.index_copy_(0, rows, of_rows)
        self._adam.step()
        self._blank_table.index_fill_(0, rows, 0)

    def moments(self) -> dict[str, Tensor]:
        """The running averages of AdamW, under keys of the form "parameter/moment"."""
        return {
            f"{name}/{moment}": value
            for name, parameter in self._parameters.items()
            for moment, value in self._adam.state.get(parameter, {}).items()
        }

    def restore(self, moments: dict[str, Tensor]) -> None:
        for key, value in moments.items():
            name, _, moment = key.partition("/")
            self._adam.state[self._parameters[name]][moment] = value

    def _coalesced_gradients(self) -> list[Tensor]:
        """Of a sparse gradient, its rows, with those of a repeated word summed."""
        table = self._words.weight
        if table.grad is not None and table.grad.is_sparse:
            table.grad = table.grad.coalesce()
        gradients = (p.grad for p in self._parameters.values() if p.grad is not None)
        return [gradient.values() if gradient.is_sparse else gradient for gradient in gradients]


def _groups(parameters: dict[str, nn.Parameter], config: Config) -> list[dict[str, Any]]:
    """Groups the parameters by their settings, into few groups, since each costs a call."""
    groups = defaultdict(list)
    for name, parameter in parameters.items():
        decay = config.weight_decay * ("weight" in name and parameter.ndim > 1)
        groups[decay, _rate_factor(name, config)].append(parameter)
    return [
        {"params": members, "weight_decay": decay, "factor": factor}
        for (decay, factor), members in groups.items()
    ]


def _rate_factor(parameter: str, config: Config) -> float:
    if parameter == "embedding.words.weight":
        return config.word_rate_factor
    return config.subject_rate_factor if ".subjects." in parameter else 1
