"""Epochs, validation, early stopping and checkpoints."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import safetensors.numpy

from model.errors import HyansError
from model.training.checkpoint import BEST_FILE, RESUME_FILE, Checkpoint
from model.training.data.batches import epoch_batches
from model.training.data.datasets import Dataset, Example
from model.training.journal import Journal
from model.training.start import weights_of
from model.training.trainer import DivergenceError, Trainer


@dataclass
class Loop:
    """Runs the epochs, validates after each, and keeps the checkpoint up to date."""

    trainer: Trainer
    checkpoint: Checkpoint
    journal: Journal
    datasets: Sequence[Dataset]
    validation: Sequence[Example]

    def __post_init__(self) -> None:
        self.config, self.processes = self.trainer.config, self.trainer.processes
        self.progress = self.checkpoint.index.progress
        self._saved_at, self._counted_cpu = time.monotonic(), 0.0

    def run(self) -> None:
        """Trains the network until its epochs end or it stops improving."""
        try:
            self._train()
            self._try_average()
        except DivergenceError as error:
            raise DivergenceError(f"{error}. {self._after_divergence()}") from None

    def _train(self) -> None:
        processes, progress = self.processes, self.progress
        per_epoch = len(epoch_batches(self.datasets, self.config, 0)) // processes.size
        if not per_epoch:
            raise HyansError(f"the training records do not fill {processes.size} batch(es)")
        steps = per_epoch * self.config.epochs
        self.journal.begin(progress.step, steps)
        with self.journal.bar:
            while progress.step < steps and progress.stale_validations < self.config.patience:
                epoch, done = divmod(progress.step, per_epoch)
                batches = epoch_batches(self.datasets, self.config, epoch)
                own_batches = batches[processes.rank :: processes.size]
                for samples in own_batches[done:per_epoch]:
                    if time.monotonic() - self._saved_at >= self.config.checkpoint_seconds:
                        self._save({})
                    report = self.trainer.step(samples, progress.step, steps)
                    progress.step += 1
                    self.journal.stepped(progress.step, report)
                self._validate(epoch + 1)
        if progress.step < steps:
            self.journal.say(f"Stopped early: no better for {self.config.patience} epochs")

    def _validate(self, epoch: int) -> None:
        progress = self.progress
        self.journal.summarise(progress.step)
        losses = self.trainer.validate(self.validation)
        if not losses["valid_loss"] < float("inf"):
            raise DivergenceError(f"training diverged in epoch {epoch}: no finite validation loss")
        best = progress.best_loss is None or losses["valid_loss"] < progress.best_loss
        self.journal.validated(progress.step, epoch, losses, best=best)
        progress.stale_validations = 0 if best else progress.stale_validations + 1
        files = {}
        if best:
            progress.best_step, progress.best_loss = progress.step, losses["valid_loss"]
            files[BEST_FILE] = safetensors.numpy.save(weights_of(self.trainer.network))
        self._save(files)

    def _try_average(self) -> None:
        """Keeps the mean of the best and the last weights if it beats the best."""
        if self.progress.best_step == self.progress.step:
            return
        self.processes.barrier()  # The main process has stored the best weights by now.
        best = Checkpoint.open(self.checkpoint.folder).arrays(BEST_FILE)
        last = weights_of(self.trainer.network)
        mean = {n: np.asarray((best[n] + last[n]) / 2, best[n].dtype) for n in best}
        self.trainer.restore(mean)
        loss = self.trainer.validate(self.validation)["valid_loss"]
        self.journal.say(f"Mean of the best and the last weights: validation loss {loss:.2f}")
        if self.processes.is_main and loss < (self.progress.best_loss or 0):
            self.progress.best_step, self.progress.best_loss = self.progress.step, loss
            self.checkpoint.save({BEST_FILE: safetensors.numpy.save(mean)})

    def _save(self, files: dict[str, bytes]) -> None:
        if self.processes.is_main:
            self._count_cpu()
            self.checkpoint.save(
                files | {RESUME_FILE: safetensors.numpy.save(self.trainer.state())}
            )
        self._saved_at = time.monotonic()

    def _count_cpu(self) -> None:
        now = time.process_time()
        self.progress.cpu_seconds += round((now - self._counted_cpu) * self.processes.size)
        self._counted_cpu = now

    def _after_divergence(self) -> str:
        remedy = "Train again into a new --out with a lower learning_rate."
        if (step := self.progress.best_step) is None:
            return remedy
        return (
            f"The best checkpoint, of step {step}, is intact in {self.checkpoint.folder}. {remedy}"
        )
