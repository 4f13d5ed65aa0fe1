"""What cleaning mends from tokenisation 2 on, and what only looks as if it needed mending."""

import pytest

from model.text.cleaning import clean


def math(content):
    return f"<mml:math>{content}</mml:math>"


MGB2 = math("<mml:msub><mml:mi>MgB</mml:mi><mml:mn>2</mml:mn></mml:msub>")
LONE_2 = math("<mml:msub><mml:mrow/><mml:mn>2</mml:mn></mml:msub>")

GLUED = [
    ("Biofilms of<i>Candida albicans</i>on catheters", "Biofilms of Candida albicans on catheters"),
    ("uptake of<sc>d</sc>-glucose", "uptake of d-glucose"),
    ("the<italic>Arabidopsis</italic>genome", "the Arabidopsis genome"),
    ("in<em>Drosophila</em>neuroblasts", "in Drosophila neuroblasts"),
    ("a<i>de novo</i>mutation and<i>in vivo</i>imaging", "a de novo mutation and in vivo imaging"),
    ("with<i>BRCA1</i>mutations", "with BRCA1 mutations"),
    ("<i>E. coli</i>K-12 and<i>E.</i><i>faecalis</i>", "E. coli K-12 and E. faecalis"),
    ("Yeasts:<i>Candida</i>,<i>Pichia</i>", "Yeasts: Candida, Pichia"),
    ("<i>Poa annua</i>(Poaceae)", "Poa annua (Poaceae)"),
    ("Joyce's<i>Ulysses</i>and Yeats'<i>Tower</i>", "Joyce's Ulysses and Yeats' Tower"),
    ("Reading<i>Hamlet</i>in prison", "Reading Hamlet in prison"),
    ("The<i>Iliad</i>as<i>Epic</i>", "The Iliad as Epic"),
    ("the<i>p</i>value", "the p value"),
    ("BIOFILMS OF<i>CANDIDA</i>ON STEEL", "BIOFILMS OF CANDIDA ON STEEL"),
    ("the<b>main</b>result of<scp>DNA</scp>repair", "the main result of DNA repair"),
    ("Role of<i>p53</i>in cancer", "Role of p53 in cancer"),
    ("mutant<i>ras</i>genes of<i>Mus</i>species", "mutant ras genes of Mus species"),
    ("of&lt;i&gt;Zea mays&lt;/i&gt;roots", "of Zea mays roots"),
    (f"Superconductivity in{MGB2}films", "Superconductivity in MgB2 films"),
    (f"in<inline-formula>{MGB2}</inline-formula>at 4 K", "in MgB2 at 4 K"),
    (f"the{math('<mml:mi>k</mml:mi>')}-means of a{math('<mml:mi>p</mml:mi>')}wave",
     "the k-means of a p wave"),
    (f"TiO{LONE_2}films and Bi{LONE_2}Se", "TiO2 films and Bi2Se"),
    ("in<tex-math>$\\alpha$</tex-math>decay", "in α decay"),
    ("of\n    <italic>Candida</italic>\n    Biofilms", "of Candida Biofilms"),
]  # fmt: skip
ONE_WORD = [
    ("<b>gar</b>bage and gar<b>bage</b> and <i>gar</i>bage", "garbage and garbage and garbage"),
    ("<b>C</b>overage by <u>Re</u>trieval, <b>data</b>base", "Coverage by Retrieval, database"),
    ("<i>p</i>H, <i>Eco</i>RI, <i>Hin</i>dIII, <i>lac</i>Z", "pH, EcoRI, HindIII, lacZ"),
    ("the <i>n</i>th <i>cis</i>platin dose, <i>in</i>direct", "the nth cisplatin dose, indirect"),
    ("S<sc>MITH</sc> and <b>zygo</b>morphy", "SMITH and zygomorphy"),
    ("<span>wave</span><span>length</span> of hyper<wbr>graphs", "wavelength of hypergraphs"),
    ("<i>Hamlet</i>'s two <i>Hamlet</i>s", "Hamlet's two Hamlets"),
    (f"the {math('<mml:mi>n</mml:mi>')}th root", "the nth root"),
]  # fmt: skip
SCRIPTS = [
    ("CO <sub>2</sub> capture", "CO2 capture"),
    ("H <sub>2</sub> O and H<sub>2</sub> SO<sub>4</sub>", "H2O and H2SO4"),
    ("Fe <jats:sub>3</jats:sub> O <jats:sub>4</jats:sub> NPs", "Fe3O4 NPs"),
    ("Ca(OH) <sub>2</sub> in C <sub>2</sub> H <sub>5</sub> OH", "Ca(OH)2 in C2H5OH"),
    ("CO <sub>2</sub> In Soils, TiO <sub>2</sub> Films", "CO2 In Soils, TiO2 Films"),
    ("CO <sub>2</sub> -rich, PM <sub>2.5</sub> , NO <sub>x</sub>", "CO2-rich, PM2.5 , NOx"),
    ("vitamin B <sub>12</sub> and CO<sub>2</sub>capture", "vitamin B12 and CO2 capture"),
    ("Al<sub>x</sub>Ga and Cd<sub>3</sub>As<sub>2</sub>", "AlxGa and Cd3As2"),
    ("Ca <sup>2+</sup> ions and Na<sup>+</sup>channels", "Ca2+ ions and Na+ channels"),
    ("of<sup>13</sup>C and\n  <sup>18</sup>\n  F", "of 13C and 18F"),
    ("the 19 <sup>th</sup>century", "the 19th century"),
    ("in tumours<sup>1,2</sup> of mice", "in tumours 1,2 of mice"),
    ("W\n <sub>\n  <i>r</i>\n </sub>\n widths", "Wr widths"),
    ("CO $_2$ and H $_{2}$ O and CO ₂", "CO2 and H2O and CO₂"),
    (f"CO {LONE_2} capture in H {LONE_2} O", "CO2 capture in H2O"),
]
ACCENTS = [
    *((f"the {broken} equation", "the Schrödinger equation") for broken in (
        "Schr¨odinger", "Schro¨dinger", "Schr¨ odinger", "Schr ¨odinger", "Schr ¨ odinger",
        "Schro¨ dinger", "Schro \u0308dinger", "Schr \u0308odinger", 'Schr"odinger',
        "Schr(cid:127)odinger",
    )),
    ("Poincar´e and Poincar´ e maps, L´evy, Jos´ e", "Poincaré and Poincaré maps, Lévy, José"),
    ("the Poincare´ inequality of Le´vy and Leo´n", "the Poincaré inequality of Lévy and León"),
    ("Amp`ere, Ni˜no, Cˆote, Fran¸cois, Erd˝os", "Ampère, Niño, Côte, François, Erdős"),
    ("Ampe`re, Nin˜o, Coˆte, Franc¸ois, Erdo˝s", "Ampère, Niño, Côte, François, Erdős"),
    ("the ˇCech, ˚Angstr¨om, Dvoˇr´ak, Erdo˘gan", "the Čech, Ångström, Dvořák, Erdoğan"),
    ("the ´etale space, Sierpi´nski, Petrovi´c", "the étale space, Sierpiński, Petrović"),
    ("na¨ıve, naı¨ve, naı\u0308ve, Garc´ıa, Garcı´a", "naïve, naïve, naïve, García, García"),
    ("signifıcant Kızkalesi", "significant Kızkalesi"),
    ("S˜ao Paulo, G¨odel´s proof, M¨uller", "São Paulo, Gödel's proof, Müller"),
    ("Sa˜o Paulo, Bronte¨ sisters", "São Paulo, Brontë sisters"),
    ("Alzheimer´s, Crohn`s and Graves´ disease", "Alzheimer's, Crohn's and Graves' disease"),
    ("O´Brien, d´Alembert, don`t, we´re", "O'Brien, d'Alembert, don't, we're"),
    ("Parkinson ´s and Hodgkin\u0301s disease", "Parkinson's and Hodgkin's disease"),
]  # fmt: skip
LIGATURES = [
    ("the magnetic ﬁ eld of ﬂ uid ﬂ ow", "the magnetic field of fluid flow"),
    ("ef ﬁ cient, e ﬃ cient, eﬃ cient, e ﬀ ect", "efficient, efficient, efficient, effect"),
    ("the in ﬂ uence of speci ﬁ c pro ﬁ les", "the influence of specific profiles"),
    ("identi ﬁcation and bioforti ﬁ cation", "identification and biofortification"),
    ("fi duciary duties, the fl ue", "fiduciary duties, the flue"),
    ("hydrogen embrittle- ment", "hydrogen embrittlement"),
    ("diff erent fi rms, signi fi cant outfl ows", "different firms, significant outflows"),
    ("staﬀ members, sci-ﬁ ﬁlms, the Amalﬁ coast", "staff members, sci-fi films, the Amalfi coast"),
    ("(cid:12)eld e(cid:11)ects on (cid:13)ow", "field effects on flow"),
    ("e(cid:14)cient, de(cid:222)ned, ef\ufffdcient", "efficient, defined, efficient"),
    ("the \x0celd of /uniFB02ow and e/f_fects", "the field of flow and effects"),
    ("soil (cid:129) water(cid:3)table", "soil\nwater table"),
    ("NF-\uf06bB and Crohn\ufffds disease", "NF-κB and Crohn's disease"),
]
ADDRESSES = [
    *((f"at {address} for free", "at\nfor free") for address in (
        "https://repo.example.org/bitstream/1/thesis.pdf?seq=1&x=a_b~c", "HTTP://EXAMPLE.ORG",
        "(www.example.org/a)", "<http://example.org/wiki/Ore_(rock)>", "ftp://10.0.0.1/pub",
        "http://localhost:8000", "example.com/lab/tool", "data.example.ac.uk",
        "https://example.org/long/\npath/file.pdf", r"\url{https://example.org/a_b}",
        "doi:10.1000/s0-1(02)3", "DOI: 10.1000/xyz.12", "10.1000/182", "https://doi.org/10.1000/1",
        "a.b+c@mail.example.org", "mailto:a@example.org", "{ann,bo}@example.edu",
    )),
    ("See https://example.org/a. Then stop.", "See\n. Then stop."),
    (r"the \href{https://example.org}{river survey}", "the\nriver survey"),
    ('the <a href="https://example.org">river survey</a>', "the river survey"),
]  # fmt: skip
BREAKS = [
    ("Groundwater\n\nNitrate levels rose.", "Groundwater\nNitrate levels rose."),
    ("Groundwater\r\n \r\nnitrate", "Groundwater\nnitrate"),
    ("Groundwater\nNitrate levels rose.", "Groundwater\nNitrate levels rose."),
    ("2.1 Study area\nWells were sampled in May.", "2.1 Study area\nWells were sampled in May."),
    ("It fell.\nSOIL AND WATER\nWells ran dry.", "It fell.\nSOIL AND WATER\nWells ran dry."),
    ("# Soil water\nnitrate rose", "# Soil water\nnitrate rose"),
    ("We used\n- soil cores\n- water samples", "We used\n- soil cores\n- water samples"),
    ("<td>soil</td><td>water</td>", "soil\nwater"),
    ("soil\u2029water", "soil\nwater"),
    (r"\section{Soil}Water \item rain \par snow", "Soil\nWater\nrain\nsnow"),
    (
        "This thesis reads the novels of Jennifer\nEgan beside the poems of T. S.\nEliot and U.S.\n"
        "history, as\nothers have done.",
        "This thesis reads the novels of Jennifer Egan beside the poems of T. S. Eliot and U.S. "
        "history, as others have done.",
    ),
    (
        "Schools closed for five years in Prince William\nCounty, and families taught at home.",
        "Schools closed for five years in Prince William County, and families taught at home.",
    ),
    ("Flash memory\nwears out after many writes.", "Flash memory wears out after many writes."),
]
UNHARMED = [
    "Node.js, ASP.NET/C#, asp.net/mvc, TCP/IP, Socket.io/React, Amazon.com, ClinicalTrials.gov",
    "Recall@10 of Fe3O4@SiO2 rose to 10.5/100, and/or 10.1234/12.5 in e.g. main.py/setup.py",
    "the `slicing site' of `each` `edge', or ´even´ so",
    "a sci fi zine, a wi-fi dongle and 12 fl oz",
    "25˚C at a 45˚ angle, about ˜172 ha, the 5´ end, x¯",
    'the "only" way, a 3"x5" card',
    "staff members take off line and cut-off values from Sufi poets over Wi-Fi links",
]


@pytest.mark.parametrize(
    ("raw", "expected"), [*GLUED, *ONE_WORD, *SCRIPTS, *ACCENTS, *LIGATURES, *ADDRESSES]
)
def test_words_are_mended_in_every_field(raw, expected):
    for field in ("title", "abstract", "text"):
        assert clean(raw, field).text == expected


@pytest.mark.parametrize(("raw", "expected"), BREAKS)
def test_a_line_feed_is_left_only_where_no_phrase_may_cross(raw, expected):
    assert clean(raw, "text").text == expected


def test_medline_notes_leave_a_title():
    assert clean("[Protein folding (author's transl)].", "title").text == "[Protein folding]."
    assert clean("[Not Available].", "title").text == ""


def test_a_wrapped_title_has_no_heading():
    assert clean("Flash\nMemory File Systems", "title").text == "Flash Memory File Systems"


@pytest.mark.parametrize("text", UNHARMED)
def test_what_only_looks_damaged_stays(text):
    assert clean(text, "abstract").text == text


@pytest.mark.parametrize(
    ("raw", "phrase", "source"),
    [
        ("of<i>Candida albicans</i>on", "Candida albicans", "Candida albicans"),
        ("in H <sub>2</sub> O now", "H2O", "H <sub>2</sub> O"),
        ("CO<sub>2</sub>capture", "capture", "capture"),
        ("by Poincar´e, too", "Poincaré", "Poincar´e"),
        ("an ef ﬁ cient way", "efficient", "ef ﬁ cient"),
        ("a (cid:12)eld at www.example.org grows", "field at\ngrows", None),
    ],
)
def test_a_span_holds_the_damaged_phrase(raw, phrase, source):
    cleaned = clean(raw, "abstract")
    position = cleaned.text.index(phrase)
    start, end = cleaned.source_span(position, position + len(phrase))
    assert raw[start:end] == (source or raw[2:])


def test_tokenisation_1_mends_none_of_this():
    raw = "of<i>Zea</i>in CO <sub>2</sub>\n\nSchr¨odinger ﬁ eld (cid:3) www.example.org"
    expected = "ofZeain CO 2 Schr¨odinger fi eld (cid:3) www.example.org"
    assert clean(raw, "text", tokenisation=1).text == expected
