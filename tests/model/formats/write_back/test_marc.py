"""MARC 21 written back, and read again with pymarc."""

import random
import unicodedata

import pymarc
import pytest

from model.formats.write_back.marc8 import encode_marc8
from tests.model.formats.write_back.marc_records import (
    as_xml,
    field,
    in_marc8,
    read_xml,
    record,
    record_of_length,
)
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


def made_up_records(seed):
    chance = random.Random(seed)
    tags = ["100", "500", "520", "650", "653", "700", "856", "883", "949", "CAT"]
    return [
        record(
            *(
                field(
                    tag,
                    chance.choice(["  ", "10"]),
                    a=words(chance),
                    _8=f"{chance.randrange(9)}\\a",
                )
                for tag in chance.choices(tags, k=chance.randrange(8))  # In no order.
            ),
            number=f"r{number}",
        )
        for number in range(4)
    ]


def assert_gained_everything(before, after):
    old, new = [[str(one) for one in each.fields] for each in (before, after)]
    assert only_gains(old, new)
    assert (after.leader[5:12], after.leader[17:]) == (before.leader[5:12], before.leader[17:])

    added = [one for one in after.fields if str(one) not in old]
    links = {one["8"]: one for one in added if one.tag == "883"}
    phrases = [one for one in added if one.tag == "653"]
    subjects = [one for one in added if one.tag == "650"]
    assert [one["a"] for one in phrases] == PHRASES
    assert {one["0"]: one["a"] for one in subjects} == SUBJECTS
    assert {(one.indicator2, one["2"]) for one in subjects} == {("7", "stw")}
    assert len(links) == len(added) / 2 == len(PHRASES) + len(SUBJECTS)
    for heading in phrases + subjects:
        provenance, score = links[heading["8"]], 0.5 if heading.tag == "653" else 0.25
        assert (provenance.indicator1, provenance["a"], float(provenance["c"])) == (
            "0",
            MODEL,
            score,
        )
    old_numbers = {link.split("\\")[0] for one in before.fields for link in one.get_subfields("8")}
    assert all(link.endswith("\\p") and link[:-2] not in old_numbers for link in links)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("convert", [lambda one: one, in_marc8], ids=["UTF-8", "MARC-8"])
def test_binary_records_keep_all_they_held_in_order_and_in_their_encoding(seed, convert):
    data = b"".join(convert(one).as_marc() for one in made_up_records(seed))
    written = written_twice(data, "in.mrc", subjects=SUBJECTS)
    for before, after in zip(pymarc.MARCReader(data), pymarc.MARCReader(written), strict=True):
        assert_gained_everything(before, after)
    raw = [pymarc.MARCReader(each, to_unicode=False) for each in (data, written)]
    for before, after in zip(*raw, strict=True):
        assert only_gains([f.as_marc() for f in before], [f.as_marc() for f in after])


@pytest.mark.parametrize("seed", SEEDS)
def test_xml_records_keep_all_they_held_in_order_and_in_their_encoding(seed):
    encoding = ["UTF-8", "ISO-8859-1", "UTF-16"][seed % 3]
    xml = as_xml(made_up_records(seed), prefix="marc" if seed % 2 else "")
    data = xml.replace("UTF-8", encoding).encode(encoding)
    written = written_twice(data, "in.xml", subjects=SUBJECTS)
    assert only_gains(data, written)
    for before, after in zip(read_xml(data), read_xml(written), strict=True):
        assert_gained_everything(before, after)


def test_a_harvest_keeps_its_envelope_comments_and_deleted_records():
    marc = pymarc.record_to_xml(record(field("700", a="Example")), namespace=True).decode()
    marc = marc.replace("<datafield", '\n  <!-- <datafield tag="600"/> -->\n  <datafield')
    data = (
        '<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/"><ListRecords>'
        '<record><header status="deleted"><identifier>gone</identifier></header></record>'
        f"<record><header><identifier>r1</identifier></header><metadata>{marc}</metadata></record>"
        "</ListRecords></OAI-PMH>"
    ).encode()
    written = written_twice(data, "in.xml", phrases=["drought"])
    (after,) = read_xml(written)
    assert only_gains(data, written)
    assert [one.tag for one in after.fields] == ["001", "245", "653", "700", "883"]


def test_what_a_record_already_has_is_not_added_again():
    known = record(
        field("650", " 0", a="DROUGHT TOLERANCE.", x="Genetics."),
        field("650", " 7", a="Vorschulkind", _0="(uri)http://example.org/c/1?a&b"),
        field("653", a="Green roof"),
    )
    phrases = ["drought tolerance", "green roofs", "wheat"]
    (after,) = pymarc.MARCReader(write_back(known.as_marc(), "in.mrc", phrases, SUBJECTS).data)
    assert [one["a"] for one in after.get_fields("653")] == ["Green roof", "wheat"]
    assert [one["a"] for one in after.get_fields("650")][2:] == ["Café"]


def test_a_heading_that_a_record_has_in_subfields_is_not_added_again():
    known = record(
        field("600", "10", a="Woolf, Virginia,", d="1882-1941."),
        field("650", " 0", a="Family farms", z="Canada."),
    )
    labels = ["Woolf, Virginia, 1882-1941", "Family farms--Canada", "Family farms--Kenya"]
    subjects = {f"http://example.org/{number}": label for number, label in enumerate(labels)}
    (after,) = pymarc.MARCReader(write_back(known.as_marc(), "in.mrc", [], subjects).data)
    assert [one["a"] for one in after.get_fields("650")] == ["Family farms", "Family farms--Kenya"]


def test_a_record_that_would_pass_99999_bytes_is_reported_and_left_as_it_was():
    small = record().as_marc()
    growth = len(write_back(small, "in.mrc").data) - len(small)
    fitting, too_long = record_of_length(99_999 - growth), record_of_length(100_000 - growth)
    chunk = write_back(fitting + too_long + small, "in.mrc")
    assert chunk.data[:5] == b"99999"
    assert chunk.data[99_999:].startswith(too_long)
    assert [len(one.get_fields("653")) for one in pymarc.MARCReader(chunk.data)] == [4, 0, 4]
    assert chunk.tally == {"ok": 2, "not_written": 1}
    assert "record r1 is left as it was: it would be 100,000 bytes" in chunk.messages[0]


def test_a_record_in_a_named_encoding_is_written_in_it():
    data = record().as_marc().replace(b"Roots", "Корни".encode("cp1251"))
    written = written_twice(data, "in.mrc", phrases=["корень"], encoding="cp1251")
    (after,) = pymarc.MARCReader(written, to_unicode=False)
    assert after["653"]["a"].decode("cp1251") == "корень"


def test_unimarc_is_reported_and_left_as_it_was():
    data = pymarc.Record(leader=record().leader, fields=[field("200", a="Wheat")]).as_marc()
    chunk = write_back(data, "in.mrc")
    assert (chunk.data, "UNIMARC" in chunk.messages[0]) == (data, True)


def test_a_damaged_record_and_the_line_breaks_between_records_pass_through():
    sound = record().as_marc()
    amended = write_back(sound, "in.mrc").data
    damaged = sound[:24] + b"?" * 12 + sound[36:]
    chunk = write_back(b"\n".join([sound, damaged, sound, sound[:40]]), "in.mrc")
    assert chunk.data == b"\n".join([amended, damaged, amended, sound[:40]])


@pytest.mark.parametrize(
    "text",
    ["Łukasiewicz logic", "Nguyễn dynasty", "α-synuclein", "CO₂ and m²³", "Пушкин", "Ørsted"],
)
def test_marc8_is_read_back_by_pymarc(text):
    assert pymarc.marc8_to_unicode(encode_marc8(unicodedata.normalize("NFD", text))) == text


def test_what_marc8_lacks_is_spelt_plainly_or_by_reference_and_only_once():
    phrases = ["Bose–Einstein’s gas", "P ≠ NP"]
    written = written_twice(in_marc8(record()).as_marc(), "in.mrc", phrases=phrases)
    (after,) = pymarc.MARCReader(written)
    assert [one["a"] for one in after.get_fields("653")] == ["Bose-Einstein's gas", "P &#x2260; NP"]


@pytest.mark.parametrize("heading", [field("653", a="rye, oats"), field("650", a="Rye--Oats.")])
def test_the_parts_of_a_heading_are_added_by_neither_pass(heading):
    written = written_twice(record(heading).as_marc(), "in.mrc", phrases=["rye", "oats", "wheat"])
    (after,) = pymarc.MARCReader(written)
    assert [one["a"] for one in after.get_fields("653") if "8" in one] == ["wheat"]


def test_marc8_beyond_ascii_is_named_once_since_it_may_be_latin_1():
    data = in_marc8(record(field("500", a="Müller"))).as_marc() * 2
    (notice,) = write_back(data, "in.mrc").messages
    assert "read as MARC-8" in notice
    assert write_back(data, "in.mrc", encoding="marc-8").messages == []
