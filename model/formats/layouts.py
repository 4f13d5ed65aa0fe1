"""Where each kind of record keeps its fields. A new kind is a new row here."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from model.formats.formats import Format

Paths = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Layout:
    """For each field, the places to look in, best first.

    A place is a dotted path in JSON, an ElementPath in XML and a column in a table.
    """

    id: Paths = ()
    title: Paths = ()
    subtitle: Paths = ()  # Goes with the first of the places for titles.
    abstract: Paths = ()
    description: Paths = ()  # Places that hold abstracts and mere notes alike.
    text: Paths = ()
    keyphrases: Paths = ()

    def overridden(self, paths: dict[str, str]) -> "Layout":
        """With the places that the user named in place of the usual ones."""
        changes: dict[str, Paths] = {field: (path,) for field, path in paths.items()}
        for field, companion in (("title", "subtitle"), ("abstract", "description")):
            if field in paths:
                changes[companion] = ()
        return replace(self, **changes)


OWN = Layout(
    id=("id",),
    title=("title",),
    abstract=("abstract",),
    text=("text",),
    keyphrases=("keyphrases", "keywords", "keyword"),
)

JSON_LAYOUTS = {
    Format.CROSSREF: Layout(
        id=("DOI",),
        title=("title", "original-title"),
        subtitle=("subtitle",),
        abstract=("abstract",),
        keyphrases=OWN.keyphrases,  # Its `subject` describes the journal, not the work.
    ),
    Format.OPENALEX: Layout(
        id=("id", "doi"),
        title=("title", "display_name"),
        abstract=("abstract_inverted_index", "abstract"),
        text=("text",),
        keyphrases=("keyphrases",),  # Its `keywords` were assigned by a model.
    ),
    Format.INVENIORDM: Layout(
        id=("id", "doi"),
        title=("metadata.title", "metadata.additional_titles.title"),
        description=("metadata.description", "metadata.additional_descriptions.description"),
        keyphrases=("metadata.keywords", "metadata.subjects.subject", "metadata.subjects.term"),
    ),
}

# Also fits arXiv's own metadata, and the cores of DataCite and MODS.
DUBLIN_CORE = Layout(
    id=("identifier", "id"),
    title=("title", "alternative", "titles/title", "titleInfo/title"),
    abstract=("abstract",),
    description=("description", "descriptions/description"),
    keyphrases=("subject/topic", "subject", "subjects/subject"),
)

XML_LAYOUTS = {  # By the name of the record's element.
    "dc": DUBLIN_CORE,
    "marc": Layout(
        id=("001",),
        title=("245/a", "242/a", "246/a"),
        subtitle=("245/b",),
        abstract=("520/a",),
        keyphrases=("653/a", "650/a"),
    ),
    "PubmedArticle": Layout(
        id=("MedlineCitation/PMID",),
        title=("*/Article/ArticleTitle", "*/Article/VernacularTitle"),
        abstract=("*/Article/Abstract", "*/OtherAbstract"),
        keyphrases=("*/KeywordList/Keyword", "*/MeshHeadingList/*/DescriptorName"),
    ),
    "PubmedBookArticle": Layout(
        id=("BookDocument/PMID",),
        title=("BookDocument/ArticleTitle", "BookDocument/Book/BookTitle"),
        abstract=("BookDocument/Abstract",),
        keyphrases=("BookDocument/KeywordList/Keyword",),
    ),
    "article": Layout(
        id=tuple(
            f"front/*/article-id[@pub-id-type='{kind}']" for kind in ("doi", "pmid", "pmcid", "pmc")
        ),
        title=("front/*/title-group/article-title", "front/*/title-group//trans-title"),
        subtitle=("front/*/title-group/subtitle",),
        abstract=("front/*/abstract", "front/*/trans-abstract", "front/*/typed-abstract"),
        text=("body",),
        keyphrases=("front/*/kwd-group/kwd",),
    ),
    "TEI": Layout(
        id=tuple(f"teiHeader//sourceDesc//idno[@type='{kind}']" for kind in ("DOI", "PMID")),
        title=("teiHeader//titleStmt/title", "teiHeader//analytic/title"),
        abstract=("teiHeader//abstract",),
        text=("text/body",),
        keyphrases=("teiHeader//keywords/term", "teiHeader//keywords"),
    ),
}

# As DSpace, EPrints, PubMed, Scopus, Web of Science, Zotero and people name their columns.
_COLUMN_NAMES = {
    "id": "id recordid identifier uuid handle eprintid itemid paperid articleid documentid eid "
    "publicationid utuniquewosid ut doi pmid key identifieruri",
    "title": "title articletitle documenttitle papertitle itemtitle maintitle titles ti "
    "titlealternative titre titel título titulo titolo",
    "subtitle": "subtitle",
    "abstract": "abstract descriptionabstract abstractnote abstracttext articleabstract "
    "paperabstract abstracts ab summary résumé zusammenfassung resumen resumo",
    "description": "description",
    "text": "text fulltext body bodytext content",
    "keyphrases": "keyphrases keywords keyword authorkeywords de subject subjects manualtags tags",
}
_COLUMNS = {field: names.split() for field, names in _COLUMN_NAMES.items()}
_DECORATION = re.compile(r"^\W*dc(?:terms)?[\W_]|\[[\w *-]*\]\s*$|[\W_]")


def plain_name(name: str) -> str:
    """`dc.title[en_US]`, `Title ` and `TITLE` are all `title`."""
    return _DECORATION.sub("", name.casefold())


def usual_columns(names: Sequence[str]) -> dict[str, list[int]]:
    """For each field, the positions of the names that usually mean it, best first."""
    plain = [plain_name(name) for name in names]
    return {
        field: [at for name in usual if name in plain for at, n in enumerate(plain) if n == name]
        for field, usual in _COLUMNS.items()
    }
