"""The format is the one that the user names, else that of the suffix, else that of the content."""

import pytest

from model.formats.common.rows import UnreadableFileError
from model.formats.registry import FORMATS
from tests.model.formats.binary_samples import pdf
from tests.model.formats.reading import BOTH, SAMPLE_NAMES, read, sample

FORMAT_OF = {
    "own.jsonl": "jsonl",
    "csl.json": "csl-json",
    "table.csv": "csv",
    "dspace.csv": "csv",
    "web-of-science.tsv": "tsv",
    "web-of-science.ciw": "wos",
    "marc.xml": "marcxml",
    "mets.xml": "mods",
    "zotero.ris": "ris",
    "jabref.bib": "bibtex",
    "pubmed.nbib": "nbib",
}


@pytest.mark.parametrize("name", SAMPLE_NAMES)
def test_a_format_can_be_named_whatever_the_suffix(name):
    kind = FORMAT_OF.get(name) or name.partition(".")[0]
    assert read(sample(name), "input.pdf", kind).fields == BOTH


@pytest.mark.parametrize("kind", sorted(FORMATS.keys() - {"text", "kp20k", "csv"}))
def test_a_named_format_is_never_given_up_for_another(kind):
    try:
        records = read(sample("table.csv"), "table.csv", kind).records
    except UnreadableFileError:
        records = []
    assert records == []


def test_a_named_schema_of_xml_refuses_the_records_of_another():
    outcome = read(sample("oai-dc.xml"), kind="marcxml")
    assert outcome.records == []
    assert "<dc> is not marcxml" in outcome.faults[4]


def test_a_named_text_format_refuses_a_binary_file():
    with pytest.raises(UnreadableFileError, match="it is pdf, not csv"):
        read(pdf("Wheat"), kind="csv")


def test_under_tsv_a_comma_is_text():
    assert read("title\nWheat, rye\n", kind="tsv").records[0].title == "Wheat, rye"
    outcome = read("id\ttitle\tnote, text, doi, key\n1\tWheat\tx\n", "a.tsv")
    assert outcome.fields == [("1", "Wheat", None)]


@pytest.mark.parametrize(
    ("name", "text", "title"),
    [
        ("a.csv", "title,note <eos>\nA <eos>,b\nC <eos>,d\n", "A <eos>"),
        ("a.CSV.gz", 'title,citation\nA,"\nTY  - JOUR\nER  - "\n', "A"),
        ("a.jsonl", 'id,title\n{"title": "A"}\n{"title": "B"}\n', "A"),
        ("a.ris", "Title,Abstract\nTY  - JOUR\nTI  - A\nER  - \n", "A"),
    ],
)
def test_the_suffix_outranks_a_guess(name, text, title):
    assert read(text, name).records[0].title == title


@pytest.mark.parametrize("name", SAMPLE_NAMES)
def test_a_plainly_wrong_suffix_gives_way(name):
    for suffix in (".csv", ".tsv", ".json", ".xml", ".ris", ".mrc", ".txt"):
        assert read(sample(name), f"input{suffix}").fields == BOTH, suffix


@pytest.mark.parametrize(
    "text",
    [
        "Wheat and drought\r\n\r\nAbstract\r\nRoots, leaves and grain were weighed.\r\n",
        "Title\nWheat\n",
        "Images, text, and video are indexed.\nWe rank them all.\n",
        "We read the\ntitle, abstract, and keywords\nof each, with notes, and scores.\n",
        "We read the\ntitle, abstract, keywords\nof each, with notes, and scores.\n",
        "Title, abstract, keywords\nThese were screened by two readers.\n",
        "Smith, Jones, Miller\nOslo, Bergen, Tromsø\n",
        "We counted these words. " * 30 + "\nTitle\tText\n5\t300\n",
        "Title: Wheat\nAbstract: Roots were weighed.\n",
        "Wheat\n\nRoots were weighed.\n\nCite as:\n@article{wheat,\n  title = {Wheat}\n}\n",
        "RT Inhibitors in wheat\nRoots were weighed.\n",
        "[1] Roots were weighed.",
        "<jats:p>Roots were weighed.</jats:p>",
    ],
)
def test_prose_is_one_record_as_it_stands(text):
    (record,) = read(text, "paper.txt").records
    assert (record.id, record.text) == ("paper.txt:0", text)


@pytest.mark.parametrize(
    ("text", "what"),
    [
        ("Scopus\nEXPORT DATE: 1 May 2024\n\nA. Author\nWheat\nABSTRACT: Roots.\n", "Scopus"),
        (
            "\n1. J Ex. 2020.\n\nWheat.\n\nPMID: 1\n\n\n2. J Ex. 2021.\n\nRye.\n\nPMID: 2\n",
            "PubMed",
        ),
        ("<1>\nTitle\n  Wheat\n\n<2>\nTitle\n  Rye\n", "Ovid"),
        ("Title: Wheat\nAbstract: Roots.\n\n" * 2, "several records"),
        ("Record #1\nTI: Wheat\nAB: Roots.\n\n" * 2, "several records"),
        ("TI- Wheat\nAB- Roots.\n\n" * 2, "several records"),
        ("{\\rtf1 Wheat}", "RTF"),
        ("=LDR  00000nam\n=245  00$aWheat\n", "mnemonic"),
    ],
)
def test_a_list_of_records_is_never_merged_into_one_text(text, what):
    with pytest.raises(UnreadableFileError, match=f"{what}.*--format text"):
        read(text, "export.txt")
    assert read(text, "export.txt", "text").records[0].text == text
