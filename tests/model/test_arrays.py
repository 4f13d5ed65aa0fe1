"""The look-up of hashes, against a plain search."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from model.arrays import HashIndex, group

# Multiples of a power of two share their low bits, and so their slot.
HASHES = st.lists(st.integers(-4, 4) | st.integers(-4, 3).map(lambda n: n << 61), max_size=12)


@given(HASHES, HASHES)
def test_an_index_finds_the_first_place_of_each_hash(indexed, wanted):
    index = HashIndex(np.array(indexed, np.int64))
    expected = [indexed.index(one) if one in indexed else -1 for one in wanted]
    assert index.find(np.array(wanted, np.int64)).tolist() == expected
    assert list(map(index.place_of, wanted)) == expected


def test_an_index_prefers_the_lowest_rank_and_keeps_the_shape():
    index = HashIndex(np.array([7, 8, 7]), ranks=np.array([2, 0, 1], np.float32))
    assert index.find(np.array([[7, 9], [8, 7]]), missing=5).tolist() == [[2, 5], [1, 2]]


def test_the_words_of_phrases_are_found_in_their_own_window_and_padding_is_not():
    groups = group(np.array([100, 200, 100]), np.array([0, 0, 1]))
    table = np.array([[0, 100, 200], [0, 200, 100], [0, 0, 300]])
    found = groups.find_words(table, np.array([0, 1, 0]))
    assert np.where(found >= 0, groups.firsts[found], -1).tolist() == [
        [-1, 0, 1],
        [-1, -1, 2],
        [-1, -1, -1],
    ]
