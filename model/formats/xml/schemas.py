"""How the XML records of each schema are recognised, and where they keep their fields."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from xml.etree.ElementTree import Element

from model.formats.common.layouts import Layout
from model.formats.xml import jats, mods
from model.formats.xml.tree import running_text, texts_at

XmlPlace = str | Callable[[Element], list[str]]


@dataclass(frozen=True, slots=True)
class XmlSchema:
    elements: tuple[str, ...]  # The names of a record's element.
    layout: Layout[XmlPlace]
    telltales: frozenset[str] = frozenset()  # Children that show the schema under any name.


def _uris_or_texts(path: str, record: Element) -> list[str]:
    """For each element at a path, a URI from its attributes, or else its text."""
    return [_uri(element) or running_text(element) for element in record.iterfind(path)]


def _uri(element: Element) -> str | None:
    values = (element.get(name, "") for name in ("valueURI", "rdf:resource", "authority"))
    return next((value for value in values if "://" in value), None)


def _without(attribute: str, path: str, record: Element) -> list[str]:
    """The texts of the elements at a path that lack an attribute."""
    return [running_text(found) for found in record.iterfind(path) if not found.get(attribute)]


def _eprints_field(name: str, record: Element) -> list[str]:
    """Reads a field that is plain text in one archive, and a list by language in another."""
    for path in (f"{name}/item/name", f"{name}/item/text", f"{name}/item"):
        if texts := texts_at(record, path):
            return texts
    return texts_at(record, name)


def _eprints_keywords(record: Element) -> list[str]:
    """Depositors type keywords into one box, some of them one a line."""
    texts = _eprints_field("keywords", record)
    if len(texts) == 1 and not set(texts[0]) & set(",;"):
        return texts[0].splitlines()
    return texts


def _dspace_fields(name: str, record: Element) -> list[Element]:
    """The fields with a name such as `description.abstract`, or with any qualifier for `.*`."""
    element, _, qualifier = name.partition(".")
    found = [field for field in record if field.get("element") == element]
    if qualifier == "*":
        return [field for field in found if field.get("qualifier") not in _CLASS_NUMBERS]
    return [field for field in found if (field.get("qualifier") or "none") == (qualifier or "none")]


def _dspace(*names: str) -> tuple[XmlPlace, ...]:
    def texts(name: str, record: Element) -> list[str]:
        return [running_text(field) for field in _dspace_fields(name, record)]

    return tuple(partial(texts, name) for name in names)


def _dspace_subjects(record: Element) -> list[str]:
    return [_uri(field) or running_text(field) for field in _dspace_fields("subject.*", record)]


_CLASS_NUMBERS = ("classification", "ddc", "lcc", "udc", "jel")

XML_SCHEMAS = {  # By the name for --format.
    "oai-dc": XmlSchema(  # Also fits arXiv's own metadata, ETD-MS and EndNote's XML.
        ("dc", "qualifieddc"),
        Layout(
            id=("identifier", "id", "doi", "electronic-resource-num", "rec-number"),
            title=("title", "alternative", "titles/title"),
            abstract=("abstract",),
            description=("description", "descriptions/description"),
            keyphrases=("subject", "subjects/subject", "keywords/keyword"),
            subjects=(partial(_uris_or_texts, "subject"), "subjects/subject", "keywords/keyword"),
        ),
    ),
    "marcxml": XmlSchema((), Layout()),  # Its fields are those of `common/marc_fields.py`.
    "pubmed": XmlSchema(
        ("PubmedArticle", "PubmedBookArticle"),
        Layout(
            id=("MedlineCitation/PMID", "BookDocument/PMID"),
            title=(
                *("*/Article/ArticleTitle", "*/Article/VernacularTitle"),
                *("BookDocument/ArticleTitle", "BookDocument/Book/BookTitle"),
            ),
            abstract=("*/Article/Abstract", "*/OtherAbstract", "BookDocument/Abstract"),
            keyphrases=("*/KeywordList/Keyword",),
            headings=("*/MeshHeadingList/*/DescriptorName",),
            subjects=("*/MeshHeadingList/*/DescriptorName",),
        ),
    ),
    "jats": XmlSchema(
        ("article",),
        Layout(
            id=tuple(
                f"front/*/article-id[@pub-id-type='{kind}']"
                for kind in ("doi", "pmid", "pmcid", "pmc")
            ),
            title=("front/*/title-group/article-title", "front/*/title-group//trans-title"),
            subtitle=("front/*/title-group/subtitle",),
            abstract=tuple(partial(jats.abstracts, rank) for rank in jats.AbstractRank),
            text=("body",),
            keyphrases=(jats.english_keywords, "front/*/kwd-group/kwd"),
        ),
        telltales=frozenset({"front"}),
    ),
    "tei": XmlSchema(
        ("TEI",),
        Layout(
            id=tuple(f"teiHeader//sourceDesc//idno[@type='{kind}']" for kind in ("DOI", "PMID")),
            title=("teiHeader//titleStmt/title", "teiHeader//analytic/title"),
            abstract=("teiHeader//abstract",),
            text=("text/body",),
            keyphrases=("teiHeader//keywords/term", "teiHeader//keywords"),
        ),
    ),
    "mods": XmlSchema(
        ("mods",),
        Layout(
            id=("recordInfo/recordIdentifier", mods.identifiers, "location/url"),
            title=(mods.titles,),
            abstract=(mods.abstracts, "note[@type='abstract']", "note[@type='summary']"),
            notes=("abstract", "tableOfContents"),
            keyphrases=(mods.keywords,),
            headings=("subject/topic",),
            subjects=(mods.subjects,),
        ),
        telltales=frozenset({"titleInfo", "originInfo", "recordInfo", "typeOfResource"}),
    ),
    "datacite": XmlSchema(  # Also fits OpenAIRE's, whose descriptions are Dublin Core's.
        ("resource",),
        Layout(
            id=("identifier",),
            title=(partial(_without, "titleType", "titles/title"), "titles/title"),
            subtitle=("titles/title[@titleType='Subtitle']",),
            abstract=("descriptions/description[@descriptionType='Abstract']",),
            description=(
                "descriptions/description[@descriptionType='Other']",
                partial(_without, "descriptionType", "descriptions/description"),
                "description",
            ),
            notes=("descriptions/description",),
            keyphrases=("subjects/subject", "subject"),
            subjects=(partial(_uris_or_texts, "subjects/subject"), "subject"),
        ),
    ),
    "eprints": XmlSchema(
        ("eprint",),
        Layout(
            id=("eprintid",),
            title=(partial(_eprints_field, "title"),),
            abstract=(partial(_eprints_field, "abstract"),),
            keyphrases=(_eprints_keywords,),
            subjects=("subjects/item",),
        ),
    ),
    "dim": XmlSchema(  # Also fits the `dublin_core.xml` of DSpace's simple archive format.
        ("dim", "dublin_core"),
        Layout(
            id=_dspace("identifier.uri", "identifier.doi", "identifier"),
            title=_dspace("title", "title.*", "alternative"),
            subtitle=_dspace("title.subtitle"),
            abstract=_dspace("description.abstract", "abstract"),
            description=_dspace("description"),
            notes=_dspace("description.tableofcontents"),
            keyphrases=_dspace("subject", "subject.keyword", "subject.keywords"),
            headings=_dspace("subject.*"),
            subjects=(_dspace_subjects,),
        ),
    ),
    "doaj": XmlSchema(
        (),
        Layout(
            id=("doi", "publisherRecordId", "fullTextUrl"),
            title=("title",),
            abstract=("abstract",),
            keyphrases=("keywords/keyword",),
        ),
        telltales=frozenset({"journalTitle", "fullTextUrl"}),
    ),
}
