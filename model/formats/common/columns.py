"""What the usual names of columns and JSON keys mean."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from model.formats.common.layouts import Layout

# As DSpace, EPrints, PubMed, Scopus, Web of Science, Zotero and people name their columns.
_USUAL_NAMES = {
    "id": "id recordid identifier uuid handle eprintid itemid paperid articleid documentid eid "
    "publicationid utuniquewosid ut doi pmid key identifieruri",
    "title": "title articletitle documenttitle papertitle itemtitle maintitle titles ti "
    "titlealternative titre titel título titulo titolo",
    "subtitle": "subtitle",
    "abstract": "abstract descriptionabstract abstractnote abstracttext articleabstract "
    "paperabstract abstracts ab summary résumé zusammenfassung resumen resumo",
    "description": "description",
    "text": "text fulltext body bodytext content",
    "keyphrases": "keyphrases keywords keyword authorkeywords de subject subjects manualtags tags "
    "subjectkeyword subjectkeywords",
    "subjects": "subjecturis subjects subject subjectlcsh subjectmesh subjectagrovoc subjectstw "
    "subjectyso subjectfast subjectother subjectheadings meshterms mesh descriptors",
}
_COLUMNS = {field: names.split() for field, names in _USUAL_NAMES.items()}
OUR_PREFIX = "hyans_"  # Of the columns that writing back adds.
_DECORATION = re.compile(r"^\W*dc(?:terms)?[\W_]|\[[\w *-]*\]\s*$|[\W_]")


@dataclass(frozen=True, slots=True)
class Header:
    """The row of a table that names its columns."""

    index: int  # Of its first line, from 0.
    separator: str  # Empty in a workbook.
    names: list[str]
    layout: Layout[int]  # Its places are the positions of columns.
    line_count: int = 1  # A name in quotes may hold line breaks.


def plain_name(name: str) -> str:
    """Strips a name of its decoration: `dc.title[en_US]`, `Title ` and `TITLE` are all `title`."""
    return _DECORATION.sub("", name.casefold())


def usual_columns(names: Sequence[str]) -> dict[str, list[int]]:
    """For each field, the positions of the names that usually mean it, best first."""
    positions: dict[str, list[int]] = {}
    for position, name in enumerate(names):
        positions.setdefault(plain_name(name), []).append(position)
    return {
        field: [position for name in usual for position in positions.get(name, ())]
        for field, usual in _COLUMNS.items()
    }
