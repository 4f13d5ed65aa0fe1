import csv
import io

import pytest

from service.bulk.writers import COLUMNS, CsvWriter, JsonLinesWriter
from service.engine.results import answered, failed


def phrase(text, kind="present"):
    return {"text": text, "key": text, "kind": kind, "score": 0.5, "spans": []}


def row_of(result):
    (cells,) = csv.reader(io.StringIO(CsvWriter().row(result).decode(), newline=""))
    return dict(zip(COLUMNS, cells, strict=True))


def test_phrases_are_joined_by_double_bars():
    phrases = [phrase("C++"), phrase("cereals", "absent"), phrase('||x||, "y"|')]
    row = row_of(answered(-5, "m", phrases, [{"code": "title_only", "message": "Only a title."}]))
    assert list(row.values()) == ["-5", "ok", 'C++||x|, "y"', "cereals", "title_only", "", "m"]


def test_an_error_has_its_code_and_message():
    assert row_of(failed("a", "m", "no_text", "No words."))["error"] == "no_text: No words."


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t1"])
def test_formulas_stay_text(text):
    row = row_of(answered(text, "m", [phrase(text)], []))
    assert row["id"] == row["present"] == f"'{text}"


def test_formulas_stay_text_where_semicolons_separate_cells():
    assert row_of(answered("a;=1+1", "m", [], []))["id"] == "a;'=1+1"


@pytest.mark.parametrize("writer", [CsvWriter(), JsonLinesWriter()])
def test_a_writer_reads_its_own_rows_again(writer):
    first = answered("=a\nb", "m", [phrase("C++"), phrase("cereals", "absent")], [])
    second = failed(7, "m", "unreadable", "line 3: not valid")
    data = [writer.row(first), writer.row(second)]
    rows = list(writer.read_rows(io.BytesIO(b"".join(data))))
    assert [row.data for row in rows] == data
    assert [row.id for row in rows] == [writer.written_id("=a\nb"), "7"]
    assert [(row.outcome, row.present) for row in rows] == [("ok", ["C++"]), ("unreadable", [])]
