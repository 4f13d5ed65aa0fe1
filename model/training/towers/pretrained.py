"""Word vectors from a pretrained sentence encoder, to start a table of words from."""

import torch
from torch import Tensor
from torch.nn.functional import normalize, pad

from model.errors import HyansError

_WORDS_PER_BATCH = 256


@torch.no_grad()
def word_vectors(name: str, words: list[str]) -> Tensor:
    """[words, encoder size]: each word as the named sentence encoder reads it alone."""
    try:
        from transformers import AutoModel, AutoTokenizer

        tokeniser, encoder = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)
    except ImportError as error:
        raise HyansError('word_vectors needs `pip install ".[pretrained]"`') from error
    except (OSError, ValueError) as error:
        raise HyansError(f"word_vectors: cannot load {name}: {error}") from error
    pieces = tokeniser(words)["input_ids"]
    lengths = torch.tensor([len(word_pieces) for word_pieces in pieces])
    vectors = torch.empty(len(words), encoder.config.hidden_size)
    for length in set(lengths.tolist()):  # Words of equal length need no padding.
        for rows in (lengths == length).nonzero()[:, 0].split(_WORDS_PER_BATCH):
            states = encoder(torch.tensor([pieces[row] for row in rows])).last_hidden_state
            vectors[rows] = states.mean(1)
    return vectors


def principal_components(vectors: Tensor, size: int) -> Tensor:
    """[words, size]: the vectors along their main axes, each of length 1."""
    vectors = normalize(vectors)
    vectors = vectors - vectors.mean(0)
    axes = torch.linalg.eigh(vectors.T @ vectors).eigenvectors.flip(1)
    return normalize(pad(vectors @ axes, (0, size - len(axes))))
