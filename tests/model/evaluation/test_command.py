import gzip
import json
import re
import sys

import pytest

from model.errors import HyansError
from tests.model.evaluation.command import evaluate, scores, write_rows

GOLD = [
    {
        "id": 1,
        "title": "Support vector machines for text classification",
        "abstract": "We apply support vector machines and feature selection to text "
        "classification. Feature selection makes support vector machines faster.",
        "keyphrases": ["support vector machines", "feature selection", "machine learning"],
    },
    {
        "id": "b",
        "title": "Routing in wireless sensor networks",
        "abstract": "Wireless sensor networks need routing that saves energy.",
        "keyphrases": ["wireless sensor networks"],
    },
]
PERFECT = [{"id": row["id"], "keyphrases": row["keyphrases"]} for row in GOLD]


@pytest.fixture
def gold(tmp_path):
    return write_rows(tmp_path / "[red]gold.jsonl", GOLD)


@pytest.fixture
def given(tmp_path):
    return lambda rows: ("--predictions", write_rows(tmp_path / "predictions.jsonl", rows))


def test_rows_are_matched_by_id_in_any_order(gold, given):
    rows = [{"id": "stranger", "keyphrases": []}, PERFECT[1], PERFECT[0] | {"id": "1"}]
    report = scores(gold, *given(rows))
    assert report["present"] == {
        "f1@5": 46.15,
        "f1@10": 26.09,
        "f1@m": 100,
        "f1@o": 100,
        "r@50": 100,
    }
    assert report["intervals"]["absent"]["f1@m"] == [0, 100]
    assert report["records"] == 2


def test_results_with_scores_get_a_calibration_error(gold, given):
    phrases = [{"text": "support vector machine", "score": 0.75}, {"text": "text", "score": 0.25}]
    report = scores(gold, *given([{"id": 1, "keyphrases": phrases}, {"id": "b", "keyphrases": []}]))
    assert report["present"]["ece"] == 0.25
    assert "ece" not in report["absent"]


def test_a_record_without_a_prediction_scores_nothing_and_is_reported(gold, given):
    result = evaluate(gold, "--json", *given(PERFECT[:1]))
    assert json.loads(result.stdout)[str(gold)]["present"]["f1@m"] == 50
    assert "1 of 2 records, first 'b'" in result.stderr


def test_files_that_share_ids_take_the_rows_in_order(tmp_path, given):
    files = [write_rows(tmp_path / f"{n}.jsonl", [row | {"id": 0}]) for n, row in enumerate(GOLD)]
    result = evaluate(*files, "--json", *given([row | {"id": 0} for row in PERFECT]))
    assert [report["present"]["f1@m"] for report in json.loads(result.stdout).values()] == [100] * 2


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([], "no prediction has any of its ids, such as 1"),
        ([*PERFECT, PERFECT[0]], "predictions.jsonl:3: one row too many has the id '1'"),
        ([PERFECT[0], ["a list"]], "predictions.jsonl:2: no id or no list of keyphrases"),
        ([{"id": 1, "keyphrases": "a;b"}], "predictions.jsonl:1: no id or no list of keyphrases"),
        ([{"id": 1, "keyphrases": [7]}], "predictions.jsonl:1: a keyphrase is neither"),
    ],
)
def test_unusable_predictions_are_refused_with_their_line(gold, given, rows, message):
    with pytest.raises(HyansError, match=re.escape(message)):
        evaluate(gold, *given(rows))


def test_predictions_that_are_not_json_are_refused(gold, tmp_path):
    (tmp_path / "out.csv").write_text("id,present,absent\n")
    with pytest.raises(HyansError, match=r"out\.csv:1: not valid JSON"):
        evaluate(gold, "--predictions", tmp_path / "out.csv")


def test_predictions_may_be_compressed_but_not_cut_short(gold, given):
    flag, path = given(PERFECT)
    packed = gzip.compress(path.read_bytes())
    path.write_bytes(packed)
    assert scores(gold, flag, path)["present"]["f1@m"] == 100
    path.write_bytes(packed[:-8])
    with pytest.raises(HyansError, match="cut short"):
        evaluate(gold, flag, path)


def test_a_model_and_predictions_exclude_each_other(gold, given):
    with pytest.raises(HyansError, match="leave out --model"):
        evaluate(gold, "--model", "somewhere", *given(PERFECT))


def test_gold_without_keyphrases_is_refused(tmp_path, given):
    unlabelled = write_rows(tmp_path / "plain.jsonl", [{"id": 1, "title": "Apple trees"}])
    with pytest.raises(HyansError, match=r"plain\.jsonl"):
        evaluate(unlabelled, *given(PERFECT))


def test_with_titles_alone_phrases_of_the_abstract_become_absent(gold, given):
    only_from_abstract = [PERFECT[0] | {"keyphrases": ["feature selection"]}]
    flags = ["--protocol", "meng", *given(only_from_abstract)]
    assert scores(gold, *flags)["absent"]["r@50"] == 0
    assert scores(gold, "--title-only", *flags)["absent"]["r@50"] == 50


def test_the_table_shows_values_and_intervals(gold, given):
    table = evaluate(gold, *given(PERFECT)).stdout
    assert f"{gold}: 2 records, Chan's protocol" in table
    assert re.search(r"F1@M +100\.0 +100\.0-100\.0 +50\.0 +0\.0-100\.0", table)


def test_a_kind_without_gold_is_null_under_meng(tmp_path, given):
    only_present = write_rows(tmp_path / "gold.jsonl", GOLD[1:])
    flags = ["--protocol", "meng", *given(PERFECT)]
    assert scores(only_present, *flags)["absent"]["f1@5"] is None
    assert re.search(r"F1@5 +100\.0 +100\.0-100\.0 +-", evaluate(only_present, *flags).stdout)


def test_uck_without_its_extra_says_what_to_install(gold, given, monkeypatch):
    monkeypatch.delitem(sys.modules, "model.evaluation.bert", raising=False)
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(HyansError, match=re.escape("pip install '.[uck]'")):
        evaluate(gold, "--uck", *given(PERFECT))
