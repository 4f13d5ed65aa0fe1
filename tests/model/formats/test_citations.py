import pytest

from model.formats.common.rows import UnreadableFileError
from tests.model.formats.reading import BOTH, COLOURING, WHEAT, read, sample

RIS, BIBTEX = sample("zotero.ris"), sample("jabref.bib")


@pytest.mark.parametrize(
    "text",
    [
        "Provider: A library\nContent: text/plain\n\n" + RIS,
        "1.\n" + RIS.replace("ER  - \n", "ER  - \n\nLink to the full text: http://a\n\n2.\n"),
        RIS.replace("TI  -", "T1  -").replace("AB  -", "N2  -").replace("ID  -", "DO  -"),
        RIS.replace("  - ", " - "),
        RIS.replace("ER  - ", "ER  -"),
        RIS.replace("AB  - ", "AB - "),
        RIS.replace("AB  - ", "AB\xa0\xa0–\xa0"),
        RIS.replace("T2  - ", "PMID  - "),
        RIS.replace("ER  - \n\n", "ER  - ", 1),
        RIS.replace("ER  - \n", "", 1),
        RIS.replace(", and", ",\nand").replace("; field", ";\n\n      field"),
    ],
)
def test_ris_as_databases_export_it(text):
    outcome = read(text)
    assert (outcome.fields, outcome.faults) == (BOTH, {})


def test_a_further_line_that_looks_like_a_tag_stays_in_its_field():
    outcome = read("TY  - JOUR\nAB  - We used\nCO - a gas - and\nUV light.\nER  - \n")
    assert outcome.records[0].abstract == "We used CO - a gas - and UV light."


def test_an_abstract_may_repeat_its_tag_for_each_paragraph():
    outcome = read("TY  - JOUR\nAB  - Roots were weighed.\nAB  - They were heavy.\nER  - \n")
    assert outcome.records[0].abstract == "Roots were weighed.\n\nThey were heavy."


def test_keywords_may_be_one_a_line_under_one_tag():
    outcome = read("TY  - JOUR\nKW  - wheat\nroots, deep\nKW  - rye; oats\nTI  - A\nER  - \n")
    assert outcome.records[0].keyphrases == ("wheat", "roots, deep", "rye", "oats")


def test_ris_that_is_cut_short_says_so():
    outcome = read(RIS[: RIS.index("field trials")])
    assert outcome.fields == [COLOURING]
    assert "cut short" in outcome.faults[11]


def test_tags_can_be_named():
    assert read(RIS, title="t2").records[0].title == "Journal of Examples"
    assert read(BIBTEX, title="Journal").records[0].title == "Journal of Examples"


@pytest.mark.parametrize("text", [RIS, BIBTEX])
def test_a_misspelt_tag_is_pointed_out(text):
    assert "'zz', which --abstract-field" in read(text, abstract="zz").notices[0]


def test_eric_exports_medline_without_a_pmid():
    eric = "OWN - ERIC\nTI  - Reading\nOID - EJ1\n\nOWN - ERIC\nTI  - Writing\nOID - EJ2\n\n"
    assert read(eric + sample("pubmed.nbib")).ids == ["EJ1", "EJ2", "r1", "r2"]


def test_mesh_headings_lose_their_qualifiers_and_keep_their_commas():
    (record,) = read("PMID- 1\nTI  - [Not Available].\nMH  - Diabetes, Type 2/*diet\n").records
    assert record.title is None
    assert record.keyphrases == record.subjects == ("Diabetes, Type 2",)


@pytest.mark.parametrize(
    ("entry", "title"),
    [
        ('@ARTICLE{a, TITLE = "Wheat {and} rye"}', "Wheat {and} rye"),
        ('@article(a, title = "Wheat :) rye", year = 2020)', "Wheat :) rye"),
        ('@string{w = "Wheat"} @book{a, title = "On " # w # { #1}}', "On Wheat #1"),
        ("@book{a, title = {Wheat}, subtitle = {a history}}", "Wheat: a history"),
        ("@Conference paper{a,\n title = {5% of a@b.org},\n}", "5% of a@b.org"),
        ("@book{a,\n % title = {Old},\n title = {Wheat}\n % note = {x}\n}", "Wheat"),
        ("% @book{b, title = {Old}}\n@book{a, title = {Wheat}}", "Wheat"),
        ("@comment{@book{b, title = {Old}}}\n@book{a, title = {Wheat}}", "Wheat"),
        ("Scopus\nEXPORT DATE: 1 May\n\n@book{a, title = {A set \\{ x}}", "A set \\{ x"),
        ('@book{a, author = "M{\\"u}ller", title = "The {"}green{"} way"}', 'The {"}green{"} way'),
    ],
)
def test_bibtex_as_people_write_it(entry, title):
    outcome = read(entry, "a.bib")
    assert (outcome.fields, outcome.faults) == ([("a", title, None)], {})


def test_bibtex_keywords_are_plain_text_and_may_repeat_their_field():
    entry = r"@book{a, title = {A}, keywords = {Erd\H{o}s graphs}, keywords = {{DNA} \& RNA}}"
    assert read(entry).records[0].keyphrases == ("Erdős graphs", "DNA & RNA")


def test_entries_may_share_a_key_or_lack_one():
    text = "@book{a, title = {A}}\n@book{a, title = {B}}\n@book{, title = {C}}"
    assert read(text).ids == ["a", "a", "input:2"]


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("{Graph", "{{Graph", "never closed"),
        ("networks},\n  journal", "networks}\n  journal", "comma"),
        ("2021,", "2021", "comma"),
        ("{Graph", "{Gr}aph", "brace"),
    ],
)
def test_a_broken_entry_fails_alone(old, new, why):
    outcome = read(BIBTEX.replace(old, new, 1))
    assert outcome.fields == [WHEAT]
    assert why in outcome.faults[5]


@pytest.mark.parametrize(("name", "what"), [("a.ris", "not RIS"), ("a.bib", "not BibTeX")])
def test_a_file_that_is_not_what_its_suffix_says_is_refused(name, what):
    with pytest.raises(UnreadableFileError, match=what):
        read("Your session has expired.\n", name)


@pytest.mark.parametrize(
    "text",
    [
        "TY  - CHAP\nTI  - Les racines du blé et la sécheresse\nBT  - Wheat\nER  - \n",
        "@incollection{a, title = {Les racines du blé et la sécheresse}, booktitle = {Wheat}}",
    ],
)
def test_the_title_of_a_book_never_replaces_that_of_its_chapter(text):
    assert read(text).records[0].title.startswith("Les racines")


@pytest.mark.parametrize(
    "text",
    [
        "TY  - JOUR\nKW  - Wheat, Spring\nKW  - Farms--Peru\nER  - \n",
        "@book{a, keywords = {Wheat, Spring; Farms--Peru}}",
    ],
)
def test_keywords_are_subjects_with_their_subdivisions(text):
    assert read(text).records[0].subjects == ("Wheat, Spring", "Farms--Peru")


def test_macros_cannot_double_without_end():
    macros = "".join(f"@string{{m{n + 1} = m{n} # m{n}}}\n" for n in range(20))
    outcome = read(f'@string{{m0 = "wheat"}}\n{macros}@book{{a, title = {{A}}}}')
    assert outcome.ids == ["a"]
    assert "macros expand to over" in outcome.faults[16]


@pytest.mark.parametrize("end", ["\n", "\r\n\r\n", "\n\x1a"])
def test_a_last_record_without_er_is_read_with_a_notice(end):
    outcome = read(RIS[: RIS.rindex("ER  -")].rstrip() + end)
    assert (outcome.fields, outcome.faults) == (BOTH, {})
    assert "has no ER line" in outcome.notices[0]


@pytest.mark.parametrize(
    ("value", "keywords"),
    [
        (
            "{Humans\r\nChild, Preschool\r\nDeep roots}",
            ("Humans", "Child, Preschool", "Deep roots"),
        ),
        ("{deep\n    roots}", ("deep roots",)),
        ("{rye, oats, deep\nroots}", ("rye", "oats", "deep roots")),
        ("{rye,\noats,\ndeep roots}", ("rye", "oats", "deep roots")),
        ("{{Child, Preschool}, rye}", ("Child, Preschool", "rye")),
        ('"rye, 5% oats" % a remark\n', ("rye", "5% oats")),
        ("{rye}, % a remark, and more\n year = 2020", ("rye",)),
    ],
)
def test_bibtex_keywords_as_programs_and_people_list_them(value, keywords):
    (record,) = read(f"@misc{{a%20b, title = {{Wheat}}, keywords = {value}}}", "in.bib").records
    assert (record.id, record.keyphrases) == ("a%20b", keywords)
