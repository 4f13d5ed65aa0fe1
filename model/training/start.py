"""The weights that a run starts from."""

import numpy as np
import torch

from model.network.network import Network
from model.network.recurrence import HyperbolicGRU
from model.trained import TrainedModel, Weights
from model.training.config import Config
from model.training.towers.pretrained import principal_components, word_vectors
from model.vocabulary.lexicon import Lexicon
from model.vocabulary.vocabulary import RESERVED, UNKNOWN, Vocabulary

_VECTOR_SPREAD = 0.12  # Of a pretrained vector's entries: about what training from scratch reaches.


def starting_network(
    config: Config, vocabulary: Vocabulary, records: int, base: TrainedModel | None = None
) -> Network:
    torch.manual_seed(config.seed)
    network = Network(config.architecture, vocabulary, config.dropout)
    with torch.no_grad():
        words, size = network.embedding.words.weight, config.embedding_size
        if base:
            _inherit(network, base.weights)
        elif config.word_vectors:
            vectors = word_vectors(config.word_vectors, vocabulary.inputs[len(RESERVED) :])
            words[len(RESERVED) :] = (
                principal_components(vectors, size) * _VECTOR_SPREAD * size**0.5
            )
            network.pointer.output.weight.copy_(words[network.input_of_output])
        _start_subjects(network, vocabulary, records, len(base.vocabulary.subjects) if base else 0)
    return network


def restored_network(model: TrainedModel, *, plain: bool = False) -> Network:
    """Builds a trained network. With `plain`, its cells are not fused and need no compiler."""
    network = Network(model.architecture, model.vocabulary)
    for module in network.modules():
        if isinstance(module, HyperbolicGRU):
            module.may_fuse = not plain
    network.load_state_dict({name: torch.tensor(array) for name, array in model.weights.items()})
    return network


def weights_of(network: Network) -> Weights:
    return {name: array.numpy(force=True).copy() for name, array in network.state_dict().items()}


def _inherit(network: Network, weights: Weights) -> None:
    """Copies a base model's weights into a network whose tables may have more rows."""
    for name, parameter in network.named_parameters():
        if name in weights:
            old = torch.tensor(weights[name])
            parameter[tuple(map(slice, old.shape))] = old
    words = network.embedding.words.weight  # The network has read the new words as unknown so far.
    words[len(weights["embedding.words.weight"]) :] = words[UNKNOWN].clone()
    old_biases = weights["pointer.output.bias"]
    network.pointer.output.bias[len(old_biases) :] = float(np.median(old_biases))


def _start_subjects(network: Network, vocabulary: Vocabulary, records: int, first: int) -> None:
    """Starts each new phrase of a fixed head at its words' mean, as likely as it is common."""
    if not network.subject_head:
        return
    layer, new = network.subject_head.subjects, vocabulary.subjects[first:]
    for row, spelling in enumerate(vocabulary.lexicon.spellings_of(new), first):
        words = vocabulary.input_ids(vocabulary.tokeniser.tokenise({"title": spelling}).words)
        layer.weight[row] = network.embedding.words.weight[torch.from_numpy(words)].mean(0)
    listed = vocabulary.lexicon.counts_of(new)[:, Lexicon.LISTED]
    if first:  # Beside trained phrases, new ones must start on the same small scale.
        layer.weight[first:] = torch.nn.functional.normalize(layer.weight[first:]) * 0.3
        layer.bias[first:] = layer.bias[:first].median() + torch.from_numpy(np.log(listed))
    else:
        layer.bias[:] = torch.from_numpy(np.log(listed / records).clip(max=0) - 2)
