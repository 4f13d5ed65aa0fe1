"""A record from a JSON object: our own, Crossref's, OpenAlex's, InvenioRDM's or anyone's."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any

from model.formats.choosing import Candidates, encodable, gather
from model.formats.formats import FieldNames, Format
from model.formats.json_values import parse
from model.formats.labels import split_labels, tidy_labels
from model.formats.layouts import JSON_LAYOUTS, OWN, Layout, usual_columns
from model.formats.rows import BadRowError, Notify, Row, bad_row
from model.record import FIELD_NAMES

JsonObject = dict[str, Any]

SURVEYED_RECORDS = 1000

_INVERTED_INDEX = "abstract_inverted_index"
_LARGEST_INTEGER = 2**63 - 1


def json_rows(
    values: Iterator[tuple[int, object]], kind: Format, names: FieldNames, notify: Notify
) -> Iterator[Row]:
    """Rows from values and their lines, with an early notice if the fields are not found."""
    paths = names.given()
    survey = _Survey(dict(paths))
    for line, value in islice(values, SURVEYED_RECORDS):
        survey.add(value, kind)
        yield _row(line, value, kind, paths)
    for notice in survey.notices():
        notify(notice)
    yield from (_row(line, value, kind, paths) for line, value in values)


@dataclass(slots=True)
class _Survey:
    """Which fields the first records lack; JSON has no header to check them against."""

    unseen: dict[str, str]
    keys: tuple[str, ...] = ()
    has_words: bool = False

    def add(self, value: object, kind: Format) -> None:
        if isinstance(value, dict):
            layout = _layout(value, kind)
            usual = layout.title + layout.abstract + layout.description + layout.text
            seen = {name for name, path in self.unseen.items() if _select(value, path)}
            self.unseen = {name: path for name, path in self.unseen.items() if name not in seen}
            self.has_words |= bool(seen - {"id"}) or any(_select(value, path) for path in usual)
            self.keys = tuple(value)[:20]

    def notices(self) -> Iterator[str]:
        for name, path in self.unseen.items():
            yield f"no record so far has the field {path!r}, which --{name}-field names"
        if self.keys and not self.has_words:
            yield (
                "no record so far has a title, abstract or text; the fields are "
                f"{', '.join(self.keys)}. Name the right ones with --title-field, "
                "--abstract-field or --text-field"
            )


def _row(line: int, value: object, kind: Format, paths: dict[str, str]) -> Row:
    if isinstance(value, BadRowError):
        return bad_row(line, str(value))
    if not isinstance(value, dict):
        return bad_row(line, f"a record must be a JSON object, not {_type_name(value)}")
    layout = _layout(value, kind)
    try:
        return Row(line, _candidates(value, layout.overridden(paths) if paths else layout).choose)
    except BadRowError as error:
        return bad_row(line, str(error), error.record_id)


def _type_name(value: object) -> str:
    names = {str: "a string", list: "a list", dict: "an object", bool: "true or false"}
    return "null" if value is None else names.get(type(value), "a number")


def _layout(value: JsonObject, kind: Format) -> Layout:
    if kind in JSON_LAYOUTS:
        return JSON_LAYOUTS[kind]
    if _INVERTED_INDEX in value or str(value.get("id")).startswith("https://openalex.org/W"):
        return JSON_LAYOUTS[Format.OPENALEX]
    if _is_crossref(value):
        return JSON_LAYOUTS[Format.CROSSREF]
    if _is_invenio(value):
        return JSON_LAYOUTS[Format.INVENIORDM]
    return _layout_of_keys(tuple(value)[:200])


def _is_crossref(value: JsonObject) -> bool:
    if "DOI" not in value or "id" in value:
        return False
    return "member" in value or isinstance(value.get("title"), list)


def _is_invenio(value: JsonObject) -> bool:
    if "metadata" not in value or "abstract" in value or "text" in value:
        return False
    if _select(value, "metadata.title"):
        return True
    return "title" not in value and bool(_select(value, "metadata.description"))


@lru_cache(maxsize=64)
def _layout_of_keys(keys: tuple[str, ...]) -> Layout:
    """Beside one of our own names, looser ones such as `description` are extra fields."""
    places = {field: [keys[at] for at in ats] for field, ats in usual_columns(keys).items()}
    if any(name in keys for name in FIELD_NAMES):
        places = {field: _own_keys(field, found) for field, found in places.items()}
    return Layout(**{field: tuple(found) for field, found in places.items()})


def _own_keys(field: str, keys: list[str]) -> list[str]:
    exact = [key for key in keys if key.casefold() in getattr(OWN, field)]
    if exact or field not in ("title", "abstract"):
        return exact
    return [key for key in keys if field in key.casefold()]  # Such as "Article Title".


def _candidates(value: JsonObject, layout: Layout) -> Candidates:
    record_id = _id(value, layout)

    def texts(path: str) -> list[str]:
        return [_text(item, path, record_id) for item in _select(value, path)]

    return gather(layout, texts, record_id, _labels(value, layout))


def _select(value: object, path: str) -> list[Any]:
    """What lies at a dotted path, through any lists on the way. A key may itself hold dots."""
    if isinstance(value, list):
        head, _, rest = path.partition(".")
        if head.isdecimal():
            return _select(value[int(head) : int(head) + 1], rest)
        return [
            found for item in value if not isinstance(item, list) for found in _select(item, path)
        ]
    if not path:
        return [] if value is None else [value]
    if not isinstance(value, dict):
        return []
    head, _, rest = (path, "", "") if path in value else path.partition(".")
    return _select(value[head], rest) if head in value else []


def _text(item: object, path: str, record_id: str | int | None) -> str:
    if path.endswith(_INVERTED_INDEX):
        try:
            return _uninverted(item)
        except (AttributeError, TypeError, ValueError, OverflowError):
            raise BadRowError(f"{path} must map words to their positions", record_id) from None
    if isinstance(item, str):
        return item
    raise BadRowError(f"{path} must be a string, not {_type_name(item)}", record_id)


def _uninverted(index: Any) -> str:
    if isinstance(index, str):  # Databases and Parquet files keep the index as JSON in a string.
        index = parse(index or "null") or {}
    placed = sorted((int(at), word) for word, positions in index.items() for at in positions)
    return " ".join(word for _, word in placed)


def _id(value: JsonObject, layout: Layout) -> str | int | None:
    for path in layout.id:
        for found in _select(value, path):
            if isinstance(found, float) and found.is_integer():  # A data frame's way with integers.
                found = int(found)
            if type(found) is int:
                return found if abs(found) <= _LARGEST_INTEGER else str(found)
            if not isinstance(found, str):
                raise BadRowError(f"{path} must be a string or an integer")
            if found:
                return encodable(found)
    return None


def _labels(value: JsonObject, layout: Layout) -> tuple[str, ...]:
    for path in layout.keyphrases:
        joined = value.get(path)
        labels = (
            split_labels([joined]) if isinstance(joined, str) else tidy_labels(_select(value, path))
        )
        if labels:
            return labels
    return ()
