from dataclasses import replace

import numpy as np
import orjson
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from model.errors import HyansError
from model.text.phrases import table_of
from model.text.tokens import LATEST
from model.towers.bags import bags_of
from model.towers.towers import DESCRIPTION_FILE, Towers
from model.towers.vectors import unit


def window(title="", abstract=""):
    return LATEST.tokenise({"title": title, "abstract": abstract})


WINDOWS = [
    window("Coral reefs", "The fish of a reef, and more fish."),
    window(),
    window("Glaciers"),
    window(abstract="Ice and the history of polar science, with unheard words."),
    window("Nothing familiar"),
]


def test_a_bag_holds_each_content_word_once_with_its_place():
    bags = bags_of(WINDOWS[:3])
    assert bags.layout.lengths.tolist() == [3, 0, 1]
    assert tuple(bags.stems) == LATEST.phrase_stems("coral reef fish glacier")
    assert bags.features[:, 0].tolist() == [1, 1, 0, 1]
    assert_allclose(np.expm1(bags.features[:, 1:]), [[0, 0], [1, 4], [2, 1], [0, 0]], atol=1e-5)


def test_a_records_vector_does_not_depend_on_its_batch(towers):
    alone = np.concatenate([towers.record_vectors([window]) for window in WINDOWS])
    assert alone.dtype == np.float32
    assert_allclose(towers.record_vectors(WINDOWS), alone, atol=1e-6)


def test_only_a_text_with_a_known_word_has_a_direction(towers):
    lengths = np.linalg.norm(towers.record_vectors(WINDOWS), axis=1)
    assert_allclose(lengths, [1, 0, 1, 1, 0], atol=1e-6)
    vectors = towers.phrase_vectors(table_of(["unheard words", "unheard fish"]))
    assert_allclose(np.linalg.norm(vectors, axis=1), [0, 1], atol=1e-6)


def test_an_empty_batch_gives_no_vectors(towers):
    assert towers.record_vectors([]).shape == (0, towers.size)
    assert towers.phrase_vectors(table_of([])).shape == (0, towers.size)


def test_token_weights_and_word_vectors_rebuild_the_records_vector(towers):
    tokens = window("Coral reefs", "The fish of an unheard glacier.")
    weights = towers.token_weights(tokens)
    assert np.flatnonzero(weights).tolist() == [0, 1, 3, 7]
    assert weights.sum() == pytest.approx(1)
    pooled = unit((weights @ towers.word_vectors(tokens.stems))[None])
    rebuilt = unit(pooled + towers.record_layer.correction(pooled))
    assert_allclose(rebuilt, towers.record_vectors([tokens]), atol=1e-5)


@pytest.mark.parametrize("width", [2, 6, 9])
def test_a_phrases_vector_does_not_depend_on_the_tables_width(towers, width):
    table = table_of(["marine biology", "reef fish"])
    resized = np.pad(table, ((0, 0), (3, 0)))[:, -width:]
    assert_allclose(towers.phrase_vectors(resized), towers.phrase_vectors(table), atol=1e-6)


def test_a_banked_phrase_has_its_own_vector_and_any_other_that_of_its_words(towers):
    table = table_of(["Polar sciences", "polar fish"])
    banked, other = towers.phrase_vectors(table)
    assert_array_equal(banked, towers.bank.vectors_of(towers.bank.spellings.index("polar science")))
    assert_allclose(other, towers.composed_vectors(table)[1], atol=1e-6)
    assert towers.listed_counts(table).tolist() == [8, 0]


def test_a_long_label_is_not_the_banked_phrase_that_ends_it(towers):
    table = np.pad(table_of(["coral", "coral"]), ((0, 0), (1, 0)))
    table[1, 0] = LATEST.phrase_stems("fish")[0]
    assert towers.bank.find(table).tolist() == [towers.bank.spellings.index("coral"), -1]


def test_known_share_counts_the_words_that_have_a_vector(towers):
    table = table_of(["reef fish", "unheard fish", "unheard", ""])
    assert towers.known_share(table).tolist() == [1, 0.5, 0, 0]


@pytest.mark.parametrize(("phrases", "k"), [(0, 3), (5, 0), (5, 2), (5, 50), (250, 9), (900, 450)])
def test_nearest_ranks_by_cosine_and_prior(towers, phrases, k):
    chance = np.random.default_rng(1)
    rounded = chance.integers(-127, 128, (phrases, towers.size), np.int8)
    bank = replace(towers.bank.subset(np.arange(phrases) % 5), rounded=rounded)
    vectors = unit(chance.standard_normal((70, towers.size), np.float32))
    vectors[0] = 0  # Its scores are the priors, which tie.
    every_cosine = vectors @ bank.vectors_of(np.arange(phrases)).T
    scores = every_cosine / bank.temperature + bank.priors
    ids, cosines = bank.nearest(vectors, k)
    assert_allclose(np.take_along_axis(scores, ids, 1), -np.sort(-scores)[:, :k], atol=1e-5)
    assert_allclose(cosines, np.take_along_axis(every_cosine, ids, 1), atol=1e-6)


def test_saved_towers_are_the_same_towers(towers):
    files = towers.to_files()
    opened = Towers.from_files(files)
    assert opened.to_files() == files
    assert opened.digest == towers.digest
    assert_array_equal(opened.bank.table, table_of(opened.bank.spellings))
    assert_array_equal(opened.bank.roots, towers.bank.roots)
    assert_array_equal(opened.record_vectors(WINDOWS), towers.record_vectors(WINDOWS))


def test_other_weights_have_another_digest(towers):
    moved_bank = replace(towers.bank, rounded=-towers.bank.rounded)
    others = [replace(towers, bank=moved_bank), replace(towers, feature_weights=np.ones(3))]
    assert len({towers.digest, *(other.digest for other in others)}) == 3


def test_a_newer_format_is_refused(towers):
    files = towers.to_files() | {DESCRIPTION_FILE: orjson.dumps({"format_version": 99})}
    with pytest.raises(HyansError, match="newer hyans"):
        Towers.from_files(files)


def test_the_search_of_a_large_bank_finds_nine_in_ten_of_the_nearest(towers):
    chance, phrases, spread = np.random.default_rng(2), 6000, 0.97 ** np.arange(64)
    rounded = (30 * spread * chance.standard_normal((phrases, 64))).clip(-127, 127).astype(np.int8)
    bank = replace(towers.bank.subset(np.arange(phrases) % 5), rounded=rounded)
    vectors = unit((spread * chance.standard_normal((20, 64))).astype(np.float32))
    every_cosine = vectors @ bank.vectors_of(np.arange(phrases)).T
    nearest = np.argsort(-(every_cosine / bank.temperature + bank.priors))[:, :32]
    ids, cosines = bank.nearest(vectors, 32)
    assert np.mean(list(map(np.isin, nearest, ids))) > 0.9
    assert_allclose(cosines, np.take_along_axis(every_cosine, ids, 1), atol=1e-6)
