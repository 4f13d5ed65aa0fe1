"""The fields of a MODS record that are put together from several elements."""

from xml.etree.ElementTree import Element

from model.formats.common.choosing import with_subtitle
from model.formats.xml.tree import running_text, texts_at

_TITLE_TYPES = (None, "translated", "alternative", "uniform", "abbreviated")  # Best first.
_ID_TYPES = ("doi", "hdl", "handle", "uri", "urn", "purl", "local", None)
_SHARED_ID_TYPES = ("issn", "eissn", "issn-l")  # These name the journal, not the work.
_SUBJECT_PARTS = ("topic", "geographic", "temporal", "genre", "occupation")


def identifiers(record: Element) -> list[str]:
    valid = [
        identifier
        for identifier in record.iterfind("identifier")
        if identifier.get("invalid") != "yes" and _type(identifier) not in _SHARED_ID_TYPES
    ]
    return [running_text(identifier) for identifier in _by_type(valid, _ID_TYPES)]


def titles(record: Element) -> list[str]:
    return [_whole_title(info) for info in _by_type(record.findall("titleInfo"), _TITLE_TYPES)]


def abstracts(record: Element) -> list[str]:
    """The abstracts that are neither reviews nor advice on content."""
    found = record.iterfind("abstract")
    return [running_text(a) for a in found if not _is_labelled(a, "review", "advice", "warning")]


def keywords(record: Element) -> list[str]:
    """Authors' keywords, for which MODS has no element but a note or a labelled subject."""
    notes = [
        running_text(note) for note in record.iterfind("note") if _is_labelled(note, "keyword")
    ]
    labelled = [
        subject for subject in record.iterfind("subject") if _is_labelled(subject, "keyword")
    ]
    return notes + [topic for subject in labelled for topic in texts_at(subject, "topic")]


def subjects(record: Element) -> list[str]:
    """Gives each subject's URI, or else its heading with the subdivisions joined by `--`."""
    found = []
    for subject in record.iterfind("subject"):
        parts = [part for part in subject if part.tag in _SUBJECT_PARTS]
        if uri := subject.get("valueURI"):
            found.append(uri)
        elif len(parts) > 1 and subject.get("authority"):
            found.append("--".join(map(running_text, parts)))
        else:  # Without an authority, several topics are a list rather than one heading.
            found += [part.get("valueURI") or running_text(part) for part in parts]
    return found


def _whole_title(info: Element) -> str:
    article = "".join(texts_at(info, "nonSort"))
    gap = "" if article.endswith(("'", "’", "-")) else " "
    title = f"{article}{gap}{' '.join(texts_at(info, 'title'))}".strip()
    for name in ("subTitle", "partNumber", "partName"):
        for part in texts_at(info, name):
            title = with_subtitle(title, part) if title else part
    return title


def _type(element: Element) -> str | None:
    return element.get("type", "").lower() or None


def _by_type(elements: list[Element], types: tuple[str | None, ...]) -> list[Element]:
    """Sorts elements by the order of `types`, with those of any other type last."""
    ranks = {name: rank for rank, name in enumerate(types)}
    return sorted(elements, key=lambda element: ranks.get(_type(element), len(types)))


def _is_labelled(element: Element, *words: str) -> bool:
    label = " ".join(element.get(name, "") for name in ("type", "displayLabel", "authority"))
    return any(word in label.lower() for word in words)
