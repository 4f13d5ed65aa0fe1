"""Tables and JSON Lines written back, and read again with Python's own parsers."""

import csv
import io
import json
import random

import pytest

from model.errors import HyansError
from tests.model.formats.write_back.round_trip import (
    MODEL,
    PHRASES,
    SEEDS,
    SUBJECTS,
    only_gains,
    words,
    write_back,
    written_twice,
)

OUR_COLUMNS = "hyans_present,hyans_absent,hyans_model"


def rows(text, separator=","):
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_table_keeps_all_it_held_in_order_and_in_its_encoding(seed):
    chance = random.Random(seed)
    separator, encoding = ",;\t"[seed % 3], ["utf-8", "utf-8-sig", "cp1252", "utf-16"][seed % 4]
    table = [["id", "title", "Résumé", "note"]]
    table += [[str(n), words(chance), f'{words(chance)}\n"{n}"', ""] for n in range(4)]
    text = io.StringIO()
    quoting = chance.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
    csv.writer(text, delimiter=separator, quoting=quoting).writerows(table)

    data = text.getvalue().encode(encoding)
    written = written_twice(data, "in.csv", subjects=SUBJECTS)
    header, *body = rows(written.decode(encoding), separator)
    ours = ["||".join(PHRASES), "", "||".join(SUBJECTS.values()), "||".join(SUBJECTS), MODEL]
    assert only_gains(data, written)
    assert header[4:] == [
        f"hyans_{name}" for name in ("present", "absent", "subjects", "subject_uris", "model")
    ]
    assert [header[:4], *body] == [table[0], *(row + ours for row in table[1:])]


def test_our_cells_stand_under_our_headings_however_long_a_row_is():
    text = "My export\n\nid,title,note\n1,Wheat\n2,Rye,,,\n3,a,b,c\n\nid,title,note\n4,Oats,n"
    written = written_twice(text.encode(), "in.csv", phrases=["cereals"]).decode()
    assert written.replace(MODEL, "M").splitlines() == [
        "My export",
        "",
        f"id,title,note,{OUR_COLUMNS}",
        "1,Wheat,,cereals,,M",
        "2,Rye,,cereals,,M,,",
        "3,a,b,c",  # Unreadable.
        "",
        f"id,title,note,{OUR_COLUMNS}",
        "4,Oats,n,cereals,,M",
    ]


def test_the_second_of_two_subjects_with_one_label_is_not_added_by_a_second_pass():
    written = written_twice(
        b"id,title\n1,Wheat\n", "in.csv", subjects={"u:1": "Ear", "u:2": "Ears"}
    )
    assert b",Ear,u:1," in written


def test_a_single_column_is_quoted_when_it_gets_neighbours():
    written = write_back(b"title\nWheat, rye\n", "in.csv", ["cereals"]).data.decode()
    assert rows(written)[1] == ["Wheat, rye", "cereals", "", MODEL]


def test_a_later_pass_adds_to_our_cells_and_leaves_out_the_records_own_keywords():
    first = write_back(b"title,keywords\nWheat,Roots\n", "in.csv", ["=1+1", "roots"]).data
    second = written_twice(first, "in.csv", phrases=["=1+1", "wheat"], subjects={"u:1": "Cereals"})
    (row,) = csv.DictReader(io.StringIO(second.decode()))
    assert (row["hyans_present"], row["hyans_subjects"]) == ("'=1+1||wheat", "Cereals")


@pytest.mark.parametrize("seed", SEEDS)
def test_json_lines_keep_all_they_held_in_order(seed):
    chance = random.Random(seed)
    records = [{"title": words(chance), "n": 1e22, "x": {"hyans": [n]}} for n in range(4)]
    lines = [json.dumps(record, ensure_ascii=seed % 2 == 0) for record in records]
    data = chance.choice(["\n", " \r\n"]).join(lines).encode()
    written = written_twice(data, "in.jsonl", subjects=SUBJECTS)
    assert only_gains(data, written)
    for before, line in zip(records, written.splitlines(), strict=True):
        *own, (key, ours) = json.loads(line).items()
        assert (own, key, ours["model"]) == (list(before.items()), "hyans", MODEL)
        assert [phrase["text"] for phrase in ours["keyphrases"]] == PHRASES
        assert {subject["uri"]: subject["label"] for subject in ours["subjects"]} == SUBJECTS


def test_a_later_pass_adds_to_our_key():
    first = write_back(b'{"title": "Wheat", "keywords": ["Roots"]}\n', "in.jsonl", ["rye"]).data
    second = json.loads(write_back(first, "in.jsonl", ["roots", "oats", "rye"]).data)
    assert [phrase["text"] for phrase in second["hyans"]["keyphrases"]] == ["rye", "oats"]


def test_lines_that_cannot_take_our_key_pass_through_and_are_reported():
    data = (
        b'{"title": "Wheat", "hyans": "my own"}\n{"title": \n'
        b'{"results": [{"title": "Rye"}, {"title": "Oats"}]}\n'
    )
    chunk = write_back(data, "in.jsonl")
    assert (chunk.data, chunk.tally) == (data, {"not_written": 3, "unreadable": 1})


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("in.json", b'[\n{"title": "Wheat"},\n{"title": "Rye"}\n]'),
        ("in.jsonl", b'{"results": [{"title": "Wheat"}, {"title": "Rye"}]}\n'),
        ("in.xml", b"<record><dc><title>Wheat</title></dc></record>"),
        ("in.txt", b"Deep roots help wheat."),
    ],
)
def test_other_formats_are_refused_by_name(name, data):
    with pytest.raises(HyansError, match=rf"{name} is in the format \S+, and --write-back can"):
        write_back(data, name)


def test_an_open_quote_swallows_no_rows_once_the_table_is_wider():
    data = b'id,title,note\n1,Rye,"Open\n2,Wheat,n\n3,Disks,3.5"\n4,Oats,n\n'
    chunk = write_back(written_twice(data, "in.csv"), "in.csv")
    assert chunk.tally == {"ok": 3, "unreadable": 1}
    assert "close its quote" in chunk.messages[0]


def test_our_columns_follow_a_column_name_with_a_line_break():
    data = b'title,"Year of\npublication"\r\nWheat,2020\r\n'
    written = written_twice(data, "in.csv", phrases=["cereals"]).decode()
    assert rows(written) == [
        ["title", "Year of\npublication", *OUR_COLUMNS.split(",")],
        ["Wheat", "2020", "cereals", "", MODEL],
    ]


@pytest.mark.parametrize("encoding", [None, "utf-8"])
def test_a_row_that_is_written_anew_keeps_its_invalid_bytes(encoding):
    title = b"Caf\xe9 \x81 caf\xc3\xa9"
    first = write_back(b"title\n" + title + b"\n", "in.csv", ["rye"], encoding=encoding).data
    second = write_back(first, "in.csv", ["oats"], encoding=encoding).data
    assert second.splitlines()[1] == title + f",rye||oats,,{MODEL}".encode()
