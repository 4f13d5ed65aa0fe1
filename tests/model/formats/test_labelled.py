import gzip
import json

import pytest

from model.formats.common.rows import UnreadableFileError
from model.formats.labelled import read_labelled
from tests.model.formats.reading import SAMPLE_NAMES, SAMPLES


def labelled(path):
    reports = []
    return list(read_labelled(path, reports.append)), reports


@pytest.mark.parametrize("name", sorted(set(SAMPLE_NAMES) - {"crossref.json", "openalex.json"}))
def test_keywords_and_subjects_are_labels(name):
    records, reports = labelled(SAMPLES / name)
    assert [record.keyphrases for record in records] == [
        ("graph colouring", "neural networks"),
        ("drought tolerance", "wheat"),
    ]
    assert reports == []


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ({"keywords": "wheat;diabetes, type 2;"}, ("wheat", "diabetes, type 2")),
        ({"keyword": "wheat; roots"}, ("wheat", "roots")),
        ({"keywords": "wheat, 1,3-butadiene"}, ("wheat", "1,3-butadiene")),
        ({"keywords": "['wheat', 'roots']"}, ("wheat", "roots")),
        ({"keyphrases": ["a; b, c", "<digit> d"]}, ("a; b, c", "<digit> d")),
    ],
)
def test_ways_of_listing_labels(tmp_path, labels, expected):
    path = tmp_path / "kp20k_training.json"
    path.write_text(json.dumps({"title": "Wheat", "abstract": "Roots."} | labels) + "\n")
    assert labelled(path)[0][0].keyphrases == expected


def test_unusable_rows_are_reported_with_their_line(tmp_path):
    path = tmp_path / "rows.jsonl"
    path.write_text('{"title": "A"}\n\n{"keywords": "b"}\n{\n{"title": "D", "keywords": "d"}\n')
    records, reports = labelled(path)
    assert [record.title for record in records] == ["D"]
    assert reports[:2] == [f"{path}:1: no keyphrases", f"{path}:3: no title, abstract or text"]
    assert reports[2].startswith(f"{path}:4: not valid JSON")


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "train_src.txt"
    path.write_text("wheat , text , id <eos> roots of <digit> plants .\n\nno title here\n")
    return path


def test_source_and_target_files_are_paired_by_line(source):
    targets = b"wheat;roots;<peos>;drought\norphan\n<peos>;cereals\n"
    source.with_name("train_trg.txt.gz").write_bytes(gzip.compress(targets))
    assert [(r.title, r.abstract, r.keyphrases) for r in labelled(source)[0]] == [
        ("wheat , text , id", "roots of <digit> plants .", ("wheat", "roots", "drought")),
        (None, "no title here", ("cereals",)),
    ]


@pytest.mark.parametrize("lines", [2, 4])
def test_a_pair_of_different_lengths_is_refused(source, lines):
    source.with_name("train_trg.txt").write_text("wheat\n" * lines)
    with pytest.raises(UnreadableFileError, match="differ in length"):
        labelled(source)


def test_a_missing_target_file_is_named(source):
    with pytest.raises(UnreadableFileError, match=r"train_trg\.txt"):
        labelled(source)


def test_a_target_file_named_as_well_adds_no_records(tmp_path):
    records, reports = labelled(tmp_path / "train_trg.txt")
    assert records == []
    assert "train_src.txt" in reports[0]
