import gzip

import pytest

from model.formats.common.rows import UnreadableFileError
from tests.model.formats.binary_samples import marc
from tests.model.formats.reading import BOTH, COLOURING, FRENCH, WHEAT, read


def record(record_id, title, abstract, encoding="utf-8", **leader):
    fields = [
        ("001", record_id),
        ("245", f"00$a{title} /$cthe institute."),
        ("520", f"3 $a{abstract}"),
    ]
    return marc(*[(tag, value.encode(encoding)) for tag, value in fields], **leader)


def only(*fields):
    (found,) = read(marc(*[(tag, value.encode()) for tag, value in fields])).records
    return found


FIRST, SECOND = record(*COLOURING), record(*WHEAT)
IN_MARC_8 = [text.replace("é", "\xe2e") for text in COLOURING]  # The accent comes first.


@pytest.mark.parametrize(
    "content",
    [
        FIRST + SECOND,
        record(*IN_MARC_8, "latin-1", coding=b" ") + SECOND,
        record(*[text.replace("é", "&#x00E9;") for text in COLOURING], coding=b" ") + SECOND,
        record(*COLOURING, coding=b" ") + SECOND,
        record(*[text.replace("é", "e\u0301") for text in COLOURING]) + SECOND,
        b"\xef\xbb\xbf" + FIRST + b"\r\n" + SECOND + b"\r\n\x1a",
        b"99999" + FIRST[5:] + SECOND,
        gzip.compress(FIRST + SECOND),
    ],
    ids=["utf-8", "marc-8", "references", "undeclared", "nfd", "padded", "wrong length", "gzip"],
)
def test_binary_records_as_systems_export_them(content):
    outcome = read(content)
    assert (outcome.fields, outcome.faults) == (BOTH, {})


@pytest.mark.parametrize(
    ("bad", "why"),
    [
        (FIRST[:-1], "cut short"),
        (FIRST.replace(b"Graph", b"Grph", 1), "does not match"),
        (FIRST[:12] + b"base!" + FIRST[17:], "damaged"),
        (FIRST.replace(b"Graph", b"Gr\xe4ph", 1), "--encoding"),
        (FIRST[:-40] + SECOND, "does not match"),
    ],
)
def test_a_damaged_record_fails_alone(bad, why):
    outcome = read(SECOND + bad + SECOND)
    assert outcome.fields[0] == outcome.fields[-1] == WHEAT
    assert why in outcome.faults[2]


def test_a_named_encoding_is_that_of_the_values():
    content = record("1", "Łukasiewicz logic", "Erdős graphs", "latin2", coding=b" ")
    assert read(content, encoding="latin2").fields == [("1", "Łukasiewicz logic", "Erdős graphs")]


def test_a_deleted_record_is_told_apart():
    assert read(record(*WHEAT, status=b"d")).deleted == ["r2"]


def test_text_is_not_taken_for_marc():
    with pytest.raises(UnreadableFileError, match="not binary MARC"):
        read("id,title\n1,Wheat\n", kind="marc")


@pytest.mark.parametrize(
    ("subfields", "title"),
    [
        ("$aWheat$ba history", "Wheat: a history"),
        ("$aWheat$h[electronic resource] :$ba history /$cA. Author.", "Wheat: a history"),
        ("$aCereals.$nVolume 2,$pWheat /", "Cereals. Volume 2, Wheat"),
        ("$a\x98The \x9cwheat book", "The wheat book"),
        ("$aWhy does E = mc2 matter?", "Why does E = mc2 matter?"),
        ("$aLes racines du blé et la sécheresse$h[map] =$bWheat in drought", "Wheat in drought"),
    ],
)
def test_titles_are_whole(subfields, title):
    assert only(("245", f"00{subfields}")).title == title


def test_all_english_summaries_are_read_with_reviews_last():
    found = only(
        ("505", "0 $aContents."),
        ("520", "1 $aA fine book.$cThe Times"),
        ("520", f"  $a{FRENCH}"),
        ("520", "4 $aContains violence."),
        ("520", "  $aOn wheat.$bRoots were weighed."),
    )
    assert found.abstract == "On wheat. Roots were weighed.\n\nA fine book."


def test_contents_stand_in_for_a_summary():
    found = only(
        ("505", "0 $aRoots / A. Author -- Grain yield."), ("505", "00$g3.$tRust /$rB. Author")
    )
    assert found.abstract == "Roots. Grain yield. Rust."


def test_subjects_are_whole_headings_with_their_uris():
    found = only(
        ("650", " 0$aCooking, French$xHistory$y19th century."),
        ("650", " 7$aWheat$0(DE-588)1$0(uri)http://example.org/wheat$2stw"),
        ("651", " 0$aWashington, D.C."),
    )
    assert found.subjects == (
        "Cooking, French--History--19th century",
        "Wheat::http://example.org/wheat",
        "Washington, D.C.",
    )


def test_a_lone_heading_keeps_its_comma_but_keywords_are_split():
    assert only(("650", " 0$aCooking, French.")).keyphrases == ("Cooking, French",)
    assert only(("650", " 0$aFood."), ("653", "  $arye, oats")).keyphrases == ("rye", "oats")


def test_unimarc_has_its_own_tags():
    found = only(
        ("200", "1 $aWheat$ea history$fA. Author"), ("330", "  $aRoots."), ("610", "  $arye")
    )
    assert (found.title, found.abstract, found.keyphrases) == (
        "Wheat: a history",
        "Roots.",
        ("rye",),
    )


def test_marc_8_can_be_named_when_the_leader_is_wrong():
    assert read(record(*IN_MARC_8, "latin-1"), encoding="MARC-8").fields == [COLOURING]
