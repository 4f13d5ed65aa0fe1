"""RIS and BibTeX written back, and read again with rispy and bibtexparser."""

import random

import bibtexparser
import pytest
import rispy

from tests.model.formats.write_back.round_trip import (
    PHRASES,
    SEEDS,
    SUBJECTS,
    only_gains,
    words,
    write_back,
    written_twice,
)

ENCODINGS = ["utf-8", "utf-8-sig", "cp1252", "utf-16"]
IN_LATEX = (
    "{Child, Preschool}, Café, drought tolerance, Gödel's theorem, R\\&D <spending>, "
    'so-called {"}green{"} roofs'
)


def made_up_ris(chance):
    records = []
    for number in range(4):
        tags = chance.choices(["AU", "KW", "KW", "N1", "AB"], k=chance.randrange(6))
        lines = [f"{tag}  - {words(chance)}" for tag in tags]
        records.append("\n".join(["TY  - JOUR", f"TI  - Café {number}", *lines, "ER  - ", ""]))
    return "\n".join(records).replace("\n", chance.choice(["\n", "\r\n"]))


def made_up_bibtex(chance):
    entries = ["% Saved by hand\n@string{j = {A Journal}}"]
    for number in range(4):
        fields = [f"title = {{Caf{{é}}, keywords = {number}}}", "journal = j", "year = 2020"]
        fields += [f'abstract = "{words(chance)}"', f"note = {{{words(chance)}}}"]
        fields += chance.choice([[], ["keywords = {rye, oats}"], ['Keywords="rye"']])
        chance.shuffle(fields)
        space = chance.choice([" ", "\n  ", "\r\n\t"])
        body = f",{space}".join([f"key{number}", *fields])
        entries.append(f"@article{{{body}{chance.choice(['', ','])}{chance.choice(['', space])}}}")
    return "\n\n".join(entries)


@pytest.mark.parametrize("seed", SEEDS)
def test_ris_keeps_all_it_held_in_order_and_in_its_encoding(seed):
    text, encoding = made_up_ris(random.Random(seed)), ENCODINGS[seed % 4]
    written = written_twice(text.encode(encoding), "in.ris", subjects=SUBJECTS).decode(encoding)
    assert only_gains(text.splitlines(keepends=True), written.splitlines(keepends=True))
    assert written.count("\r") in (0, written.count("\n"))
    for before, after in zip(rispy.loads(text), rispy.loads(written), strict=True):
        keywords = [*before.get("keywords", []), *SUBJECTS.values(), *PHRASES]
        assert after == before | {"keywords": keywords}


@pytest.mark.parametrize("seed", SEEDS)
def test_bibtex_keeps_all_it_held_in_order_and_in_its_encoding(seed):
    text, encoding = made_up_bibtex(random.Random(seed)), ENCODINGS[seed % 4]
    written = written_twice(text.encode(encoding), "in.bib", subjects=SUBJECTS).decode(encoding)
    libraries = [bibtexparser.parse_string(each) for each in (text, written)]
    assert only_gains(text, written)
    assert [len(library.entries) for library in libraries] == [4, 4]
    for before, after in zip(*(library.entries for library in libraries), strict=True):
        old, new = [{f.key.lower(): f.value for f in entry.fields} for entry in (before, after)]
        assert new.pop("keywords") == ", ".join(filter(None, [old.pop("keywords", ""), IN_LATEX]))
        assert list(new.items()) == list(old.items())


def test_ris_keywords_in_untagged_lines_are_not_added_again():
    start = "TY  - JOUR\nTI  - Wheat\nKW  - Roots\ndrought tolerance\nKW  - rye; oats\n"
    phrases = ["root", "drought tolerance", "oats", "wheat"]
    written = write_back(f"{start}ER  -".encode(), "in.ris", phrases).data
    assert written.decode() == f"{start}KW  - wheat\nER  -"


def test_a_phrase_that_the_encoding_cannot_hold_is_named_and_left_out():
    data = "TY  - JOUR\nTI  - Łódź\nER  - \n".encode("latin2")
    chunk = write_back(data, "in.ris", ["α-helix", "Łódź"], encoding="latin2")
    assert chunk.data.decode("latin2") == "TY  - JOUR\nTI  - Łódź\nKW  - Łódź\nER  - \n"
    assert "'α-helix' is left out" in chunk.messages[0]


@pytest.mark.parametrize(
    ("value", "extended"),
    [
        ("{}", "{wheat, oats}"),
        ("{rye; Wheat}", "{rye; Wheat; oats}"),
        ("{rye,}", "{rye, wheat, oats}"),
        ("{Wheat\nChild, Preschool}", "{Wheat\nChild, Preschool\noats}"),
        ("{{rye; Wheat}}", "{{rye; Wheat; oats}}"),
        ("{rye | Wheat}", "{rye | Wheat | oats}"),
        ('"rye" % a remark, too', '"rye, wheat, oats" % a remark, too'),
        ("cereals", "cereals # {, wheat, oats}"),
        ('cereals # ", {O}ats"', 'cereals # ", {O}ats, wheat"'),
    ],
)
def test_bibtex_keywords_go_on_in_their_own_style(value, extended):
    entry = "@misc{key,\n  title = {Wheat},\n  keywords = %s\n}\n"
    written = written_twice((entry % value).encode(), "in.bib", phrases=["wheat", "oats"])
    assert written.decode() == entry % extended


def test_latex_in_a_phrase_cannot_break_its_entry():
    phrases = ["set {x", "C:\\dos", "100% #1 a_b $x^2$ ~y"]
    written = written_twice(b"@misc{key, title = {Wheat}}", "in.bib", phrases=phrases)
    (entry,) = bibtexparser.parse_string(written.decode()).entries
    assert entry["title"] == "Wheat"
    assert entry["keywords"].startswith("set \\textbraceleft{}x, C:\\textbackslash{}dos, 100\\%")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("in.ris", "TY  - JOUR\nTI  - Wheat\nKW  - deep roots, rye\nER  - \n"),
        ("in.bib", "@misc{key, title = {Wheat}, keyword = {deep roots, rye}}"),
        ("in.bib", "@misc{key, title = {Wheat}, author_keywords = {deep roots; rye}}"),
    ],
)
def test_the_items_of_a_list_of_keywords_are_added_by_neither_pass(name, text):
    written = written_twice(text.encode(), name, phrases=["rye", "oats", "deep roots"]).decode()
    assert [written.count(phrase) for phrase in ("rye", "oats", "deep roots")] == [1, 1, 1]


def test_a_record_without_er_gains_its_keywords_after_its_last_line():
    record = "TY  - JOUR\nAB  - Deep roots\nhelp wheat.\n"
    written = written_twice(f"{record}\n{record}".encode(), "in.ris", phrases=["oats"])
    assert written.decode() == f"{record}KW  - oats\n\n{record}KW  - oats\n"
