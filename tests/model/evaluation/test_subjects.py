"""Subjects scored by Annif's definitions, against values worked out on paper."""

import math

import pytest

from model.evaluation.matching import Prediction
from model.evaluation.subjects import score_subjects
from tests.model.evaluation.command import evaluate, scores, write_rows


def ranking(uris):
    return [Prediction(uri) for uri in uris]


def test_precision_is_over_what_was_suggested_and_f1_a_mean_over_records():
    rankings = [ranking("axb"), ranking("vwxyzc"), []]
    metrics = score_subjects(["abcd", "c", "a"], rankings, [ranking("a"), [], []]).metrics
    assert metrics["p@5"] == pytest.approx(100 * (2 / 3) / 3)
    assert metrics["r@10"] == pytest.approx(100 * (2 / 4 + 1) / 3)
    assert metrics["f1@5"] == pytest.approx(100 * (4 / 7) / 3)
    assert metrics["f1@10"] == pytest.approx(100 * (4 / 7 + 2 / 7) / 3)
    assert metrics["f1@m"] == pytest.approx(100 * (2 / 5) / 3)


def test_only_ndcg_without_a_depth_counts_all_the_gold():
    metrics = score_subjects(["abcdefghijkl"], [ranking("aabcdefghijkl")], [[]]).metrics
    gains = [1 / math.log2(rank + 2) for rank in range(12)]
    assert metrics["ndcg@5"] == metrics["ndcg@10"] == pytest.approx(100)
    assert metrics["ndcg"] == pytest.approx(100 * sum(gains[:10]) / sum(gains))


def test_a_file_of_subjects_is_scored_against_gold_labels(tmp_path):
    thesaurus = tmp_path / "thesaurus.tsv"
    thesaurus.write_text("<urn:a>\tApples\n<urn:b>\tBeans\n")
    gold = write_rows(
        tmp_path / "gold.jsonl", [{"id": 1, "title": "T", "subjects": ["Beans", "X"]}]
    )
    rows = [{"id": 1, "subjects": [{"uri": "urn:b", "score": 0.75}, {"uri": "urn:a", "score": 0}]}]
    flags = ["--thesaurus", thesaurus, "--predictions", write_rows(tmp_path / "given.jsonl", rows)]
    report = scores(gold, *flags)
    assert report.keys() == {"subjects", "records"}
    assert (report["subjects"]["f1@5"], report["subjects"]["ece"]) == (66.67, 0.125)
    assert "not in the thesaurus: 1; 'X' (1)" in evaluate(gold, *flags).stderr
