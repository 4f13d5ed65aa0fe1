"""What `--into` makes of a DSpace export, tried on a model of DSpace's importer."""

import csv
import gzip
import io
import random
import uuid

import pytest

from model.errors import HyansError
from tests.model.formats.write_back.round_trip import PHRASES, SEEDS, SUBJECTS, words, write_back

FIELD = "dc.subject[en_US]"
COLUMNS = ["id", "collection", "dc.title[en_US]", "dc.subject", FIELD]
ITEM = "0b0e8f1c-0000-4000-8000-000000000001"


def exported(items, encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows([COLUMNS, *items])
    return text.getvalue().encode(encoding)


def imported(items, data):
    """The items after an import, in which a column replaces its field, even with nothing."""
    headings, *rows = csv.reader(io.StringIO(data.decode("utf-8"), newline=""))
    assert headings[0] == "id"
    catalogue = {item[0]: dict(zip(COLUMNS, item, strict=True)) for item in items}
    for row in rows:
        catalogue[row[0]].update(zip(headings, row, strict=True))
    return [list(item.values()) for item in catalogue.values()]


@pytest.mark.parametrize("seed", SEEDS)
def test_an_import_keeps_every_old_value_first_and_a_second_has_no_rows(seed):
    chance = random.Random(seed)
    old_values = ["", words(chance), f"{words(chance)}||Rye::sh85116175::600||two\nlines"]
    items = [
        [str(uuid.UUID(int=n)), "123/4", words(chance), words(chance), chance.choice(old_values)]
        for n in range(4)
    ]
    export = exported(items, ["utf-8", "utf-8-sig", "cp1252"][seed % 3])
    after = imported(items, write_back(export, "in.csv", subjects=SUBJECTS, into=FIELD).data)
    for old, new in zip(items, after, strict=True):
        assert new == [*old[:4], "||".join(filter(None, [old[4], *SUBJECTS.values(), *PHRASES]))]
    second = write_back(exported(after), "in.csv", subjects=SUBJECTS, into=FIELD)
    assert second.data == f"id,{FIELD}\r\n".encode()


def test_only_rows_that_gain_something_are_written():
    items = [
        ["1", "123/4", "Wheat", "Roots", "Rye::sh85116175::600"],
        ["2", "123/4", "Wheat", "", "rye"],
    ]
    data = exported(items) + b"3,too,many,cells,in,this,row\r\n"
    chunk = write_back(data, "in.csv", ["root", "rye"], into=FIELD)
    assert chunk.data.decode().splitlines()[1:] == ["2,rye||root"]


def test_a_phrase_that_dspace_would_split_is_named_and_left_out():
    export = exported([[ITEM, "123/4", "Wheat", "", ""]])
    chunk = write_back(export, "in.csv", ["std::vector", "a||b", "=1+1", "C++"], into=FIELD)
    assert chunk.data.decode().splitlines()[1:] == [f"{ITEM},C++"]
    assert len(chunk.messages) == 3


@pytest.mark.parametrize("last_row", [b"+,123/4,Wheat,,\n", b"7,123/4,Wheat"])
def test_a_row_that_could_do_harm_is_reported_and_not_written(last_row):
    chunk = write_back(exported([]) + last_row, "in.csv", into=FIELD)
    assert (chunk.data.count(b"\n"), chunk.tally.total(), chunk.tally["ok"]) == (1, 1, 0)


def test_an_export_that_breaks_off_gives_its_whole_rows():
    packed = gzip.compress(exported([[ITEM, "123/4", "Wheat", "", "Rye"]] * 100))
    chunk = write_back(packed[:-4], "in.csv.gz", ["oats"], into=FIELD)
    assert (chunk.data.count(b"Rye||oats"), chunk.tally["unreadable"]) == (100, 1)


def test_a_field_that_the_export_lacks_comes_with_a_warning():
    chunk = write_back(
        exported([[ITEM, "123/4", "Wheat", "", ""]]), "in.csv", into="dc.subject[en]"
    )
    assert f"no column dc.subject[en] (it has dc.subject, {FIELD})" in chunk.messages[0]


@pytest.mark.parametrize(
    ("data", "field", "cause"),
    [
        (b"id,dc.title\n1,Wheat\n", "subject", "must name a field"),
        (b"handle,dc.title\n1,Wheat\n", FIELD, "no column named id"),
        (b"id,dc.title,dc.subject[en_US]\n1,Wheat,Rye\n", "dc.subject[en_us]", "is spelt"),
        (b"id,Title,DC Subject en US\n1,Wheat,Rye\n", FIELD, "is spelt"),
    ],
)
def test_an_import_that_could_not_work_is_refused(data, field, cause):
    with pytest.raises(HyansError, match=cause):
        write_back(data, "in.csv", into=field)


def test_old_values_that_cannot_be_decoded_are_not_imported_garbled():
    data = exported([[ITEM, "123/4", "Wheat", "", "R?e"]]).replace(b"?", b"\x81")
    chunk = write_back(data, "in.csv", into=FIELD)
    assert (chunk.data.count(b"\n"), chunk.tally) == (1, {"not_written": 1})
