"""Dirty records through the whole engine: the clean record's phrases, at the right places."""

import json
import random
from pathlib import Path

import pytest

from model.record import Record
from service.engine.engine import Engine
from service.engine.options import Options
from tests.model.text.dirt import RECORDS, dirty

ROWS = Path(__file__).with_name("cases.jsonl").read_bytes().splitlines()
CASES = [json.loads(row) for row in ROWS]


def cases(holding):
    return pytest.mark.parametrize(
        "case", [case for case in CASES if holding in case], ids=lambda case: case["name"]
    )


@pytest.fixture(scope="module")
def predict():
    engine = Engine(device="cpu", threads=1)

    def predict(fields, **options):
        return engine.predict([Record(**fields)], Options(min_score=0, **options))[0]

    return predict


def ranking(result):
    return [(phrase["key"], phrase["text"], phrase["kind"]) for phrase in result["keyphrases"]]


def texts(result):
    return [phrase["text"] for phrase in result["keyphrases"]]


@cases("same_as")
def test_a_dirty_record_gets_the_clean_records_phrases(predict, case):
    assert ranking(predict(case["record"])) == ranking(predict(case["same_as"])) != []


@cases("never")
def test_markup_never_becomes_a_phrase(predict, case):
    words = " ".join(texts(predict(case["record"]))).lower().split()
    assert words and not set(words) & set(case["never"])


@cases("spelt")
def test_phrases_are_spelt_as_in_the_record(predict, case):
    found = texts(predict(case["record"]))
    assert all(any(spelling in text for text in found) for spelling in case["spelt"]), found


@cases("status")
def test_status_and_warning(predict, case):
    result = predict(case["record"])
    assert result["status"] == case["status"]
    if "warning" in case:
        assert case["warning"] in [warning["code"] for warning in result["warnings"]]


def expected_span(span, dirtied, unit):
    """Where the words of a clean record's span went, by the account of what dirtied them."""
    field = dirtied[span["field"]]
    words = [
        raw for (start, _), raw in field.places.items() if span["start"] <= start < span["end"]
    ]
    start, end = words[0][0], words[-1][1]
    if unit == "utf16":
        start, end = (len(field.raw[:at].encode("utf-16-le")) // 2 for at in (start, end))
    return {"field": span["field"], "start": start, "end": end}


@pytest.mark.parametrize("unit", ["codepoint", "utf16"])
@pytest.mark.parametrize("record", RECORDS, ids=lambda record: record["title"].split()[0])
def test_a_dirtied_record_keeps_its_phrases_and_its_spans_follow_the_words(predict, record, unit):
    clean = predict(record)
    assert any(phrase["spans"] for phrase in clean["keyphrases"])
    for seed in range(20):
        rng = random.Random(seed)
        dirtied = {field: dirty(text, field, rng) for field, text in record.items()}
        result = predict({field: text.raw for field, text in dirtied.items()}, offset_unit=unit)
        assert ranking(result) == ranking(clean), dirtied
        assert [phrase["spans"] for phrase in result["keyphrases"]] == [
            [expected_span(span, dirtied, unit) for span in phrase["spans"]]
            for phrase in clean["keyphrases"]
        ]
