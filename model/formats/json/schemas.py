"""How the JSON records of each service are recognised, and where they keep their fields."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

from model.formats.common.columns import usual_columns
from model.formats.common.labels import split_labels, tidy_labels
from model.formats.common.layouts import Layout
from model.formats.json.paths import JsonObject, select
from model.record import FIELD_NAMES

JsonPlace = str | Callable[[JsonObject], list[Any]]

INVERTED_INDEX = "abstract_inverted_index"

_OWN: Layout[str] = Layout(
    id=("id",),
    title=("title",),
    abstract=("abstract",),
    text=("text",),
    keyphrases=("keyphrases", "keywords", "keyword"),
    subjects=("subjects",),
)


@dataclass(frozen=True, slots=True)
class JsonSchema:
    recognise: Callable[[JsonObject], bool]
    layout: Layout[JsonPlace]


def service_layout(value: JsonObject) -> Layout[JsonPlace] | None:
    """The layout of the service that a record comes from, if it shows that."""
    return next((s.layout for s in JSON_SCHEMAS.values() if s.recognise(value)), None)


def layout_of(value: JsonObject, forced_format: str | None) -> Layout[JsonPlace]:
    if forced_format in JSON_SCHEMAS:
        return JSON_SCHEMAS[forced_format].layout
    return service_layout(value) or layout_of_keys(tuple(value)[:200])


@lru_cache(maxsize=64)
def layout_of_keys(keys: tuple[str, ...]) -> Layout[JsonPlace]:
    """Reads keys as the columns of a table.

    Beside one of our own names, though, looser ones such as `description` are extra fields.
    """
    places = {field: [keys[at] for at in ats] for field, ats in usual_columns(keys).items()}
    if any(name in keys for name in FIELD_NAMES):
        places = {field: _own_keys(field, found) for field, found in places.items()}
    if "document_id" in keys:  # As in Annif's corpus files.
        places["id"].append("document_id")
    layout: Layout[JsonPlace] = Layout(**{field: tuple(found) for field, found in places.items()})
    if {"text", "metadata", "subjects"}.issubset(keys):  # Likewise.
        return replace(layout, title=(*layout.title, _annif_title))
    return layout


def _annif_title(record: JsonObject) -> list[Any]:
    return [title for title in select(record, "metadata.title") if isinstance(title, str)]


def _own_keys(field: str, keys: list[str]) -> list[str]:
    exact = [key for key in keys if key.casefold() in getattr(_OWN, field)]
    if exact or field not in ("title", "abstract"):
        return exact
    return [key for key in keys if field in key.casefold()]  # Such as "Article Title".


def _typed(
    path: str, type_path: str, types: set[str | None], text_path: str, value: JsonObject
) -> list[Any]:
    """The texts of those items of a list whose type, in lower case, is among `types`."""
    texts = []
    for item in select(value, path):
        type_name = next((str(name).lower() for name in select(item, type_path) if name), None)
        if type_name in types:
            texts += select(item, text_path)
    return texts


def _is_openalex(value: JsonObject) -> bool:
    return INVERTED_INDEX in value or str(value.get("id")).startswith("https://openalex.org/W")


def _is_crossref(value: JsonObject) -> bool:
    if "DOI" not in value or "id" in value:
        return False
    return "member" in value or isinstance(value.get("title"), list)


def _is_invenio(value: JsonObject) -> bool:
    if "metadata" not in value or "abstract" in value or "text" in value:
        return False
    if select(value, "metadata.title"):
        return True
    return "title" not in value and bool(select(value, "metadata.description"))


def _invenio_titles(*types: str | None) -> JsonPlace:
    return partial(_typed, "metadata.additional_titles", "type.id", set(types), "title")


def _invenio_descriptions(*types: str | None) -> JsonPlace:
    path = "metadata.additional_descriptions"
    return partial(_typed, path, "type.id", set(types), "description")


def _is_datacite(value: JsonObject) -> bool:
    """The API puts the fields under `attributes`; dumps and content negotiation do not."""
    if "title" in value or "abstract" in value:
        return False
    return bool(select(value, "attributes.titles.title") or select(value, "titles.title"))


def _datacite(path: str, value: JsonObject) -> list[Any]:
    return select(value.get("attributes", value), path)


def _datacite_typed(name: str, types: set[str | None], value: JsonObject) -> list[Any]:
    return _typed(f"{name}s", f"{name}Type", types, name, value.get("attributes", value))


def _doaj_keywords(value: JsonObject) -> list[str]:
    """Publishers often put all their keywords into one item of the list."""
    return list(split_labels(list(tidy_labels(select(value, "bibjson.keywords")))))


def _is_csl(value: JsonObject) -> bool:
    is_cited = isinstance(value.get("issued"), dict) or "container-title" in value
    return is_cited and "type" in value and "title" in value


JSON_SCHEMAS = {  # By the name for --format. The first that recognises a record reads it.
    "openalex": JsonSchema(
        _is_openalex,
        Layout(
            id=("id", "doi"),
            title=("title", "display_name"),
            abstract=(INVERTED_INDEX, "abstract"),
            text=("text",),
            keyphrases=("keyphrases",),  # Its `keywords` were assigned by a model.
            subjects=("subjects", "mesh.descriptor_name"),
        ),
    ),
    "crossref": JsonSchema(
        _is_crossref,
        Layout(
            id=("DOI",),
            title=("title", "original-title"),
            subtitle=("subtitle",),
            abstract=("abstract",),
            keyphrases=_OWN.keyphrases,  # Its `subject` describes the journal, not the work.
            subjects=_OWN.subjects,
        ),
    ),
    "inveniordm": JsonSchema(
        _is_invenio,
        Layout(
            id=("id", "doi"),
            title=("metadata.title", "metadata.additional_titles.title"),
            subtitle=(_invenio_titles("subtitle"),),
            description=("metadata.description", _invenio_descriptions("abstract", None)),
            notes=("metadata.additional_descriptions.description",),
            keyphrases=("metadata.keywords", "metadata.subjects.subject", "metadata.subjects.term"),
            subjects=("metadata.subjects", "metadata.keywords"),
        ),
    ),
    "datacite": JsonSchema(
        _is_datacite,
        Layout(
            id=(partial(_datacite, "doi"), "id"),
            title=(partial(_datacite_typed, "title", {None}), partial(_datacite, "titles.title")),
            subtitle=(partial(_datacite_typed, "title", {"subtitle"}),),
            abstract=(partial(_datacite_typed, "description", {"abstract"}),),
            description=(partial(_datacite_typed, "description", {"other", None}),),
            notes=(partial(_datacite, "descriptions.description"),),
            keyphrases=(partial(_datacite, "subjects.subject"),),
            subjects=(partial(_datacite, "subjects"),),
        ),
    ),
    "doaj": JsonSchema(
        lambda value: "bibjson" in value,
        Layout(
            id=("id", partial(_typed, "bibjson.identifier", "type", {"doi"}, "id")),
            title=("bibjson.title",),
            abstract=("bibjson.abstract",),
            keyphrases=(_doaj_keywords,),
            subjects=(_doaj_keywords,),  # Its `subject` describes the journal.
        ),
    ),
    "eprints": JsonSchema(
        lambda value: "eprintid" in value and "eprint_status" in value,
        Layout(
            id=("eprintid",),
            title=(lambda value: select(value, "title.name") or select(value, "title"),),
            abstract=(lambda value: select(value, "abstract.name") or select(value, "abstract"),),
            keyphrases=("keywords",),
            subjects=("subjects",),
        ),
    ),
    "csl-json": JsonSchema(
        _is_csl,
        Layout(
            id=("id", "DOI", "citation-key"),
            title=("title", "original-title"),
            abstract=("abstract",),
            text=("text",),
            keyphrases=(*_OWN.keyphrases, "categories"),
            subjects=_OWN.subjects,
        ),
    ),
}
