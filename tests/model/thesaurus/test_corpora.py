"""Indexed records, in Annif's files and in others."""

import gzip

import pytest

from model.thesaurus.concepts import Concept, ConceptFinder
from model.thesaurus.files.corpora import read_indexed

A, B = "http://x.org/a", "http://x.org/b"
CONCEPTS = [
    Concept(A, "Child, Preschool", alternatives=["Toddlers", "Young"], replaces=["http://x.org/z"]),
    Concept(B, "Family farms--Canada", alternatives=["Young"]),
]
TEXT = '"Play" on farms'
FILES = {
    "a.tsv": f"{TEXT}\t<{A}> <{B}>\n",
    "a.tsv.gz": f"{TEXT}\t{A}\t{B}\n",
    "a.csv": f'document_id,text,subject_uris\n7,"""Play"" on farms",<{A}> {B}\n',
    "annif.jsonl": '{"text": "\\"Play\\" on farms", "subjects": '
    f'[{{"uri": "{A}"}}, {{"label": "Family farms--Canada"}}]}}\n',
    "late.tsv": f"No subjects\t\n{TEXT}\t<{A}> <{B}>\n",
    "joined.jsonl": '{"text": "\\"Play\\" on farms", "subjects": '
    f'["Kids::{A}::600", "Family farms--Canada--Congresses::http://y.org/9"]}}\n',
    "labels.jsonl": '{"text": "\\"Play\\" on farms", '
    '"subjects": ["child, preschool.", "Family farms -- Canada"]}\n',
}


def read(path):
    return read_indexed([path], CONCEPTS, print)


@pytest.mark.parametrize("name", FILES)
def test_every_kind_of_file_gives_the_same_record(tmp_path, name):
    content = FILES[name].encode()
    (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith("gz") else content)
    (record,) = read(tmp_path / name).records
    assert (list(record.fields().values()), record.subjects) == ([TEXT], (A, B))


def test_a_folder_pairs_each_text_with_the_subjects_beside_it(tmp_path):
    files = {
        "1.txt": "One",
        "1.tsv": f"<{A}>\tChild, Preschool\n<{B}>\n",
        "2.txt": "Two",
        "2.key": "Family farms--Canada\n",
        "3.txt": "Three",
        "4.json": f'{{"text": "Four", "subjects": [{{"uri": "{A}"}}]}}',
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    indexed = read(tmp_path)
    assert [record.subjects for record in indexed.records] == [(A, B), (B,), (A,)]
    assert indexed.left_out == 1


def test_what_is_left_out_is_reported(tmp_path):
    (tmp_path / "a.tsv").write_text(f"One\t<{A}> <urn:x>\nTwo\t<urn:x>\n\t<{A}>\n")
    assert list(read(tmp_path / "a.tsv").remarks()) == [
        "subjects that are not in the thesaurus: 1; '<urn:x>' (2)",
        "records left out for want of text or of a subject in the thesaurus: 2 of 3",
    ]


@pytest.mark.parametrize(
    ("subject", "found"),
    [("https://x.org/a", A), ("http://x.org/z", A), ("toddlers", A), ("Young", None)],
)
def test_other_names_of_a_concept_are_found_unless_they_are_ambiguous(subject, found):
    assert ConceptFinder(CONCEPTS).uri_of(subject) == found


def test_annifs_json_gives_its_title(tmp_path):
    path = tmp_path / "a.jsonl"
    path.write_text(f'{{"text": "Play", "metadata": {{"title": "Young"}}, "subjects": ["{A}"]}}\n')
    assert read(path).records[0].title == "Young"
