import numpy as np
import pytest
import torch
from torch.testing import assert_close

from model.inputs.segments import lay_out_lanes
from model.training.start import restored_network
from model.vocabulary.vocabulary import END
from tests.made_up import sources_of, untrained

SHORT, LONG = "We study zuzu worms on the reef.", "Counts of moths rose with time. " * 20
MODELS = [{}, {"variant": "CatSeq"}, {"segment_tokens": 0, "token_features": False}]


@torch.no_grad()
def run(model, *texts, copy_only=False):
    network = restored_network(model, plain=True).eval()
    batch = sources_of(model, *texts).batch
    encoded = network.encode(batch)
    previous = torch.tensor([[[END, *row[1:4]]] for row in batch.symbols.tolist()])
    decoded = network.decode(encoded.memory, encoded.first_state[:, None], previous)
    given = (decoded.readout[:, 0], decoded.attention[:, 0], encoded.memory.symbols)
    distribution = network.pointer.distribution(*given, copy_only=copy_only)
    return distribution, encoded.span_logits, encoded.subject_logits


@pytest.mark.parametrize("settings", MODELS, ids=str)
def test_padding_never_changes_a_result(settings):
    model = untrained(towers=False, **settings)  # So that the fixed head is held to it too.
    for alone, padded in zip(run(model, SHORT), run(model, LONG, SHORT), strict=True):
        assert_close(padded[1, ..., : alone.shape[-1]], alone[0], atol=1e-5, rtol=1e-5)


@pytest.mark.parametrize("copy_only", [False, True])
@pytest.mark.parametrize("settings", MODELS, ids=str)
def test_the_output_distribution_sums_to_one(settings, copy_only):
    distribution = run(untrained(**settings), LONG, SHORT, copy_only=copy_only)[0]
    assert distribution.min() >= 0
    assert_close(distribution.sum(-1), torch.ones(2, 4))


@pytest.mark.parametrize("segment", [0, 1, 16, 48])
def test_each_token_gets_its_own_state_after_a_run_up(segment):
    lengths = [1, 48, 49, 131, 17]
    lanes, places = lay_out_lanes(lengths, segment)
    for row, length in enumerate(lengths):
        positions = np.arange(length)
        assert (row * 131 + positions == lanes.flatten()[places[row, :length]].T).all()
        steps_before = places[row, :length] % lanes.shape[-1]
        assert (steps_before[:, 0] >= np.minimum(positions, segment // 8)).all()
        assert (steps_before[::-1, 1] >= np.minimum(positions, segment // 8)).all()
    assert (np.diff(lanes[0]) >= 0).all()
    assert (np.diff(lanes[1]) <= 0).all()


@pytest.mark.parametrize("variant", ["HyANS_h", "CatSeq"])
def test_a_cell_reads_lanes_as_it_would_their_tokens(variant):
    cell = restored_network(untrained(variant=variant)).rightward
    tokens = torch.randn(2, 7, 16, requires_grad=True)
    lanes = torch.from_numpy(lay_out_lanes([7, 3], 4)[0][0])
    read = cell.read(tokens, lanes)
    plain = cell(tokens.flatten(0, 1)[lanes], torch.zeros(len(lanes), 16))
    assert_close(read, plain)
    assert_close(*(torch.autograd.grad(states.sum(), tokens) for states in (read, plain)))


def test_searches_decode_together_as_they_do_alone():
    model = untrained()
    network = restored_network(model, plain=True).eval()
    encoded = network.encode(sources_of(model, LONG, SHORT).batch)
    memory, state = encoded.memory, encoded.first_state[:, None]
    searches = [memory.symbols[:, None, :5], memory.symbols[:, :6].unflatten(1, (3, 2))]
    together = network.decode_searches(memory, state, searches)
    assert_close(together, [network.decode(memory, state, previous) for previous in searches])
