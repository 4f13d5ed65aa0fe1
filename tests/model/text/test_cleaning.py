"""Each kind of dirt goes, and whatever only looks like dirt stays."""

import pytest

from model.text.cleaning import clean

MARKUP = [
    ("<jats:p>One.</jats:p><jats:p>Two.</jats:p>", "One.\nTwo."),
    ("flash<br/>memory<li>disk</li>tape", "flash\nmemory\ndisk\ntape"),
    ("<b>gar</b>bage in <SPAN class='x'>RAM</SPAN>", "garbage in RAM"),
    ("&amp;amp;lt;i&amp;amp;gt;E. coli&amp;lt;/i&amp;gt; &amp;amp; yeast", "E. coli & yeast"),
    ("caf&eacute; caf&#233; caf&#xE9;&nbsp;menu", "café café café menu"),
    ("CO\n   <jats:sub>2</jats:sub>\n   uptake", "CO2 uptake"),
    (
        "<m:math>\n <m:msub>\n  <m:mi>O</m:mi>\n  <m:mn>3</m:mn>\n </m:msub>\n</m:math> loss",
        "O3 loss",
    ),
    ("<math><mi>k</mi><annotation encoding='tex'>\\kappa</annotation></math>-cores", "k-cores"),
    ("<tex-math>$k$</tex-math> <mml:math><mml:mi>k</mml:mi></mml:math>-cores", "k-cores"),
    ("<tex-math><![CDATA[$\\beta$]]></tex-math>-decay", "β-decay"),
    ("<style>p {color: red}</style>seen<!-- unseen --><script>a<b</script>", "seen"),
    ('<a title="a > b">link</a>', "link"),
    ("<o:p>pasted</o:p><made-up>words</made-up>", "pasted\nwords"),
    ("tumours<xref rid='b1'>12</xref>", "tumours 12"),
    ("**C**overage of *rare words*", "Coverage of rare words"),
]
LATEX = [
    (r"\textbf{\emph{deep} nets} and {\it stale pages}", "deep nets and stale pages"),
    (r"Schr{\"o}dinger Schr\"odinger Schr\"{o}dinger", "Schrödinger Schrödinger Schrödinger"),
    (r"Erd\H{o}s, \v Cech, Fran\c{c}ois, na\"{\i}ve", "Erdős, Čech, François, naïve"),
    (r"Poincar\'e, Amp\`ere, C\^ote, Ni\~no", "Poincaré, Ampère, Côte, Niño"),
    (r"Gau\ss{} and S\o rensen and {\L}ukasiewicz", "Gauß and Sørensen and Łukasiewicz"),
    (r"$k$-means, CO$_2$, \(p\)-adic, $\alpha$-helix", "k-means, CO2, p-adic, α-helix"),
    (r"$\mathcal{O}(n \log n)$ and $$\frac{n}{2}$$", "O(n log n) and n/2"),
    (r"as shown \cite[p. 3]{knuth84} by 5\% of R\&D", "as shown by 5% of R&D"),
    (r"Fig.~1: Navier--Stokes ``flow''", 'Fig. 1: Navier–Stokes "flow"'),
    (r"\\emph{twice} escaped,\nonce wrapped\\Again", "twice escaped, once wrapped Again"),
    (r"\usepackage{upgreek}\begin{document}$$\upbeta$$\end{document}-cell", "β-cell"),
    (r"{DNA} in \LaTeX{}", "DNA in LaTeX"),
]
CHARACTERS = [
    ("e\ufb03cient \ufb01le", "efficient file"),
    ("\ufeffmem\u200bo\xadry\x00 \u202eleak\x7f", "memory leak"),
    ("half-\xad\u2010life of non\u2011linear", "half-life of non-linear"),
    ("Alzheimer\u2019s and Crohn\x92s", "Alzheimer's and Crohn's"),
    ("Schro\u0308dinger \u212b \u1112\u1161\u11ab", "Schrödinger Å 한"),
    ("Schro<b></b>\u200b\u0308dinger", "Schrödinger"),
    ("lone\ud83d surro\udc00gates &#xD800;", "lone surrogates \ufffd"),
    ("SchrÃ¶dingerâ€™s Î±-helix", "Schrödinger's α-helix"),
    ("ＤＮＡ\u3000and\t\U0001d458-means", "DNA and k-means"),
]
WRAPS = [
    ("garbage collec-\r\n  tion", "garbage collection"),
    ("level\xad\nling and zygo-\nmorphy", "levelling and zygomorphy"),
    ("a log-\nstructured, real-\ntime store", "a log-structured, real-time store"),
    ("SARS-\nCoV-\n2 and Navier-\nStokes", "SARS-CoV-2 and Navier-Stokes"),
    ("pre-\nand post-war, back-\nand-forth", "pre- and post-war, back-and-forth"),
    ("on-line or on-\nline", "on-line or on-line"),
    ("an evalua- tion", "an evaluation"),
    (
        "We give our\nresults: none. Data\nEnvelopment",
        "We give our results: none. Data Envelopment",
    ),
]
LABELS = [
    ("ABSTRACT: We sort.", "We sort."),
    ("Abstract—Sorting is hard.", "Sorting is hard."),
    ("Abstract. Sorting is hard.", "Sorting is hard."),
    ("Abstract Sorting is hard.", "Sorting is hard."),
    ("AbstractWe sort.", "We sort."),
    ("<h2>Summary</h2><p>mRNA decays.</p>", "mRNA decays."),
    ("Abstract\nBackground\nRats eat.\nMethods\nMice too.", "Rats eat.\nMice too."),
    ("<b>Aims:</b> To see. MATERIALS AND\nMETHODS: Eyes.", "To see.\nEyes."),
    ("Design/methodology/approach – Polls. Findings – None.", "Polls.\nNone."),
    (
        "Purpose Rats eat. Methods Mice ran. Conclusions Cats won.",
        "Rats eat.\nMice ran.\nCats won.",
    ),
    ("WHAT IS KNOWN ALREADY: Little.", "Little."),
    ("<sec><title>Why it matters</title><p>Rats eat.</p></sec>", "Rats eat."),
    ("rats eat . results : mice too .", "rats eat .\nmice too ."),
]
NOTICES = [
    ("We sort. © 2021 Example Press Ltd. All rights reserved.", "We sort."),
    ("We sort. Copyright (C) 2003 Example & Sons.", "We sort."),
    ("We sort. Copyright 2002 Example B.V.", "We sort."),
    ("We sort. (c) 2010 Example Inc.", "We sort."),
    ("<p>We sort</p><p>&copy; The Authors</p>", "We sort"),
    ("we sort . ( c ) <digit> example ltd. all rights reserved .", "we sort ."),
    ("We sort. This article is protected by copyright. All rights reserved.", "We sort."),
    ("© 2018 Example B.V. All rights reserved. Background: We sort.", "We sort."),
    ("We sort.(ABSTRACT TRUNCATED AT 250 WORDS)", "We sort."),
    ("[No abstract available]", ""),
    ("<p>Abstract not available.</p>", ""),
    ("<jats:title>Abstract</jats:title><jats:p>No abstract</jats:p>", ""),
    ("An abstract is not available for this content.", ""),
    ("NaN", ""),
]
REAL_WORDS = [
    "No abstract machine is faster. None is smaller.",
    "Fewer relapsed (p < 0.05) among those aged > 60.",
    "If a<b and c>d then 0.1<z<0.9.",
    "A <digit> or [digit] before <EOS> in List<T>.",
    "Abstract interpretation bounds errors.",
    "Abstract Interpretation bounds errors.",
    "Abstract Meaning Representation is a graph.",
    "Abstractive summaries: a survey. Results show gains. Methods for sorting vary.",
    "ABSTRACT INTERPRETATION OF PROGRAMS",
    "Design Patterns help.",
    "BERT: a model (e.g. AIME25).",
    "It costs $5 to $10, or $20-$30, ~5% more.",
    "C++, C#, C--, A* and RRT* take 2*n*m steps over TCP\\IP.",
    "AT&T and R&D; snake_case in ?a=1&copy=2",
    "We study the law. Copyright protects authors. Tixel© does not.",
    "(a) Rats. (b) Mice. (c) 2000 cats were seen.",
    "Short- and long-term, in- or out-patient – and more — care.",
    "SÃO PAULO, château, naïve, 5 µm, x², 图书馆",
]


@pytest.mark.parametrize(
    ("dirty", "expected"), [*MARKUP, *LATEX, *CHARACTERS, *WRAPS, *LABELS, *NOTICES]
)
def test_dirt_goes(dirty, expected):
    assert clean(dirty, "abstract").text == expected
    assert clean(dirty, "abstract", tokenisation=1).text == expected.replace("\n", " ")


@pytest.mark.parametrize("text", REAL_WORDS)
def test_real_words_survive(text):
    assert clean(text, "abstract").text == text


@pytest.mark.parametrize("title", ["Abstract: The Art of Design", "Results. Copyright 2020 Review"])
def test_a_title_has_no_labels_or_notices(title):
    assert clean(title, "title").text == title


def test_headings_of_a_full_text_are_read():
    body = "<sec><title>Flash memory</title><p>It wears out.</p></sec>"
    assert clean(body, "text").text == "Flash memory\nIt wears out."


@pytest.mark.parametrize("raw", ["", " \n ", "<p>&nbsp;</p>", "<jats:title>Abstract</jats:title>"])
def test_a_field_may_hold_nothing(raw):
    assert clean(raw, "abstract").text == ""


@pytest.mark.parametrize(
    ("raw", "phrase", "source"),
    [
        ("with <i>GNNs</i>.", "GNNs", "GNNs"),
        ("a <b>gar</b>bage heap", "garbage heap", "gar</b>bage heap"),
        (r"the Poincar{\'e} ball", "Poincaré", r"Poincar{\'e}"),
        ("a \ufb01le &amp;amp; cafe\u0301.", "file & café", "\ufb01le &amp;amp; cafe\u0301"),
        ("ABSTRACT:  Collec-\n tion ends", "Collection", "Collec-\n tion"),
    ],
)
def test_a_span_is_the_shortest_that_holds_its_phrase(raw, phrase, source):
    cleaned = clean(raw, "abstract")
    position = cleaned.text.index(phrase)
    start, end = cleaned.source_span(position, position + len(phrase))
    assert raw[start:end] == source
