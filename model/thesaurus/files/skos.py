"""The concepts that SKOS triples describe."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from pyoxigraph import BlankNode, Literal, NamedNode, Quad

from model.formats.common.rows import Notify
from model.thesaurus.concepts import Concept, ThesaurusError, uri_for_label
from model.thesaurus.files.rdf import NO_BASE

_SKOS = "http://www.w3.org/2004/02/skos/core#"
_XL = "http://www.w3.org/2008/05/skos-xl#"
_LABELS = ("prefLabel", "altLabel", "hiddenLabel")
_PROPERTIES = {
    **{_SKOS + name: name for name in (*_LABELS, "notation", "broader", "narrower", "related")},
    **{_XL + name: name for name in (*_LABELS, "literalForm")},
    "http://www.w3.org/1999/02/22-rdf-syntax-ns#type": "type",
    "http://www.w3.org/2002/07/owl#deprecated": "deprecated",
    "http://purl.org/dc/terms/isReplacedBy": "isReplacedBy",
}
# Classes, in any namespace, of labelled nodes that are not for indexing. They come from SKOS,
# ISO 25964, MADS, and the extensions of STW, YSO, EuroVoc and the Getty vocabularies.
_NOT_SUBJECTS = frozenset(
    """ConceptScheme Collection OrderedCollection ConceptGroup ThesaurusArray MADSScheme
    MADSCollection Thsys Hierarchy GroupConcept Domain MicroThesaurus GuideTerm Facet
    DeprecatedConcept DeprecatedAuthority ObsoleteSubject""".split()  # noqa: SIM905
)
# Those of a schema's own terms, unless the node is a skos:Concept as well.
_SCHEMA_TERMS = frozenset(
    {"Ontology", "Class", "ObjectProperty", "DatatypeProperty", "AnnotationProperty", "Property"}
)
_NODE_LABEL = re.compile(r"<[^<>]+>")  # ISO 25964 writes a group as "<milk by source animal>".
_UNTAGGED = ""

Text = tuple[str, str]  # A language tag and a literal.


class _Graph:
    """The triples that matter here, by property and then by subject."""

    def __init__(self, triples: Iterable[Quad]) -> None:
        self._links: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        self._texts: dict[str, dict[str, list[Text]]] = defaultdict(lambda: defaultdict(list))
        self.languages: set[str] = set()
        for triple in triples:
            name = _PROPERTIES.get(triple.predicate.value)
            if name is None:
                continue
            node, value = _name_of(triple.subject), triple.object
            if isinstance(value, Literal):
                self._add_text(name, node, value)
            else:
                self._links[name][node].append(_name_of(value))

    def _add_text(self, name: str, node: str, literal: Literal) -> None:
        language = (literal.language or _UNTAGGED).lower().replace("_", "-")
        self.languages.add(language)
        texts = self._texts[name][node]  # The node is noted whatever its languages.
        is_wanted = language.partition("-")[0] in ("en", "eng", _UNTAGGED)
        if is_wanted and (text := " ".join(literal.value.split())):
            texts.append((language, text))

    def labelled(self) -> list[str]:
        """Lists the nodes that have a preferred label in any language."""
        return sorted({*self._texts["prefLabel"], *self._links["prefLabel"]})

    def links(self, node: str, name: str) -> list[str]:
        return self._links[name].get(node, [])

    def sources(self, name: str) -> dict[str, list[str]]:
        """Turns a property round: from each node to those that point to it."""
        sources = defaultdict(list)
        for node, targets in self._links[name].items():
            for target in targets:
                sources[target].append(node)
        return sources

    def english(self, node: str, name: str) -> list[str]:
        """Lists literals, SKOS-XL's too: `en` first, then `en-GB` and the like, then untagged."""
        texts = [*self._texts[name].get(node, ())]
        for label in self.links(node, name):
            texts += self._texts["literalForm"].get(label, ())
        return [text for _, text in sorted(texts, key=lambda one: (not one[0], one))]

    def is_for_indexing(self, node: str) -> bool:
        types = self.links(node, "type")
        classes = {uri.replace("#", "/").rpartition("/")[2] for uri in types}
        if f"{_SKOS}Concept" not in types and classes & _SCHEMA_TERMS:
            return False
        deprecated = {text.lower() for text in self.english(node, "deprecated")} & {"true", "1"}
        return not deprecated and classes.isdisjoint(_NOT_SUBJECTS)


def skos_concepts(path: Path, triples: Iterable[Quad], notify: Notify) -> list[Concept]:
    """Gives the concepts in order of URI, so that the order of the triples makes no difference."""
    graph = _Graph(triples)
    nodes = [node for node in graph.labelled() if graph.is_for_indexing(node)]
    if not nodes:
        raise ThesaurusError(f"{path}: holds no concept with a skos:prefLabel or skosxl:prefLabel")
    parents, replaced = graph.sources("narrower"), graph.sources("isReplacedBy")
    concepts, without_english = {}, 0
    for node in nodes:
        preferred = graph.english(node, "prefLabel")
        without_english += not preferred
        if not preferred or _NODE_LABEL.fullmatch(preferred[0]):
            continue
        others = preferred + graph.english(node, "altLabel") + graph.english(node, "hiddenLabel")
        concept = Concept(
            uri=uri_for_label(preferred[0]) if node.startswith("_:") else node,
            label=preferred[0],
            notation=next(iter(graph.english(node, "notation")), None),
            alternatives=[text for text in dict.fromkeys(others) if text != preferred[0]],
            broader=_uris([*graph.links(node, "broader"), *parents.get(node, ())]),
            related=_uris(graph.links(node, "related")),
            replaces=_uris(replaced.get(node, ())),
        )
        concepts[concept.uri] = concept
    if without_english == len(nodes):
        languages = ", ".join(sorted(graph.languages - {_UNTAGGED}))
        raise ThesaurusError(f"{path}: no concept has an English label; it has {languages}")
    if without_english:
        count = f"{without_english:,} of {len(nodes):,}"
        notify(f"{path}: concepts left out for want of an English label: {count}")
    return [concepts[uri] for uri in sorted(concepts)]


def _uris(nodes: Iterable[str]) -> list[str]:
    """Drops blank nodes, which get other names each time that a file is read."""
    return sorted({node for node in nodes if not node.startswith("_:")})


def _name_of(term: object) -> str:
    if isinstance(term, NamedNode):
        return term.value.removeprefix(NO_BASE)
    return f"_:{term.value}" if isinstance(term, BlankNode) else ""
