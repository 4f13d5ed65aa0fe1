"""The phrase embeddings for uck. The only part of evaluation that needs torch."""

import logging
from collections.abc import Sequence

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from model.errors import HyansError
from model.evaluation.coverage import Vectors

BERT = "google-bert/bert-base-uncased"
BATCH = 64
MAX_TOKENS = 32


class PhraseEncoder:
    """The paper names no pooling; this is the mean of the last layer over a phrase's tokens."""

    def __init__(self, device: str, threads: int, name: str = BERT) -> None:
        if device == "cuda" and not torch.cuda.is_available():
            raise HyansError("--device cuda: this torch sees no GPU to compute uck on")
        torch.set_num_threads(threads)
        # Loading would list the unused pre-training heads as a warning.
        logging.getLogger("transformers").setLevel(logging.ERROR)
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(name)
            self._model = AutoModel.from_pretrained(name)
        except (OSError, ValueError) as error:
            raise HyansError(f"--uck needs {name} from the Hugging Face Hub: {error}") from None
        self._model.to("cuda" if device != "cpu" and torch.cuda.is_available() else "cpu")

    def __call__(self, phrases: Sequence[str]) -> Vectors:
        vectors = np.empty((len(phrases), self._model.config.hidden_size), dtype=np.float32)
        by_length = sorted(range(len(phrases)), key=lambda index: len(phrases[index]))
        for start in range(0, len(phrases), BATCH):
            batch = by_length[start : start + BATCH]
            vectors[batch] = self._embed([phrases[index] for index in batch]).cpu().numpy()
        return vectors

    @torch.inference_mode()
    def _embed(self, phrases: list[str]) -> torch.Tensor:
        tokens = self._tokenizer(
            phrases, padding=True, truncation=True, max_length=MAX_TOKENS, return_tensors="pt"
        ).to(self._model.device)
        states: torch.Tensor = self._model(**tokens).last_hidden_state  # [phrase, token, size]
        mask: torch.Tensor = tokens["attention_mask"].unsqueeze(-1)
        return (states * mask).sum(dim=1) / mask.sum(dim=1)
