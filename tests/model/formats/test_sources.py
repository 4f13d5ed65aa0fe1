"""An entry's source, on which writing back rests."""

import gzip
import io
import random
from contextlib import suppress

import pytest

from model.formats.common import unpacking
from model.formats.common.rows import UnreadableFileError
from model.formats.reading import read_entries
from tests.model.formats.binary_samples import marc
from tests.model.formats.reading import SAMPLE_NAMES, damaged, sample


def sources(content, **options):
    entries = read_entries(io.BytesIO(content), "input", str, keep_source=True, **options)
    return [entry.source for entry in entries]


def joined(found):
    return b"".join(source.encode(source.before + source.text + source.after) for source in found)


@pytest.mark.parametrize("name", SAMPLE_NAMES)
def test_the_sources_make_up_the_file_however_it_was_saved_or_damaged(name, monkeypatch):
    monkeypatch.setattr(unpacking, "CHUNK_BYTES", 61)
    text, rng = sample(name).replace("\n", "\r\n"), random.Random(name)
    mixed = text.encode() + text.encode("cp1252") + b"\x81"
    for content in (text.encode("utf-8-sig"), text.encode("utf-16"), mixed):
        assert joined(sources(content)) == content
    for content in (damaged(text.encode(), rng) for _ in range(10)):
        with suppress(UnreadableFileError):
            assert joined(sources(content)) in (content, b"")


@pytest.mark.parametrize(
    ("name", "format_name", "start", "end"),
    [
        ("own.jsonl", "jsonl", '{"id": "r2"', "]}\n"),
        ("table.csv", "csv", "r2,", "wheat\n"),
        ("marc.xml", "marcxml", "<record>", "</record>"),
        ("zotero.ris", "ris", "TY  - ", "ER  - \n"),
        ("jabref.bib", "bibtex", "@Article{r2", "},\n}"),
    ],
)
def test_a_source_is_its_record_alone(name, format_name, start, end):
    source = sources(gzip.compress(sample(name).encode()))[1]
    assert source.format == format_name
    assert source.text.startswith(start)
    assert source.text.endswith(end)
    assert "r1" not in source.text


def test_binary_marc_keeps_its_bytes():
    record = marc(("245", b"00$aBr\xe2elaz"), coding=b" ")
    found = sources(record + b"\n" + record[:-9])
    assert [source.encode(source.text) for source in found] == [record, record[:-9]]


def test_rows_that_a_quote_swallowed_have_their_own_sources():
    found = sources(b'id,title\n1,"A\n2,B\n3,C')
    assert [source.text for source in found] == ['1,"A\n', "2,B\n", "3,C"]
    assert [source.cells for source in found] == [[], ["2", "B"], ["3", "C"]]


def test_new_text_is_encoded_like_the_file():
    content = "id,title\n1,Café\n".encode("cp1252")
    (guessed,), (named,) = sources(content), sources(content, encoding="cp850")
    assert (guessed.encode_new("é"), named.encode_new("é")) == (b"\xe9", b"\x82")
    assert guessed.readable(guessed.text) == "1,Café\n"
