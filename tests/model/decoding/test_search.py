"""Beam search against searches that cannot be wrong."""

from dataclasses import replace
from itertools import product

import pytest
import torch

from model.decoding.search import Plan, beam_searches
from model.network.torch_backend import TorchBackend
from model.training.start import restored_network
from model.vocabulary.vocabulary import END, MARKER, SEPARATOR, UNKNOWN
from tests.made_up import sources_of, untrained

MODEL = untrained(output_words=2)
NETWORK = restored_network(MODEL, plain=True).eval()
PLANS = [
    Plan(3, dividers=(SEPARATOR, MARKER)),
    Plan(3, dividers=(SEPARATOR,), copy_only=True),
    Plan(3, opener=MARKER, closers=(END, SEPARATOR)),
]


def searches(texts, plans, width, **settings):
    backend, batch = TorchBackend(NETWORK), sources_of(MODEL, *texts).batch
    found = beam_searches(backend, backend.encode(batch), len(texts), plans, width, **settings)
    return list(map(as_lists, found))


def search(texts, plan, width, **settings):
    return searches(texts, [plan], width, **settings)[0]


def as_lists(endings):
    return [
        [(p, symbols[: symbols.index(END)]) for p, symbols in zip(*record, strict=True) if p]
        for record in zip(*(part.tolist() for part in endings), strict=True)
    ]


@torch.no_grad()
def distributions(text, plan, sequences):
    """[sequences, steps, symbols], with all the steps taken at once, as in training."""
    encoded = NETWORK.encode(sources_of(MODEL, text).batch)
    previous = torch.tensor([[[plan.opener, *sequence] for sequence in sequences]])
    states = encoded.first_state[:, None].expand(-1, len(sequences), -1)
    _, attention, readout = NETWORK.decode(encoded.memory, states, previous)
    symbols = encoded.memory.symbols.expand(len(sequences), -1)
    return NETWORK.pointer.distribution(readout[0], attention[0], symbols, copy_only=plan.copy_only)


def exhaustive(text, plan):
    alphabet = [*plan.dividers, *range(UNKNOWN + 1, len(MODEL.vocabulary.outputs) + 2)]
    found = {}
    for length in range(plan.depth + 1):
        sequences = list(product(alphabet, repeat=length))
        for sequence, steps in zip(sequences, distributions(text, plan, sequences), strict=True):
            chance = (
                steps[range(length), list(sequence)].prod() * steps[-1, list(plan.closers)].sum()
            )
            found[sequence] = chance.item()
    return {sequence: chance for sequence, chance in found.items() if chance > 0}


@pytest.mark.parametrize("plan", PLANS)
def test_a_wide_beam_is_exhaustive_search(plan):
    texts = ["zuzu reef", "kiki kiki"]
    for text, endings in zip(texts, search(texts, plan, 216), strict=True):
        assert {tuple(s): p for p, s in endings} == pytest.approx(exhaustive(text, plan), rel=1e-3)
        assert endings == sorted(endings, key=lambda ending: -ending[0])


def test_beam_one_is_greedy():
    plan, path = Plan(3), []
    for _ in range(3):
        words = distributions("zuzu reef", plan, [path])[0, -1, UNKNOWN + 1 :]
        path.append(UNKNOWN + 1 + words.argmax().item())
    (endings,) = search(["zuzu reef"], plan, 1)
    assert sorted(symbols for _, symbols in endings) == [path[:size] for size in range(4)]


def test_a_search_with_a_share_of_the_beam_finds_what_a_narrower_one_does():
    texts, whole = ["reef", "We study zuzu worms on the dune."], PLANS[2]
    _, shared = searches(texts, [PLANS[1], replace(whole, beam_share=0.4)], 5)
    for endings, expected in zip(shared, search(texts, whole, 2), strict=True):
        assert {tuple(s): p for p, s in endings} == pytest.approx(
            {tuple(s): p for p, s in expected}, rel=1e-4
        )


def test_records_that_finish_early_leave_the_others_alone():
    texts, steps = ["reef", "We study zuzu worms on the dune and the reef.", "moths moths"], []
    plan = Plan(20, dividers=(SEPARATOR,), copy_only=True)
    for text, endings in zip(texts, search(texts, plan, 3, give_up_ratio=0.25), strict=True):
        steps.append([])
        (alone,) = search(
            [text], plan, 3, give_up_ratio=0.25, heartbeat=lambda: steps[-1].append(1)
        )
        assert {tuple(s): p for p, s in endings} == pytest.approx(
            {tuple(s): p for p, s in alone}, rel=1e-4
        )
    assert len(set(map(len, steps))) > 1


@pytest.mark.parametrize("give_up_ratio", [0, 0.25, 1])
def test_searches_side_by_side_find_what_each_finds_alone(give_up_ratio):
    texts = ["reef", "We study zuzu worms on the dune and the reef.", "moths moths"]
    plans = [Plan(9, dividers=(SEPARATOR,), copy_only=True), *PLANS]
    together = searches(texts, plans, 3, give_up_ratio=give_up_ratio)
    for plan, found in zip(plans, together, strict=True):
        alone = search(texts, plan, 3, give_up_ratio=give_up_ratio)
        for endings, expected in zip(found, alone, strict=True):
            assert {tuple(s): p for p, s in endings} == pytest.approx(
                {tuple(s): p for p, s in expected}, rel=1e-4
            )
