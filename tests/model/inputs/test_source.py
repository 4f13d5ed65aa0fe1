"""Windows are read end to end, and none may see its neighbours."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from model.arrays import group
from model.inputs.source import read_sources
from model.text.phrases import phrase_hashes, table_of, tuples_of
from model.text.words import phrase_hash, word_hash
from tests.latest import phrase_stems, tokenise
from tests.made_up import untrained

seeded = settings(derandomize=True, deadline=None, max_examples=60)
WORDS = ["reef", "worms", "marine", "biology", "in", "vivo", "vitamin", "A", "-of", ",", "42"]
texts = st.lists(st.sampled_from(WORDS), min_size=1, max_size=12).map(" ".join)


@seeded
@given(st.lists(texts, min_size=2, max_size=4))
def test_a_window_reads_the_same_alone_and_among_others(texts):
    vocabulary = untrained().vocabulary
    # Cut from the middle of a text, a window opens without a break.
    windows = [tokenise({"abstract": f"cut {text}"})[1:] for text in texts]
    together = read_sources(windows, vocabulary, 0)
    for row, window in enumerate(windows):
        alone = read_sources([window], vocabulary, 0)
        spans = len(alone.spans.starts)
        assert together.spans.layout.lengths[row] == spans
        for name in set(alone.batch._fields) - {"lengths", "lanes", "places"}:
            size = spans if name.startswith("span") else len(window)
            expected, actual = getattr(alone.batch, name)[0], getattr(together.batch, name)[row]
            np.testing.assert_allclose(actual[:size], expected[:size], atol=1e-6, err_msg=name)


@seeded
@given(st.lists(st.tuples(st.sampled_from(WORDS).map(word_hash), st.integers(0, 2)), max_size=40))
def test_groups_are_those_of_a_plain_search(items):
    groups = group(*np.array(items, np.int64).reshape(-1, 2).T)
    assert groups.firsts[groups.of].tolist() == [items.index(item) for item in items]
    assert groups.sizes[groups.of].tolist() == [items.count(item) for item in items]
    wanted = [(word_hash(word), owner) for word in WORDS for owner in range(4)]
    expected = [groups.of[items.index(item)] if item in items else -1 for item in wanted]
    assert groups.find(*np.array(wanted).T).tolist() == expected


def test_a_table_holds_and_hashes_phrases_as_tuples_do():
    spellings = ["reef", "", "a priori", "one two three four five six"]
    table, stems = table_of(spellings), [*map(phrase_stems, spellings)]
    assert tuples_of(table) == stems
    assert phrase_hashes(table).tolist() == [*map(phrase_hash, stems)]
