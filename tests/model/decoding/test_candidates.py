"""From the endings of a search to candidates, on cases small enough to work out."""

import numpy as np
import pytest

from model.arrays import Ragged
from model.decoding.absent import absent_phrases
from model.decoding.candidates import Phrases, gather_evidence
from model.decoding.present import present_candidates, present_phrases
from model.decoding.proposer import Proposer
from model.decoding.search import Endings, Plan
from model.decoding.settings import Ranker
from model.decoding.sources.decoder import DecodedPhrases, DecoderSource, decoded_phrases
from model.decoding.sources.spans import TOP_SPANS, SpanSource
from model.errors import HyansError
from model.text.phrases import table_of, tuples_of
from model.vocabulary.vocabulary import END, SEPARATOR
from tests.latest import phrase_stems
from tests.made_up import sources_of, untrained

MODEL = untrained()
VOCABULARY = MODEL.vocabulary


def suggest(*phrases):
    """Of (window, phrase, mass)."""
    owners, spellings, masses = zip(*phrases, strict=True)
    phrases = Phrases.of(np.array(owners), table_of(spellings))
    return DecoderSource([DecodedPhrases(phrases, np.array(masses))])


def present(sources, *candidate_sources):
    proposed = Phrases.joined([one.proposed for one in candidate_sources])
    rows = sources.spans.phrases.find(proposed.hashes, proposed.owners)
    phrases, firsts = present_phrases(sources, rows)
    (evidence,) = gather_evidence(candidate_sources, phrases)
    candidates = present_candidates(sources, phrases, firsts, evidence)
    return list(map(candidates.part, Ragged.of(phrases.owners, len(sources.windows)).slices()))


def rivalry(candidates):
    names = ["best_containing", "best_contained", "best_overlapping", "mass_ahead"]
    return np.stack([candidates.named(name) for name in names], 1)


def test_a_phrase_has_its_share_of_the_sequences_that_hold_it():
    sources = sources_of(MODEL, "zuzu worms", "kiki")
    (zuzu, worms), (kiki, _) = sources.batch.symbols
    rows = [[zuzu, worms, SEPARATOR, worms], [worms, SEPARATOR, worms], [zuzu] * 7, [kiki], [], []]
    sequences = np.array([row + [END] * (8 - len(row)) for row in rows]).reshape(2, 3, 8)
    endings = Endings(np.array([[0.2, 0.1, 0.1], [0.3, 0.3, 0]]), sequences)
    phrases, masses = decoded_phrases(endings, Plan(7, dividers=(SEPARATOR,)), sources, VOCABULARY)
    found = dict(
        zip(zip(phrases.owners, tuples_of(phrases.table), strict=True), masses, strict=True)
    )
    expected = {(0, "zuzu worms"): 0.5, (0, "worms"): 0.75, (1, "kiki"): 0.5}
    assert found == pytest.approx({(w, phrase_stems(p)): mass for (w, p), mass in expected.items()})


def test_rivals_are_those_of_the_same_window():
    sources = sources_of(MODEL, "reef worms, moths", "the", "worms")
    phrases = [(0, "reef worms", 0.6), (0, "worms", 0.3), (0, "moths", 0.1), (2, "worms", 0.9)]
    first, empty, last = present(sources, suggest(*phrases))
    assert first.stems == [phrase_stems(phrase) for _, phrase, _ in phrases[:3]]
    long, short, other = 1 / (1 + np.exp(-first.named("logit")))
    expected = [  # The best that holds it, that it holds, and that shares a word; those ahead.
        [0, short, short, 0],
        [long, 0, long, (long - short) / 2],
        [0, 0, 0, (long + short - 2 * other) / 2],
    ]
    np.testing.assert_allclose(rivalry(first), expected, atol=1e-6)
    assert not empty.stems
    assert rivalry(last).tolist() == [[0, 0, 0, 0]]


def test_tied_spans_do_not_swell_the_candidates():
    sources = sources_of(MODEL, " ".join(f"w{n}" for n in range(50)), "reef")
    logits = np.zeros(sources.batch.span_starts.shape, np.float32)
    many, one = present(sources, suggest((1, "reef", 0.5)), SpanSource(sources, logits))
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
    decoding = MODEL.decoding.model_copy(update={"known_absent_only": known_only})
    allowed = Proposer(None, MODEL.architecture, VOCABULARY, decoding)._allowed(suggested.proposed)
    found, _ = absent_phrases(sources, allowed)
    assert found.owners.tolist() == [0] * len(expected)
    assert set(tuples_of(found.table)) == set(map(phrase_stems, expected))


def test_a_ranker_finds_its_evidence_by_name():
    (candidates,) = present(sources_of(MODEL, "worms"), suggest((0, "worms", 0.25)))
    ranker = Ranker(evidence=["length_2", "decoder_mass"], linear=[100, 4], bias=-1)
    assert ranker.scores(candidates).tolist() == pytest.approx([0.5])
    with pytest.raises(HyansError, match="star_sign"):
        Ranker(evidence=["star_sign"]).scores(candidates)
