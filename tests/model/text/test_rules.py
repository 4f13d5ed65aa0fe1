"""Tokenisation 2's tokens and keys, and that version 1 keeps its own."""

import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from model.inputs.spans import is_phrase
from model.text.cleaning import clean
from model.text.tokens import LATEST, PhraseFinder, tokeniser

key = LATEST.phrase_key


@pytest.mark.parametrize(
    "name",
    """1,4 2',3' N,N Cr(VI) Fe(III) Ca(OH)2 NAD(P)H benzo[a]pyrene SU(2) 25(OH)D 501(c)(3) PM2.5
    Nav1.7 H.264 B.1.1.7 802.11n Node.js ASP.NET .NET data.table U.S. U.S.A Ph.D. read_csv O'Brien
    Pt(111) [18F]FDG O157:H7 Qur'an C++11 10,000 1,25(OH)2D3 (NH4)2SO4 [Ru(bpy)3]2+ t(9;22)
    di(2-ethylhexyl) 9/11 α,β (2R,3S) PEDOT:PSS Nd:YAG B*57:01 CYP2D6*4 C(sp3)
    CuSO4·5H2O""".split(),  # noqa: SIM905
)
def test_punctuation_inside_a_name_stays_in_its_token(name):
    assert LATEST.split(f"with {name}-based work") == ["with", name, "based", "work"]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("the end.We go", "the|end|.|We|go"),
        ("networks(CNN) or student(s)", "networks|(|CNN|)|or|student|(|s|)"),
        ("in refs 1,4 and", "in|refs|1|,|4|and"),
        ("of vitamin D. Results show", "of|vitamin|D|.|Results|show"),
        ("written in C. Results show", "written|in|C|.|Results|show"),
        ("a Bacillus sp. The strain", "a|Bacillus|sp|.|The|strain"),
        ("'neural networks' are", "'|neural|networks|'|are"),
        ("Graves' disease", "Graves'|disease"),
        ("George W. Bush v. Gore", "George|W.|Bush|v.|Gore"),
        ("Times Co. v. Sullivan", "Times|Co.|v.|Sullivan"),
        ("by Acme Inc. Sales fell", "by|Acme|Inc|.|Sales|fell"),
        ("by Charles I. Resistance grew", "by|Charles|I|.|Resistance|grew"),
        ("by William I. Thomas", "by|William|I.|Thomas"),
        ("RESULTS:DNA was", "RESULTS|:|DNA|was"),
        ("on 9/11/2001", "on|9|/|11|/|2001"),
        ("E.coli in St. Louis", "E.|coli|in|St.|Louis"),
    ],
)
def test_context_decides_whose_a_mark_is(text, tokens):
    assert LATEST.split(text) == tokens.split("|")


@pytest.mark.parametrize(
    "text",
    ["T. S. Eliot", "Roe v. Wade", "NO synthase", "(R)-limonene", "poly(lactic acid)", "U.S."],
)
def test_names_are_phrases(text):
    assert is_phrase(text)


@pytest.mark.parametrize("formula", ["[18F]FDG", "[Ru(bpy)3]2+", "(NH4)2SO4", "4,4\u2032-DDT"])
def test_formulas_are_phrases(formula):
    assert is_phrase(clean(formula, "title").text)


@pytest.mark.parametrize("text", ["T. S.", "v. Wade", "e.g.", "1,4", "don't", "peat\nbogs"])
def test_fragments_are_not(text):
    assert not is_phrase(text)


@pytest.mark.parametrize(
    "forms",
    """colours=color behavioural=behavioral organisations=organization analysed=analyzed
    centres=center patient-centred=patient-centered modelling=modeling haemoglobin=hemoglobin
    paediatrics=pediatrics oestrogen=estrogen anaemia=anemia defence=defense programmes=program
    visualisation=visualization catalogues=catalog ageing=aging sulphur=sulfur grey=gray
    studies=study movies=movie cats=cat crises=crisis
    boxes=box larvae=larva topics=topic DNA=dna SARS=sars U.S.=US WATER=water
    worker's=workers""".split(),  # noqa: SIM905
)
def test_forms_of_one_word_share_a_key(forms):
    one, other = forms.split("=")
    assert key(one) == key(other)


@pytest.mark.parametrize(
    "pair",
    """communism≠community universe≠university organ≠organization AIDS≠aid PET≠pet SARS≠SAR
    NO≠no Tor≠tour politics≠political economics≠economic mining≠mine news≠new
    humanities≠humanity prise≠prize""".split(),  # noqa: SIM905
)
def test_other_words_have_other_keys(pair):
    one, other = pair.split("≠")
    assert key(one) != key(other)


@pytest.mark.parametrize(
    ("texts", "meant", "other"),
    [
        ({"title": "HIV AND AIDS AMONG DRIVERS"}, "AIDS", "aids"),
        ({"title": "HEARING AIDS AND CHILDREN"}, "aids", "AIDS"),
        ({"title": "THE COST OF PET", "abstract": "We price PET scans."}, "PET", "pet"),
        ({"title": "THE COST OF A PET"}, "pet", "PET"),
    ],
)
def test_a_title_in_capitals_keeps_its_acronyms(texts, meant, other):
    finder = PhraseFinder(LATEST.tokenise(texts))
    assert finder.first(LATEST.phrase_stems(meant)) is not None
    assert finder.first(LATEST.phrase_stems(other)) is None


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.lists(st.sampled_from([*"aAsS1.,'()-_ \n", "St", "poly", "NET", "İ", " OF "]), max_size=30)
)
def test_every_token_knows_its_place(parts):
    text = "".join(parts)
    assert "".join(LATEST.rules.pieces(text)).replace("\n", " ") == text.replace("\n", " ")
    tokens = LATEST.tokenise({"abstract": text})
    for row in range(len(tokens)):
        _, start, end = tokens.place(row)
        assert text[start:end].strip()


def test_version_1_keeps_its_rules():
    first = tokeniser(1)
    assert first.split("1,4-dioxane in Node.js") == [
        "1",
        ",",
        "4",
        "dioxane",
        "in",
        "Node",
        ".",
        "js",
    ]
    assert first.phrase_key("communism") == first.phrase_key("Communities") == "commun"
    assert pickle.loads(pickle.dumps(first)) is first
