import numpy as np
import pytest

from model.errors import HyansError
from model.evaluation.coverage import mean_uck, uck
from model.evaluation.matching import Prediction
from model.record import Record


def literal_uck(gold, predicted):
    s = [[g @ p / np.linalg.norm(g) / np.linalg.norm(p) for p in predicted] for g in gold]
    n, m = len(gold), len(predicted)
    return sum(
        sum(s[i][j] == max(s[k][j] for k in range(n)) for j in range(m)) == 0 for i in range(n)
    )


@pytest.mark.parametrize(("n", "m"), [(1, 1), (5, 3), (3, 9), (8, 8), (4, 0), (0, 2)])
def test_uck_is_equation_11(n, m):
    vectors = np.random.default_rng(n + m).normal(size=(n + m, 6))
    assert uck(vectors[:n], vectors[n:]) == literal_uck(vectors[:n], vectors[n:])


def test_uck_is_averaged_over_records():
    places = {"cat": [1, 0], "kitten": [9, 1], "lion": [4, 1], "ship": [0, 1]}
    records = [Record(title="Pets", keyphrases=("cat", "cats", "ship"))] * 2
    places["cats"] = places["cat"]
    cuts = [[Prediction("kitten"), Prediction("lion")], []]
    assert mean_uck(records, cuts, lambda texts: np.array([places[t] for t in texts])) == 1.5


@pytest.fixture(scope="module")
def encoder_class():
    from model.evaluation.bert import PhraseEncoder

    return PhraseEncoder


def test_a_phrase_gets_the_same_vector_in_any_batch(encoder_class, tmp_path):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "apple", "tree", "bee"]
    BertTokenizer(vocab={word: index for index, word in enumerate(words)}).save_pretrained(tmp_path)
    config = BertConfig(
        vocab_size=8, hidden_size=8, num_hidden_layers=1, num_attention_heads=1, intermediate_size=8
    )
    BertModel(config).save_pretrained(tmp_path)
    embed = encoder_class("cpu", torch.get_num_threads(), str(tmp_path))

    together = embed(["apple tree tree", "bee", "apple"])
    assert together[1] == pytest.approx(embed(["bee"])[0], abs=1e-5)
    assert together[1] != pytest.approx(together[2], abs=1e-2)


def test_an_encoder_that_cannot_be_loaded_is_named(encoder_class, tmp_path):
    import torch

    with pytest.raises(HyansError, match="--uck needs"):
        encoder_class("cpu", torch.get_num_threads(), str(tmp_path))
