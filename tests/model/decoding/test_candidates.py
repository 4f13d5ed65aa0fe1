"""From the endings of a search to candidates, on cases small enough to work out."""

import numpy as np
import pytest

from model.decoding.absent import absent_candidates
from model.decoding.backend import Encoding
from model.decoding.present import TOP_SPANS, present_candidates
from model.decoding.search import Endings, Plan
from model.decoding.suggestions import Written, merge, written
from model.text.phrases import table_of, tuples_of
from model.text.tokens import phrase_stems
from model.vocabulary.vocabulary import END, SEPARATOR
from tests.made_up import sources_of, untrained

MODEL = untrained()
VOCABULARY = MODEL.vocabulary


def suggest(*phrases):
    """Of (window, phrase, mass)."""
    owners, spellings, masses = zip(*phrases, strict=True)
    search = Written(np.array(owners), table_of(spellings), np.array(masses))
    return merge([search], Encoding(*[None] * 5), VOCABULARY)


def test_a_phrase_has_its_share_of_the_sequences_that_hold_it():
    sources = sources_of(MODEL, "zuzu worms", "kiki")
    (zuzu, worms), (kiki, _) = sources.batch.symbols
    rows = [[zuzu, worms, SEPARATOR, worms], [worms, SEPARATOR, worms], [zuzu] * 7, [kiki], [], []]
    sequences = np.array([row + [END] * (8 - len(row)) for row in rows]).reshape(2, 3, 8)
    endings = Endings(np.array([[0.2, 0.1, 0.1], [0.3, 0.3, 0]]), sequences)
    owners, table, masses = written(endings, Plan(7, dividers=(SEPARATOR,)), sources, VOCABULARY)
    found = dict(zip(zip(owners, tuples_of(table), strict=True), masses, strict=True))
    expected = {(0, "zuzu worms"): 0.5, (0, "worms"): 0.75, (1, "kiki"): 0.5}
    assert found == pytest.approx({(w, phrase_stems(p)): mass for (w, p), mass in expected.items()})


def test_rivals_are_those_of_the_same_window():
    sources = sources_of(MODEL, "reef worms, moths", "the", "worms")
    phrases = [(0, "reef worms", 0.6), (0, "worms", 0.3), (0, "moths", 0.1), (2, "worms", 0.9)]
    first, empty, last = present_candidates(sources, suggest(*phrases), None)
    assert first.stems == [phrase_stems(phrase) for _, phrase, _ in phrases[:3]]
    long, short, other = 1 / (1 + np.exp(-first.evidence[:, 0]))
    expected = [  # The best that holds it, that it holds, and that shares a word; those ahead.
        [0, short, short, 0],
        [long, 0, long, (long - short) / 2],
        [0, 0, 0, (long + short - 2 * other) / 2],
    ]
    np.testing.assert_allclose(first.evidence[:, 4:8], expected, atol=1e-6)
    assert not empty.stems
    assert last.evidence[:, 4:8].tolist() == [[0, 0, 0, 0]]


def test_tied_spans_do_not_swell_the_candidates():
    sources = sources_of(MODEL, " ".join(f"w{n}" for n in range(50)), "reef")
    logits = np.zeros(sources.batch.span_starts.shape, np.float32)
    many, one = present_candidates(sources, suggest((1, "reef", 0.5)), logits)
    assert (len(many.stems), len(one.stems)) == (TOP_SPANS, 1)


@pytest.mark.parametrize(
    ("known_only", "expected"),
    [(True, ["marine biology"]), (False, ["marine biology", "reef study"])],
)
def test_absent_candidates_are_not_in_their_own_window(known_only, expected):
    sources = sources_of(MODEL, "We study the reef", "marine biology", "reef")
    phrases = ["marine biology", "reef study", "reef", "the reef", "polar polar"]
    elsewhere = [(1, "marine biology", 0.1), (2, "marine biology", 0.1)]
    suggested = suggest(*[(0, phrase, 0.1) for phrase in phrases], *elsewhere)
    found = absent_candidates(sources, suggested, None, VOCABULARY.lexicon, known_only=known_only)
    assert [set(one.stems) for one in found] == [{*map(phrase_stems, expected)}, set(), set()]
