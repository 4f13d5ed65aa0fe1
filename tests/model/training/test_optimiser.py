"""The optimiser against torch's own AdamW and clipping, on dense gradients."""

import torch
from torch.testing import assert_close

from model.training.config import Config
from model.training.optimiser import CLIPPED_NORM, Optimiser
from model.training.start import restored_network
from tests.made_up import untrained


def loss_of(network, words, weight):
    vectors = network.embedding(torch.tensor(words))
    return weight * network.pointer.gate(vectors).square().sum()


def test_sparse_gradients_give_the_steps_of_dense_ones():
    model, config = untrained(), Config(weight_decay=0)
    fast, plain = restored_network(model), restored_network(model)
    optimiser = Optimiser(fast, config)
    adam = torch.optim.AdamW(plain.parameters(), 0.01, betas=(0.9, 0.99), weight_decay=0)
    norms = []
    for words, weight in ([4, 5, 5], 1e4), ([5, 6], 1e-2), ([7], 1e4):
        optimiser.forget_gradients()
        loss_of(fast, words, weight).backward()
        assert fast.embedding.words.weight.grad.is_sparse
        norms.append(optimiser.gradient_norm())
        optimiser.step(0.01, norms[-1])

        adam.zero_grad()
        loss_of(plain, words, weight).backward()
        assert_close(norms[-1], torch.nn.utils.clip_grad_norm_(plain.parameters(), CLIPPED_NORM))
        adam.step()
    assert norms[0] > CLIPPED_NORM > norms[1]
    assert_close(fast.state_dict(), plain.state_dict())


def test_word_rate_factor_slows_the_word_vectors_alone():
    def first_step(factor):
        network = restored_network(untrained())
        watched = [network.embedding.words.weight, network.pointer.gate.weight]
        before = [weights.detach().clone() for weights in watched]
        optimiser = Optimiser(network, Config(weight_decay=0, word_rate_factor=factor))
        loss_of(network, [4, 5], 1).backward()
        optimiser.step(0.01, optimiser.gradient_norm())
        return [(now - then).norm() for now, then in zip(watched, before, strict=True)]

    (words, others), (slow_words, same_others) = first_step(1), first_step(0.25)
    assert words > 0
    assert_close(slow_words, words / 4)
    assert_close(same_others, others)
