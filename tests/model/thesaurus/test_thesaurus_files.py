"""Thesauri as they are published."""

import gzip
import socket

import pytest

from model.thesaurus.concepts import Concept, ThesaurusError
from model.thesaurus.files import text, thesauri
from model.thesaurus.files.thesauri import read_concepts

SKOS = "http://www.w3.org/2004/02/skos/core#"
PREFIXES = f"""@prefix skos: <{SKOS}> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix dct: <http://purl.org/dc/terms/> .
"""
RDF = f'<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:skos="{SKOS}">'
CAFES = Concept("http://x.org/1", "Cafés, urban", "A1")
ONE_CONCEPT = {
    "a.ttl": PREFIXES
    + '@base <http://x.org/> . <1> skos:prefLabel "Kahvilat"@fi, "Cafés, urban"@en ; '
    + 'skos:notation "A1" .',
    "a.nt": f'<http://x.org/1> <{SKOS}prefLabel> "Caf\\u00e9s, urban"@EN-GB .\n'
    f'<http://x.org/1> <{SKOS}notation> "A1"^^<http://x.org/code> .\n',
    "a.rdf": f"""<?xml version="1.0" encoding="ISO-8859-1"?>
        <!DOCTYPE rdf:RDF [<!ENTITY x 'http://x.org/'>]>{RDF}<skos:Concept rdf:about="&x;1">
        <skos:prefLabel>Cafés, urban</skos:prefLabel><skos:notation>A1</skos:notation>
        </skos:Concept></rdf:RDF>""",
    "a.tsv": "<http://x.org/1>\tCafés, urban\tA1\n<http://x.org/gone>\t\n",
    "languages.csv": "uri,label,lang,notation\nhttp://x.org/1,Kahvilat,fi,A1\n"
    'http://x.org/1,"Cafés, urban",en,A1\n',
    "class.ttl": PREFIXES
    + '<http://x.org/1> a skos:Concept, owl:Class ; skos:prefLabel """Cafés,\n   urban""" ; '
    + 'skos:notation "A1" ; skos:exactMatch <http://y.org/a b> . '
    + '<http://x.org/Term> a owl:Class ; skos:prefLabel "Term" .',
    "bare.tsv": '\nhttp://x.org/1\t"Cafés, urban"\tA1\t\n\t\t\n',
    "a.csv": 'uri,notation,label_fi,label_en\nhttp://x.org/1,A1,Kahvilat,"Cafés, urban"\n',
    "excel.csv": "Our subjects;;\nURI;Label_EN;Notation\nhttp://x.org/1; Cafés, urban ;A1\n;;\n",
}


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_concepts(path, read.notices.append)

    read.notices = []
    return read


@pytest.mark.parametrize("name", ONE_CONCEPT)
def test_every_format_gives_the_same_concept_however_it_is_saved(read, name):
    content = ONE_CONCEPT[name]
    assert read(name, content) == [CAFES]
    assert read("download", content) == [CAFES]
    assert read(f"{name}.gz", gzip.compress(content.encode())) == [CAFES]
    for encoding in ("utf-8-sig", "utf-16", "cp1252"):
        assert read(name, content.replace("\n", "\r\n").encode(encoding)) == [CAFES]


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_a_list_of_labels_gets_stable_uris(read, name):
    assert read(name, 'Minimum wage\n\n"Child, Preschool"\nMinimum wage\n') == [
        Concept("urn:hyans:subject:Minimum%20wage", "Minimum wage"),
        Concept("urn:hyans:subject:Child%2C%20Preschool", "Child, Preschool"),
    ]


def test_labels_that_look_like_uris_or_rows_are_still_a_list(read):
    labels = ["Education: history", "CRISPR:Cas9, uses", "Uri, Switzerland", "Base pairs"]
    assert [concept.label for concept in read("a.txt", "\n".join(labels))] == labels


def test_only_live_concepts_with_english_labels_are_kept(read):
    turtle = """
    <#scheme> a skos:ConceptScheme ; skos:prefLabel "All subjects"@en .
    <#set> a skos:Collection ; skos:prefLabel "Drinks"@en .
    <#group> a skos:Concept, <http://zbw.eu/namespaces/zbw-extensions/Thsys> ;
        skos:prefLabel "B.01 Food"@en .
    <#facet> skos:prefLabel "<milk by source animal>"@en .
    <#old> skos:prefLabel "Lac"@en ; owl:deprecated true ; dct:isReplacedBy <#milk> .
    <#finnish> skos:prefLabel "Piimä"@fi .
    <#food> skos:prefLabel "Food"@en ; skos:narrower <#milk> ; owl:deprecated false .
    <#milk> xl:prefLabel [ xl:literalForm "Milk"@en ], [ xl:literalForm "Maito"@fi ] ;
        xl:altLabel <#label> ; skos:hiddenLabel "Mlik"@en ; skos:related <#food> .
    <#label> xl:literalForm "Dairy milk"@en-US .
    """
    assert read("a.ttl", PREFIXES + turtle) == [
        Concept("#food", "Food"),
        Concept("#milk", "Milk", None, ["Dairy milk", "Mlik"], ["#food"], ["#food"], ["#old"]),
    ]
    assert "for want of an English label: 1 of 4" in read.notices[0]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.ttl", PREFIXES + '<a> skos:prefLabel "A" .\n<b> skos:prefLabel B .', r"a.ttl:6: "),
        ("a.rdf", f'{RDF}\n<skos:Concept rdf:about="a"/>\n', r"a.rdf:3: not well-formed"),
        ("a.rdf", f"{RDF}\n\n<skos:Concept>text</skos:Concept>\n\n</rdf:RDF>", r"a.rdf:3: not va"),
        ("a.tsv", "<http://x.org/1>\tA\nsome words\tB\n", "a.tsv:2: a URI is expected"),
        ("a.csv", "uri,label_en\nhttp://x.org/1,Child, Preschool\n", "a.csv:2: too many cells"),
        ("a.csv", 'uri,label_en\nhttp://x.org/1,"A\nhttp://x.org/2,B\n', "a.csv:2: a quotation"),
        ("a.tsv", "id\tname\nhttp://x.org/1\tA\n", "a.tsv:1: a URI is expected, not 'id'"),
        ("a.csv", "id,name\n1,A\n", "a.csv:1: a thesaurus that is not SKOS must have"),
        ("a.ttl", PREFIXES + '<a> skos:prefLabel "Öl"@de, "öljy"@fi .', "English label.* de, fi"),
        ("a.csv", "uri,label_fi\nhttp://x.org/1,öljy\n", "no English labels"),
        ("a.ttl", PREFIXES, "holds no concept with a skos:prefLabel"),
        ("a.txt", "\n", "holds no concepts"),
        ("a.rdf", "<!DOCTYPE html><title>Not found</title>", "it is a web page"),
        ("a.jsonld", '{"@graph": []}', "it is JSON"),
        ("a.ttl.gz", gzip.compress(PREFIXES.encode())[:-9], "cut short"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(read, name, content, message):
    with pytest.raises(ThesaurusError, match=message):
        read(name, content)


@pytest.mark.parametrize("wrapping", ["{}", "<!-- {} -->"])
def test_an_entity_bomb_is_refused(read, wrapping):
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(5))
    entities = wrapping.format(f'<!ENTITY e0 "boom">{levels}')
    with pytest.raises(ThesaurusError, match=r"a\.rdf:1: an XML entity must be"):
        read("a.rdf", f"<!DOCTYPE r [{entities}]>{RDF}</rdf:RDF>")


def test_many_uses_of_a_long_entity_are_refused(read):
    with pytest.raises(ThesaurusError, match="over 10 times as long"):
        read("a.rdf", f'<!DOCTYPE r [<!ENTITY e "{"x" * 900}">]>{RDF}{"&e;" * 500}</rdf:RDF>')


def test_nothing_is_fetched(read):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        address = f"http://127.0.0.1:{server.getsockname()[1]}/"
        body = f'{RDF}<skos:Concept rdf:about="{address}" skos:prefLabel="A"/></rdf:RDF>'
        assert read("a.rdf", f'<!DOCTYPE r SYSTEM "{address}">{body}') == [Concept(address, "A")]
        assert read("a.ttl", PREFIXES + f'<a> owl:imports <{address}> ; skos:prefLabel "A" .')
        with pytest.raises(ThesaurusError, match="an XML entity must be plain text"):
            read("a.rdf", f'<!DOCTYPE r [<!ENTITY e SYSTEM "{address}">]>{body}')
        with pytest.raises(BlockingIOError):
            server.accept()


def test_the_limits_of_size_are_named(read, monkeypatch):
    monkeypatch.setattr(thesauri, "MOST_CONCEPTS", 2)
    with pytest.raises(ThesaurusError, match="has 3 concepts, over 2"):
        read("a.txt", "A\nB\nC\n")
    monkeypatch.setattr(text, "MOST_CHARACTERS", 1000)
    with pytest.raises(ThesaurusError, match="over 1,000 characters"):
        read("a.txt.gz", gzip.compress(b"word\n" * 1000))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id;term\n1;Minimum wage\n2;Youth\n", "several columns"),
        ("id,term\n1,Minimum wage\n2,Youth\n", "several columns"),
        ("format-version: 1.2\n\n[Term]\nid: X:1\nname: wage\n", "it is OBO"),
        ("TY  - JOUR\nTI  - Wages\nER  - \n", "it is RIS"),
        ("Minimum wage\n  BT Employment\n", "BT or UF"),
    ],
)
def test_other_text_does_not_pass_for_a_list_of_labels(read, content, cause):
    with pytest.raises(ThesaurusError, match=cause):
        read("terms.txt", content)


def test_labels_with_no_language_that_seem_foreign_get_a_notice(read):
    read("terms.txt", "Mindestlohn\nJugendarbeitslosigkeit\nBerufliche Bildung\nLandwirtschaft\n")
    assert "do not seem English" in read.notices[0]
