"""What holds for every format: detection, encodings, compression, damage and size."""

import bz2
import gzip
import io
import lzma
import pickle
import random
import tracemalloc
from contextlib import suppress

import pytest

from model.formats.common import unpacking
from model.formats.common.input_file import HEAD_CHARACTERS
from model.formats.common.rows import UnreadableFileError
from model.formats.reading import read_entries
from tests.model.formats.reading import BOTH, SAMPLE_NAMES, damaged, read, sample
from tests.needs import needs_shared

SAVED_AS = {
    "utf-8": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n  \n")).encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode(), preset=0),
    "bzip2": lambda text: bz2.compress(text.encode()),
}


@pytest.mark.parametrize("name", SAMPLE_NAMES)
def test_every_format_is_found_by_content_however_it_was_saved(name):
    for how, save in SAVED_AS.items():
        outcome = read(save(sample(name)))
        assert (outcome.fields, outcome.faults) == (BOTH, {}), how


@pytest.mark.parametrize("name", SAMPLE_NAMES)
def test_joined_files_give_all_their_records_wherever_the_chunks_end(name, monkeypatch):
    monkeypatch.setattr(unpacking, "CHUNK_BYTES", 61)
    copies = HEAD_CHARACTERS // len(sample(name)) + 20
    outcome = read(sample(name).replace("\n", "\r\n").encode("utf-8-sig") * copies)
    assert (outcome.fields, outcome.faults) == (BOTH * copies, {})


@pytest.mark.parametrize("name", SAMPLE_NAMES)
def test_damage_anywhere_gives_rows_or_a_named_refusal(name):
    rng, original = random.Random(name), sample(name).encode()
    readable = 0
    for _ in range(30):
        with suppress(UnreadableFileError):
            readable += bool(read(damaged(original, rng)).records)
            read(original[: rng.randrange(len(original))])
    assert readable > 15


@pytest.mark.parametrize("name", SAMPLE_NAMES)
def test_entries_can_be_sent_to_another_process(name):
    entries = list(read_entries(io.BytesIO(sample(name).encode()), name, print))
    copies = pickle.loads(pickle.dumps(entries))
    assert [entry.record() for entry in copies] == [entry.record() for entry in entries]


@pytest.mark.parametrize(
    ("opening", "row", "closing"),
    [
        ("", '{"title": "%s"}\n', ""),
        ('{"message": {"items": [', '{"title": "%s"},', "]}}"),
        ('[{"message": {"items": [', '{"title": "%s"},', "]}}]"),
        ("{", '"10.1/a": {"title": "%s"},', "}"),
        ("id,title\n", "1,%s\n", ""),
        ("", "TY  - JOUR\nTI  - %s\nER  - \n", ""),
        ("", "@book{a, title = {%s}}\n", ""),
        ("<collection>", "<record><title>%s</title></record>", "</collection>"),
    ],
)
def test_memory_does_not_grow_with_the_file(opening, row, closing):
    stream = io.BytesIO((opening + row % ("word " * 2000) * 400 + closing).encode())
    tracemalloc.start()
    count = sum(1 for _ in read_entries(stream, "big", print))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 400
    assert peak < len(stream.getvalue()) * 0.75


def test_windows_1252_is_announced():
    (notice,) = read(sample("table.csv").encode("cp1252")).notices
    assert "Windows-1252" in notice
    assert "--encoding" in notice


@pytest.mark.parametrize("encoding", ["latin2", "mac_latin2", "utf-16", "utf-8-sig", "gb18030"])
@pytest.mark.parametrize(
    "text",
    ["id,title\n1,Łódź\n", '<?xml version="1.0" encoding="KOI8-R"?><dc><title>Łódź</title></dc>'],
)
def test_a_named_encoding_is_followed(text, encoding):
    outcome = read(text.encode(encoding), encoding=encoding)
    assert (outcome.records[0].title, outcome.notices) == ("Łódź", [])


def test_under_a_named_encoding_nothing_is_guessed():
    outcome = read("id,title\n1,Café\n".encode("cp1252"), encoding="utf-8")
    assert outcome.records[0].title == "Caf\ufffd"
    assert "not valid utf-8" in outcome.notices[0]


@pytest.mark.parametrize("encoding", ["runic", "hex", "idna"])
def test_an_unknown_encoding_is_refused(encoding):
    with pytest.raises(UnreadableFileError, match=f"'{encoding}' is unknown"):
        read("id,title\n", encoding=encoding)


def test_a_cut_download_keeps_its_records_and_ends_in_an_error():
    lines = "".join(f'{{"id": {n}, "title": "Title {n}"}}\n' for n in range(5000))
    outcome = read(gzip.compress(lines.encode())[:-4000])
    assert outcome.ids == list(range(len(outcome.ids)))
    assert len(outcome.ids) > 4000
    assert "cut short or damaged" in list(outcome.faults.values())[-1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\xd0\xcf\x11\xe0" + bytes(50), "save the sheet as CSV"),
        (bytes(range(256)), "binary data"),
        (b"\x1f\x8b\x08\x00", "cut short"),
        (b"<!DOCTYPE html><html><body>502 Bad Gateway", "a web page"),
        (b'<?xml version="1.0" encoding="runic"?><record/>', "runic"),
        (b'<?xml version="1.0"?><svg></svg>', "<svg>"),
    ],
)
def test_other_files_are_refused_by_what_they_are(content, cause):
    with pytest.raises(UnreadableFileError, match=f"^input: .*{cause}"):
        read(content)


def test_an_empty_file_is_pointed_out():
    assert read(b"").notices == ["input: holds no records"]


@pytest.mark.parametrize(
    ("name", "count", "first_id"),
    [
        ("crossref-double-escaped.json", 20, "10.1515/cmam-2022-0127"),
        ("inveniordm-zenodo.json", 1, 5244404),
        ("jats-plos.nxml", 1, "10.1371/journal.pntd.0002065"),
        ("marcxml-oai-cds.xml", 2, "oai:cds.cern.ch:445527"),
        ("oai-arxiv-latex.xml", 12, "oai:arXiv.org:1601.03238"),
        ("oai-dc-montreal.xml", 41, "oai:papyrus.bib.umontreal.ca:1866/4388"),
        ("openalex-list.json", 5, "https://openalex.org/W2600965442"),
        ("pubmed-structured.xml", 1, "28775130"),
        ("tei-grobid.xml", 1, "10.4103/0366-6999.209897"),
        ("exports/csl-manubot.json", 77, "GKPtRdAw"),
        ("exports/datacite-api.jsonl", 1, "10.18730/8dym9"),
        ("exports/doaj-dump-lines.json", 5, "e58f08a11ecb495ead55a44ad4f89808"),
        ("exports/eprints-artexte-cut.xml", 15, "16057"),
        ("exports/marc-utf8-gpo.mrc", 56, "ocm01768474"),
        ("exports/marc8-gpo-nist-cut.mrc", 53, "001073971"),
        ("exports/mods-fsu-theses.xml", 35, "input:0"),
        ("exports/mods-in-mets-oai-mit.xml", 12, "oai:dspace.mit.edu:1721.1/142912"),
        ("exports/pubmed-small.nbib", 1, "30898391"),
        ("exports/ris-agris.ris", 12, "4202"),
        ("exports/ris-zotero.ris", 162, "input:0"),
        ("exports/xlsx-shared-strings.xlsx", 9, "input:0"),
    ],
)
def test_real_exports(name, count, first_id):
    outcome = read(needs_shared(f"records/{name}").read_bytes())
    assert (len(outcome.records), outcome.ids[0], outcome.faults) == (count, first_id, {})
    assert all(record.title for record in outcome.records)
    assert any(record.abstract for record in outcome.records)
