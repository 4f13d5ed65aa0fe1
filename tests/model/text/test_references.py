"""A reference list goes in any style; the prose before it and after it stays."""

import pytest

from model.text.cleaning import clean

BODY = "We compare court rulings from three provinces and propose a reform."
STYLES = {
    "author-year": [
        "Abel, A. (2000) Wage gaps. In Proceedings of the Conference on Care.",
        "van der Berg, B., & Cole, C. (2001). Care is what we need. Labour Studies, 3(2), 10-19.",
        "Dunn, D. (2002). Union drives in the homes of the rich. Example Books.",
    ],
    "bracketed": [
        '[1] A. Abel and B. Berg, "Wage gaps in private homes," Labour Rev., vol. 3, 2000.',
        '[2] C. Cole, "Why is care cheap? A survey of the field," in Proc. Care, 2001, pp. 1-9.',
        "[3] D. Dunn, Union Drives. Leeds: Example Books, 2002.",
    ],
    "numbered": [
        "1. Abel AB, Berg C. Wage gaps in private homes. Labour Rev. 2000;3:10-9.",
        "2. Cole C, et al. Care is cheap in most rich countries. Care Stud. 2001;4:1-9.",
        "3. World Care Council. Report on night work. Geneva; 2002.",
    ],
    "author-title": [
        "Abel, Anna. Wage Gaps in Private Homes. Example Books, 2000.",
        '---. "The Price of Care." Labour Review, vol. 3, no. 2, 2001, pp. 10-19.',
        "Dunn, David, and Eva Egan. Union Drives. Example UP, 2002.",
    ],
    "institutions": [
        "World Care Council (2000) Report on the health of workers in homes. Geneva.",
        "Ministry of Labour (2001) The state of care in the country. Leeds.",
        "Abel A (2002) Wage gaps in private homes. Labour Rev 3:10-19.",
    ],
    "first-names": [
        "Anna Abel and Bo Berg. 2000. Wage gaps in private homes. In Proceedings of Care.",
        "Cy Cole. 2001. Care is all you need. Labour Review, 3:10-19.",
        "David Dunn. 2002. Union drives and night work. Example Press.",
    ],
}
HEADINGS = ["References", "REFERENCES", "7. References", "Bibliography", "Works Cited:", "Endnotes"]
LATER_PARTS = [
    "Appendix A\nWe list the questions that were put to each worker.",
    "Chapter 2\nNight work grew after 1990 (Abel, 2000). Abel et al. (2001) say that it pays.",
    "3 Soil nitrate\nNitrate rose after the long drought in 2004. Wells ran dry.",
    "Pay\nIt fell in most homes (cf. Abel 2000, pp. 3-9). Few workers were told why.",
    "Night work\nIt grew in all three provinces. Few workers were paid more for it (Abel, 2000).",
]


def read(raw):
    return clean(raw, "text").text


@pytest.mark.parametrize("between", ["\n", "\n\n", "\r\n", " "], ids=ascii)
@pytest.mark.parametrize("entries", STYLES.values(), ids=STYLES)
def test_a_list_goes_under_any_heading(entries, between):
    for heading in HEADINGS:
        assert read(between.join([BODY, heading, *entries])) == BODY, heading


@pytest.mark.parametrize("between", ["\n", "\n\n", " "], ids=ascii)
@pytest.mark.parametrize("entries", STYLES.values(), ids=STYLES)
def test_what_follows_a_list_stays(entries, between):
    for later in LATER_PARTS:
        raw = between.join([BODY, "References", *entries, later.replace("\n", between)])
        assert read(raw).split() == f"{BODY} {later}".split()


@pytest.mark.parametrize(
    "heading",
    ["Literature", "Sources", "R E F E R E N C E S", "Selected Bibliography\n\nPrimary Sources"],
)
def test_a_rarer_heading_opens_a_list(heading):
    assert read("\n".join([BODY, heading, *STYLES["author-year"]])) == BODY


def test_a_heading_may_follow_an_unfinished_sentence():
    assert read(" ".join(["We thank all", "References", *STYLES["numbered"]])) == "We thank all"


def test_the_last_entry_may_lack_its_full_stop():
    raw = f"{BODY}\nReferences\nAbel A (2002) Wage gaps. Labour Rev 3:10-19\nPay\nIt fell there."
    assert read(raw) == f"{BODY}\nPay\nIt fell there."


def test_entries_may_lack_years():
    entries = ["Abel, A. Wage gaps.", "Berg, B. Night work.", "Cole, C. Sick pay."]
    assert read("\n".join([BODY, "References", *entries])) == BODY


def test_entries_may_be_wrapped():
    entries = [entry.replace(" in ", "\n    in ") for entry in STYLES["bracketed"]]
    assert read("\n".join([BODY, "Literature cited", *entries])) == BODY


def test_each_chapter_may_have_a_list():
    chapter = "\n".join([BODY, "References", *STYLES["numbered"]])
    assert read(f"{chapter}\n{chapter}") == f"{BODY}\n{BODY}"


@pytest.mark.parametrize(
    "marked_up",
    [
        "<ref-list><title>Sources</title><ref><source>Care</source></ref></ref-list>",
        "<jats:ref-list id='r'><jats:ref-list><ref>Care</ref></jats:ref-list></jats:ref-list>",
        "<listBibl><bibl>Care</bibl></listBibl>",
        r"\begin{thebibliography}{9}\bibitem{a} Care \end{thebibliography}",
        "<h2>References</h2><ol><li>Abel, A. (2000). Wage gaps.</li></ol>",
    ],
)
def test_a_marked_up_list_goes(marked_up):
    assert read(f"<p>Before</p>{marked_up}<p>After</p>") == "Before\nAfter"


@pytest.mark.parametrize(
    "prose",
    [
        "References to Abel (2000), Berg (2001) and Cole (2002) abound in the rulings.",
        "We checked the references. Abel, A. (2000) and Berg, B. (2001) were missing.",
        "References\nA reference is a pointer that cannot be null. C++ has had them since 1985.",
        "Bibliography\nThe study of books grew after 1892. By 1949 it had rules, as in 1972.",
        "Literature\nAbel (2000) found gaps. So did Berg (2001). See also Cole (2002).",
        "Contents\nMethods 12\nReferences 120\nIndex 130",
        "Weak References in Java were added in 1998. Soft ones came in 1999, and more in 2004.",
    ],
)
def test_prose_about_references_stays(prose):
    assert read(f"{BODY}\n{prose}").split() == f"{BODY} {prose}".split()


@pytest.mark.parametrize("heading", ["Notes", "FOOTNOTES"])
def test_citations_under_notes_are_cut_and_remarks_are_not(heading):
    prose = "Enclosure changed the village."
    notes = [f"{n} Ann Abel, 'Marine Insurance' (199{n}) 12 Example Review 45." for n in (1, 2, 3)]
    assert clean("\n".join([prose, "", heading, *notes]), "text").text == prose
    remark = "1 We owe this point to the parish clerk, who kept the books."
    assert remark in clean(f"{prose}\n\n{heading}\n{remark}", "text").text
