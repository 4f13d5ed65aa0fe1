"""One step of optimisation, validation, and the state that resuming needs."""

import math
from collections.abc import Sequence

import numpy as np
import torch

from model.errors import HyansError
from model.network.network import Network
from model.trained import Weights
from model.training.config import Config
from model.training.data.batches import BatchMaker, Sample, sorted_batches
from model.training.data.datasets import Example
from model.training.objective import Objective
from model.training.optimiser import Optimiser
from model.training.processes import ProcessGroup
from model.training.start import weights_of
from model.vocabulary.vocabulary import Vocabulary

EXPLODED_NORM = 1e5  # Healthy runs stay below a few hundred.
_LOSSES = ("loss", "decoder_loss", "spans_loss", "subjects_loss")


class DivergenceError(HyansError):
    """Training has become unstable, and going on would only spoil the weights."""


class Trainer:
    """Holds a network with its optimiser, and trains or validates it batch by batch."""

    def __init__(
        self, network: Network, vocabulary: Vocabulary, config: Config, processes: ProcessGroup
    ) -> None:
        self.network, self.config, self.processes = network.to(processes.device), config, processes
        self._batches = BatchMaker(config, vocabulary)
        self._objective = Objective(network)
        self._optimiser = Optimiser(self.network, config)
        # Last, because it notes which gradients the optimiser has made sparse.
        self._shared_objective = processes.share(self._objective)

    def step(self, samples: Sequence[Sample], step: int, steps: int) -> dict[str, float]:
        """Learns from a batch. The step seeds all randomness, so no generator is stored."""
        random = np.random.default_rng([self.config.seed, step, self.processes.rank])
        torch.manual_seed(random.integers(2**32))
        batch = self._batches.make(samples, random)
        self.network.train()
        self._optimiser.forget_gradients()
        measures = self._shared_objective(batch)
        measures["loss"].backward()
        norm = self._optimiser.gradient_norm()
        own = torch.stack([*measures.values(), norm]).detach()
        means = self.processes.total(own) / self.processes.size
        report = dict(zip([*measures, "gradient_norm"], means.tolist(), strict=True))
        _check_health(report, step)
        rate = self._learning_rate(step, steps)
        self._optimiser.step(rate, norm)
        return report | {"learning_rate": rate, "tokens": float(batch.sources.lengths.sum())}

    @torch.no_grad()
    def validate(self, examples: Sequence[Example]) -> dict[str, float]:
        self.network.eval()
        batches = sorted_batches([*map(Sample, examples)], self.config.batch_size)
        totals = torch.zeros(len(_LOSSES), device=self.processes.device)
        for samples in batches[self.processes.rank :: self.processes.size]:
            measures = self._objective(self._batches.make(samples))
            for index, name in enumerate(_LOSSES):
                totals[index] += measures.get(name, 0.0) * len(samples)
        means = (self.processes.total(totals) / len(examples)).tolist()
        return {f"valid_{name}": mean for name, mean in zip(_LOSSES, means, strict=True)}

    def state(self) -> Weights:
        moments = {key: value.numpy(force=True) for key, value in self._optimiser.moments().items()}
        return weights_of(self.network) | moments

    def restore(self, state: Weights) -> None:
        tensors = {key: torch.tensor(state[key], device=self.processes.device) for key in state}
        self.network.load_state_dict({k: v for k, v in tensors.items() if "/" not in k})
        self._optimiser.restore({k: v for k, v in tensors.items() if "/" in k})

    def _learning_rate(self, step: int, steps: int) -> float:
        rising = (step + 1) / (self.config.warmup_share * steps + 1)
        falling = (1 - step / steps) / (1 - self.config.warmup_share)
        factor = min(1, rising, falling) if self.config.linear_decay else min(1, rising)
        return self.config.learning_rate * factor


def _check_health(report: dict[str, float], step: int) -> None:
    """Raises DivergenceError on any of three signs: a run can collapse with a finite loss."""
    if not math.isfinite(report["loss"]):
        sign = "the loss is not finite"
    elif not report["gradient_norm"] < EXPLODED_NORM:
        sign = f"the gradient norm is {report['gradient_norm']:.3g}"
    elif report.get("at_boundary", 0) > 0.5:
        sign = f"{report['at_boundary']:.0%} of the encoder's states are at the ball's boundary"
    else:
        return
    raise DivergenceError(f"training diverged at step {step + 1}: {sign}")
