"""Made-up records whose names, stems and languages are easily got wrong."""

import json
import re
from pathlib import Path

import pytest

from model.record import Record
from service.engine.engine import Engine
from service.engine.options import Options

CASES = [
    json.loads(row) for row in Path(__file__).with_name("terms.jsonl").read_bytes().splitlines()
]


@pytest.fixture(scope="module")
def engine():
    return Engine(device="cpu", threads=1)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_what_the_case_says_holds(engine, case):
    (result,) = engine.predict([Record(**case["record"])], Options(**case["options"]))
    keys = {phrase["text"]: phrase["key"] for phrase in result["keyphrases"]}
    lowered = {text.lower() for text in keys}
    words = {word for text in lowered for word in re.findall(r"\w+", text)}
    assert result["status"] == "ok"
    assert set(case.get("has", [])) <= keys.keys()
    assert not lowered & {text.lower() for text in case.get("lacks", [])}
    assert not words & {word.lower() for word in case.get("never", [])}
    for one, other in case.get("distinct", []):
        assert keys[one] != keys[other]
