"""Which of a JATS article's abstracts and keyword groups are the real ones."""

import re
from enum import IntEnum
from xml.etree.ElementTree import Element

from model.formats.xml.tree import running_text, texts_at

_MAIN_TYPES = ("abstract", "structured", "unstructured", "normal", "main", "standard", "author")
_ASIDE = re.compile(
    r"graphic|visual|video|teaser|highlight|key.?(?:point|message)|pr[eé]cis|^toc|short|synopsis"
    r"|plain.language|^lay|editor|(?:author|web|executive).summary|significance"
)
_NO_KEYWORDS = re.compile(r"abbrev|jel|msc|pacs|classif|code")


class AbstractRank(IntEnum):
    UNTYPED = 0
    MAIN = 1
    TRANSLATED = 2
    OTHER = 3
    ASIDE = 4  # A teaser, highlights, a picture's caption or a summary for lay readers.


def abstracts(rank: AbstractRank, article: Element) -> list[str]:
    found = article.findall("front/*/abstract") + article.findall("front/*/trans-abstract")
    return [running_text(abstract) for abstract in found if _rank(abstract) is rank]


def english_keywords(article: Element) -> list[str]:
    """The keywords of the groups that are not abbreviations, codes or in another language."""
    return [
        keyword
        for group in article.iterfind("front/*/kwd-group")
        if group.get("xml:lang", "en").lower().startswith("en")
        and not _NO_KEYWORDS.search(_description(group, "kwd-group-type"))
        for keyword in texts_at(group, "kwd")
    ]


def _rank(abstract: Element) -> AbstractRank:
    if _ASIDE.search(_description(abstract, "abstract-type")):
        return AbstractRank.ASIDE
    if abstract.tag == "trans-abstract":
        return AbstractRank.TRANSLATED
    if not (kind := abstract.get("abstract-type")):
        return AbstractRank.UNTYPED
    return AbstractRank.MAIN if kind.lower() in _MAIN_TYPES else AbstractRank.OTHER


def _description(element: Element, type_attribute: str) -> str:
    """What an element says of its kind, in its type or else its heading."""
    return (element.get(type_attribute) or element.findtext("title") or "").lower()
