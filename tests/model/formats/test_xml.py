import pytest

from model.formats.common.rows import UnreadableFileError
from tests.model.formats.reading import BOTH, COLOURING, FRENCH, WHEAT, read, sample


def harvest(*records, tail=""):
    return "\n".join(["<OAI-PMH><ListRecords>", *records, f"{tail}</ListRecords></OAI-PMH>"])


def oai(metadata, element="dc"):
    payload = f"<metadata><{element}>{metadata}</{element}></metadata>"
    return f"<record><header><identifier>oai:1</identifier></header>{payload}</record>"


def marc_title(a, b):
    subfields = f'<subfield code="a">{a}</subfield><subfield code="b">{b}</subfield>'
    return f'<datafield tag="245">{subfields}</datafield>'


@pytest.mark.parametrize("name", ["jats.xml", "tei.xml"])
def test_the_body_is_text_without_citations(name):
    assert read(sample(name)).records[0].text == "Methods\n\nWe measured CO2 daily."


@pytest.mark.parametrize(
    ("descriptions", "abstract"),
    [
        (["Uploaded in May"], None),
        (["This is the accepted manuscript; the final one is at https://example.org/1"], None),
        ([FRENCH], FRENCH),
        ([WHEAT[2][:70], FRENCH * 3, WHEAT[2]], WHEAT[2]),
    ],
)
def test_the_abstract_is_the_longest_english_description(descriptions, abstract):
    elements = "".join(f"<description>{text}</description>" for text in descriptions)
    assert read(harvest(oai(elements))).records[0].abstract == abstract


@pytest.mark.parametrize(
    ("a", "b", "title"),
    [
        ("Wheat :", "a history /", "Wheat: a history"),
        ("Les racines du blé et la sécheresse =", "Wheat in drought /", "Wheat in drought"),
    ],
)
def test_marc_inside_a_harvest(a, b, title):
    assert read(harvest(oai(marc_title(a, b), "marc:record"))).fields == [("oai:1", title, None)]


def test_deleted_records_are_told_apart():
    gone = '<record><header status="deleted"><identifier>oai:2</identifier></header></record>'
    deletions = "<DeleteCitation><PMID>5</PMID><PMID>6</PMID></DeleteCitation></PubmedArticleSet>"
    assert read(harvest(gone)).deleted == ["oai:2"]
    assert read(sample("marc.xml").replace("00000nam", "00000dam", 1)).deleted == ["r1"]
    assert read(sample("pubmed.xml").replace("</PubmedArticleSet>", deletions)).deleted == [
        "5",
        "6",
    ]


def test_only_a_harvest_that_ends_in_a_token_is_partial():
    page = harvest(oai("<title>A</title>"), tail="<resumptionToken>2</resumptionToken>")
    assert "partial" in read(page).notices[0]
    assert read(page + sample("oai-dc.xml")).notices == []


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("Graph colouring", "Graph & colouring", "malformed XML in line 8"),
        ("</dc:title>", "", "mismatched tag"),
        ("</record>", "", "</record> is missing"),
        ("Graph", "<i>" * 300 + "</i>" * 300, "nested too deeply"),
    ],
)
def test_a_malformed_record_fails_alone(old, new, why):
    outcome = read(sample("oai-dc.xml").replace(old, new, 1))
    assert outcome.fields == [WHEAT]
    assert why in outcome.faults[4]


def test_a_file_cut_between_records_says_so():
    outcome = read(sample("marc.xml").partition("</record>")[0] + "</record>\n")
    assert outcome.fields == [COLOURING]
    assert "cut short" in outcome.faults.popitem()[1]


def test_comments_sections_entities_and_control_characters():
    title = "<title><!-- </record> --><![CDATA[<record>]]> &alpha;&#11;\x0cwaves</title>"
    assert read(harvest("<!-- <record> -->", oai(title))).records[0].title == "<record> α  waves"


def test_a_declared_encoding_is_followed():
    xml = '<?xml version="1.0" encoding="KOI8-R"?>' + harvest(oai("<title>Пшеница</title>"))
    assert read(xml.encode("koi8-r")).records[0].title == "Пшеница"


def test_a_dtd_is_never_loaded(tmp_path):
    dtd = tmp_path / "own.dtd"
    dtd.write_text('<!ENTITY word "loaded">')
    xml = f'<!DOCTYPE OAI-PMH SYSTEM "{dtd.as_uri()}">' + harvest(oai("<title>&word;</title>"))
    assert read(xml).records[0].title == "&word;"


@pytest.mark.parametrize(
    "declarations",
    ['<!ENTITY a "ha"><!ENTITY b "&a;&a;&a;">', '<!ENTITY b SYSTEM "neighbour.txt">'],
)
def test_entity_declarations_are_refused(declarations):
    with pytest.raises(UnreadableFileError, match="entities"):
        read(f"<!DOCTYPE OAI-PMH [{declarations}]>" + harvest(oai("<title>&b;</title>")))


def test_an_error_of_the_server_is_passed_on():
    assert read('<OAI-PMH><error code="noRecordsMatch"/></OAI-PMH>').records == []
    with pytest.raises(UnreadableFileError, match=r"badResumptionToken.* Expired"):
        read('<OAI-PMH><error code="badResumptionToken">Expired</error></OAI-PMH>')


def test_unknown_metadata_is_not_taken_for_an_empty_record():
    assert "<ore>" in read(harvest(oai("<field>Wheat</field>", "ore"))).faults[2]


def test_elements_can_be_named():
    assert read(sample("marc.xml"), abstract="500.a").records[0].abstract == "Includes an index."
    assert read(sample("oai-dc.xml"), id="dc:identifier").ids[0] == "https://example.org/r1"
    assert read(sample("oai-dc.xml"), title="title").fields == BOTH


def test_a_character_may_be_written_as_its_two_halves():
    outcome = read("<dc><title>&#55349;&#56398; &#xD83C;&#xdf3e; &#55349;</title></dc>")
    assert outcome.records[0].title == "\U0001d44e \U0001f33e \ufffd"


@pytest.mark.parametrize(
    "main",
    ["<abstract>", '<abstract abstract-type="structured">', '<abstract abstract-type="new-kind">'],
)
@pytest.mark.parametrize(
    "aside", ['<abstract abstract-type="graphical">', "<abstract><title>Highlights</title>"]
)
def test_the_type_of_an_abstract_decides_before_its_length(main, aside):
    abstracts = f"{aside}<p>{COLOURING[2] * 2}</p></abstract>{main}<p>{WHEAT[2]}</p></abstract>"
    article = f"<article><front><article-meta>{abstracts}</article-meta></front></article>"
    assert read(article).records[0].abstract == WHEAT[2]


def test_abbreviations_and_translations_are_not_keywords():
    groups = (
        '<kwd-group kwd-group-type="abbreviations"><kwd>WT, wild type</kwd></kwd-group>'
        '<kwd-group xml:lang="es"><kwd>trigo</kwd></kwd-group>'
        "<kwd-group><kwd>wheat</kwd></kwd-group>"
    )
    article = f"<article><front><article-meta>{groups}</article-meta></front></article>"
    assert read(article).records[0].keyphrases == ("wheat",)


def test_a_placeholder_is_no_title_and_a_lone_heading_is_one_label():
    (record,) = read(
        "<PubmedArticle><MedlineCitation><Article><ArticleTitle>[Not Available].</ArticleTitle>"
        "<VernacularTitle>Der Weizen</VernacularTitle></Article><MeshHeadingList><MeshHeading>"
        "<DescriptorName>Wheat, Spring</DescriptorName></MeshHeading></MeshHeadingList>"
        "</MedlineCitation></PubmedArticle>"
    ).records
    assert record.title == "Der Weizen"
    assert record.keyphrases == record.subjects == ("Wheat, Spring",)


def test_mods_puts_titles_and_subjects_together():
    (record,) = read(
        '<mods><identifier type="issn">1</identifier><identifier type="doi">10.1/a</identifier>'
        "<titleInfo><nonSort>The </nonSort><title>wheat</title><subTitle>a history</subTitle>"
        '</titleInfo><subject authority="lcsh"><topic>Wheat</topic><geographic>Peru</geographic>'
        '</subject><subject valueURI="http://example.org/rye"><topic>Rye</topic></subject></mods>'
    ).records
    assert (record.id, record.title) == ("10.1/a", "The wheat: a history")
    assert record.keyphrases == ("Wheat", "Rye")
    assert record.subjects == ("Wheat--Peru", "http://example.org/rye")


@pytest.mark.parametrize(
    "payload",
    [
        "<oai_datacite><payload><resource><titles><title>A</title></titles></resource></payload>"
        "</oai_datacite>",
        "<mets><dmdSec><mdWrap><xmlData><dc><title>A</title></dc></xmlData></mdWrap></dmdSec></mets>",
        "<mets><dmdSec><mdWrap><xmlData><record><datafield tag='245'><subfield code='a'>A"
        "</subfield></datafield></record></xmlData></mdWrap></dmdSec></mets>",
        "<mets><dmdSec><mdWrap><xmlData><object><size>1</size></object></xmlData></mdWrap></dmdSec>"
        "<dmdSec><mdWrap><xmlData><title>A</title></xmlData></mdWrap></dmdSec></mets>",
        "<modsCollection><mods><titleInfo><title>A</title></titleInfo></mods></modsCollection>",
        "<eprint><title><item><name>A</name><lang>en</lang></item></title></eprint>",
        "<dublin_core><dcvalue element='title' qualifier='none'>A</dcvalue></dublin_core>",
        "<thesis><title>A</title></thesis>",
    ],
)
def test_a_record_is_found_inside_its_wrappers(payload):
    xml = harvest(f"<record><metadata>{payload}</metadata></record>")
    assert read(xml).records[0].title == "A"


def test_a_subject_is_whole_or_its_uri():
    subjects = '<subject>Wheat, Spring--Peru</subject><subject valueURI="http://a/1">Rye</subject>'
    assert read(harvest(oai(subjects))).records[0].subjects == ("Wheat, Spring--Peru", "http://a/1")
