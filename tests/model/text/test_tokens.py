from collections import Counter

import pytest

from model.inputs.spans import end_to_end, find_spans, is_phrase
from model.keyphrases.spelling import Speller
from model.text.tokens import LATEST, PhraseFinder
from model.text.windows import cut_windows
from model.text.words import phrase_hash
from tests.latest import phrase_stems, tokenise
from tests.made_up import untrained


@pytest.mark.parametrize(
    "variants",
    [
        ("Neural Networks", "neural network"),
        ("log-structured", "log structured"),
        ("Navier–Stokes", "Navier-Stokes"),
        ("Schrödinger", "SCHRODINGER"),
        ("Alzheimer's disease", "Alzheimer disease"),
        ("sparse matrices", "sparse matrix"),
        ("GNNs", "gnn"),
    ],
)
def test_variants_share_a_key(variants):
    assert len(set(map(LATEST.phrase_key, variants))) == len(set(map(phrase_stems, variants))) == 1


def test_what_differs_has_its_own_key():
    phrases = [
        "C",
        "C++",
        "C#",
        "802.11",
        "802.15",
        "802.11n",
        "A*",
        "CD4",
        "CD4+",
        "type 1",
        "type 2",
    ]
    assert len(set(map(LATEST.phrase_key, phrases))) == len(phrases)


@pytest.mark.parametrize(
    "text",
    ["C++", "802.11", "TCP/IP", "in vivo", "on-line learning", "vitamin A", "quality of life"],
)
def test_phrases(text):
    assert is_phrase(text)


@pytest.mark.parametrize(
    "text",
    ["", "the", "A", "42", "a model", "model of", "cats, dogs", "<digit> bit", "pens - ink", "/"],
)
def test_not_phrases(text):
    assert not is_phrase(text)


def test_arrays_and_python_hash_a_phrase_alike():
    tokens = tokenise({"abstract": "Support vector machines; a support vector machine."})
    spans = find_spans(*end_to_end([tokens]))
    counts = Counter(dict(zip(spans.hashes.tolist(), spans.phrases.sizes.tolist(), strict=True)))
    assert counts[phrase_hash(phrase_stems("support vector machine"))] == 2


def test_no_phrase_runs_from_the_title_into_the_abstract():
    finder = PhraseFinder(tokenise({"title": "Deep", "abstract": "Learning is deep learning"}))
    assert list(finder.positions(phrase_stems("deep learning"))) == [3]


def test_windows_cover_the_text_once_and_each_has_the_title():
    tokens = tokenise({"title": "Reef worms", "text": "Worms live on the reef. " * 50})
    pieces, read = cut_windows(tokens, 64, most=99)
    assert read == len(tokens)
    assert all(len(piece) <= 64 and piece.in_title.sum() == 2 for piece in pieces)
    assert [s for piece in pieces for s in piece.stems[2:]] == list(tokens.stems[2:])
    assert cut_windows(tokens, 64, most=2).tokens_read == sum(map(len, pieces[:2])) - 2


def test_no_phrase_joins_the_title_to_the_first_word_of_a_later_window():
    tokens = tokenise({"title": "Reef worms", "text": "Corals live on the reef. " * 50})
    pieces, _ = cut_windows(tokens, 64, most=99)
    assert len(pieces) > 1
    assert all(tuple(piece.stems[1:3]) == phrase_stems("worms corals") for piece in pieces)
    assert all(PhraseFinder(piece).first(phrase_stems("worms corals")) is None for piece in pieces)


@pytest.mark.parametrize(
    ("title", "abstract", "spelt"),
    [
        ("Flash Memory", "", "flash memory"),
        ("FLASH MEMORY", "", "flash memory"),
        ("", "Flash memory wears.", "flash memory"),
        ("", "kalman filters track.", "kalman filters"),
        ("", "Reef worms thrive, says The Reef Weekly.", "reef worms"),
        ("", "We chart China's growth.", "China"),
        ("Skin Glue Heals", "", "skin glue"),
        ("Fast Kalman Filters", "", "Kalman filters"),
        ("Tracking with Zygo filters today", "", "Zygo filters"),
        ("Zygo Filters", "We praise Zygo and filters.", "Zygo filters"),
        ("SARS-COV-2 IN WATER", "We detect SARS-CoV-2.", "SARS-CoV-2"),
        ("SARS-CoV-2 in Water", "", "SARS-CoV-2"),
        ("Templates In C++", "", "C++"),
        ("", "We use Graph Networks (GN), as graph networks are good.", "graph networks"),
    ],
)
def test_capitals_stay_only_where_they_belong_to_the_word(title, abstract, spelt, monkeypatch):
    vocabulary, texts = untrained().vocabulary, {"title": title, "abstract": abstract}
    monkeypatch.setattr(vocabulary, "capitalised", {"kalman": "Kalman", "glue": "GLUE"})
    tokens, stems = tokenise(texts), phrase_stems(spelt)
    positions = list(PhraseFinder(tokens).positions(stems))
    assert Speller(texts, tokens, vocabulary).spell(stems, positions) == spelt
