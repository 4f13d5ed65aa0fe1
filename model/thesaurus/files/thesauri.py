"""The concepts of a thesaurus file, in whichever format it is."""

import re
from pathlib import Path

from model.formats.common.rows import Notify
from model.text.language import is_foreign
from model.thesaurus.concepts import MOST_CONCEPTS, Concept, ThesaurusError
from model.thesaurus.files.tables import list_concepts, table_concepts
from model.thesaurus.files.text import read_text, suffix_of, table_rows

_RDF_SUFFIXES = (".ttl", ".turtle", ".nt", ".n3", ".rdf", ".xml", ".owl")
_XML = re.compile(r"\s*<(?:\?xml|!DOCTYPE|!--|[\w:]+\s+xml)", re.IGNORECASE)
_TURTLE = re.compile(
    r"^\s{0,9}(?:@prefix|@base|(?i:prefix)\s+\S*:\s*<|(?i:base)\s+<|(?:<\S*>|_:\S+)\s+<\S*>\s+\S)",
    re.MULTILINE,
)
_OTHER_FORMATS = {
    re.compile(r"\s*(?:<!DOCTYPE html|<html)", re.IGNORECASE): "a web page",
    re.compile(r"""\s*(?:\{|\[\s*[{"])"""): "JSON",
}
# Any text could pass for a list of labels, but these lines show that it is something else.
_NOT_LISTS = {
    re.compile(r"^\[Term\]", re.MULTILINE): "OBO",
    re.compile(r"^TY  - ", re.MULTILINE): "RIS",
    re.compile(
        r"^\s{0,16}(?:BT|UF|USE):?[ \t]+[A-Z][a-z]", re.MULTILINE
    ): "text with BT or UF lines",
}
_HEAD_CHARACTERS = 1 << 14
_SAMPLE_LABELS = 200


def read_concepts(path: Path, notify: Notify, encoding: str | None = None) -> list[Concept]:
    """Reads SKOS, Annif's TSV or CSV, or a list of labels, compressed or not."""
    if not path.exists():
        raise ThesaurusError(f"{path}: there is no such thesaurus file or folder")
    concepts = _read(path, read_text(path, notify, encoding), notify)
    if not concepts:
        raise ThesaurusError(f"{path}: holds no concepts")
    if len(concepts) > MOST_CONCEPTS:
        raise ThesaurusError(f"{path}: has {len(concepts):,} concepts, over {MOST_CONCEPTS:,}")
    sample = [concept.label for concept in concepts[:: 1 + len(concepts) // _SAMPLE_LABELS]]
    if is_foreign(", ".join(sample)):
        notify(f"{path}: its labels, such as {sample[0]!r}, do not seem English, as they must be")
    return concepts


def _read(path: Path, text: str, notify: Notify) -> list[Concept]:
    suffix, head = suffix_of(path), text[:_HEAD_CHARACTERS]
    for signature, kind in _OTHER_FORMATS.items():
        if signature.match(head):
            raise _wrong_format(path, kind)
    # Publishers use `.rdf` and `.owl` for every syntax of RDF, so there the content decides.
    if _XML.match(head) or _TURTLE.search(head) or suffix in _RDF_SUFFIXES:
        return _read_skos(path, text, notify)
    concepts = table_concepts(path, text, notify)
    if concepts is not None:
        return concepts
    for signature, kind in _NOT_LISTS.items():
        if signature.search(head):
            raise _wrong_format(path, kind)
    return list_concepts(path, table_rows(path, text, "," if suffix == ".csv" else "\t"))


def _wrong_format(path: Path, kind: str) -> ThesaurusError:
    known = "Turtle, RDF/XML, N-Triples, Annif's TSV or CSV, or a list of labels"
    return ThesaurusError(f"{path}: it is {kind}, but a thesaurus must be {known}")


def _read_skos(path: Path, text: str, notify: Notify) -> list[Concept]:
    # Imported here, so that only those who read SKOS wait for Oxigraph.
    from model.thesaurus.files.rdf import turtle_triples, xml_triples
    from model.thesaurus.files.skos import skos_concepts

    read_triples = xml_triples if _XML.match(text) else turtle_triples
    return skos_concepts(path, read_triples(path, text), notify)
