"""A record from a JSON object: our own, that of a known service, or anyone's."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from model.formats.common.choosing import FoundFields, RecordLabels, gather
from model.formats.common.input_file import InputFile
from model.formats.common.labels import encodable, split_labels, split_subjects, tidy_labels
from model.formats.common.layouts import Layout
from model.formats.common.rows import BadRowError, RecordId, Row, bad_row
from model.formats.json.envelopes import ENVELOPE_KEYS, Envelopes
from model.formats.json.parsing import parse
from model.formats.json.paths import JsonObject, select
from model.formats.json.schemas import INVERTED_INDEX, JsonPlace, layout_of
from model.formats.json.values import Located, document_values, has_object_line, line_values

SURVEYED_RECORDS = 1000

_LARGEST_INTEGER = 2**63 - 1
# Where Annif, DataCite, InvenioRDM and Zenodo keep a subject's URI and its label.
_URI_KEYS = ("uri", "valueUri", "valueURI", "id", "identifier")
_LABEL_KEYS = ("label", "subject", "term", "name")


def json_rows(file: InputFile) -> Iterator[Row]:
    """Reads lines or documents, with an early notice if the fields are not found."""
    paths = file.names.given()
    envelopes = Envelopes(tuple(path for field, path in paths.items() if field != "id"))
    by_line = file.format == "jsonl" or has_object_line(file)
    file.format = "jsonl" if by_line else "json"
    values = (line_values if by_line else document_values)(file.cursor, envelopes)
    survey = _Survey(dict(paths), envelopes)
    for found in islice(values, SURVEYED_RECORDS):
        survey.add(found.value, file.forced_format)
        yield _row(found, file.forced_format, paths)
    file.report_unseen(survey.unseen)
    for notice in survey.notices():
        file.notify(notice)
    for found in values:
        yield _row(found, file.forced_format, paths)


@dataclass(slots=True)
class _Survey:
    """Which fields the first records lack; JSON has no header to check them against."""

    unseen: dict[str, str]
    envelopes: Envelopes
    doubtful_key: str | None = None
    keys: tuple[str, ...] = ()
    has_words: bool = False

    def add(self, value: object, forced_format: str | None) -> None:
        if isinstance(value, dict):
            usual = layout_of(value, forced_format).text_places()
            seen = {name for name, path in self.unseen.items() if select(value, path)}
            self.unseen = {name: path for name, path in self.unseen.items() if name not in seen}
            self.has_words |= bool(seen - {"id"}) or any(_at(value, place) for place in usual)
            self.keys = tuple(value)[:20]
            for key in ENVELOPE_KEYS.intersection(value):
                if isinstance(value[key], list) and self.envelopes.has_titles(value[key]):
                    self.doubtful_key = key

    def notices(self) -> Iterator[str]:
        if self.doubtful_key:
            yield (
                "an object was read as one record, though it lists more titles under "
                f"{self.doubtful_key!r}; if those are the records, save that list alone"
            )
        if self.keys and not self.has_words:
            yield (
                "no record so far has a title, abstract or text; the fields are "
                f"{', '.join(self.keys)}. Name the right ones with --title-field, "
                "--abstract-field or --text-field"
            )


def _row(found: Located, forced_format: str | None, paths: dict[str, str]) -> Row:
    line, value, extent, key = found
    key = key and encodable(key)
    if isinstance(value, BadRowError):
        return bad_row(line, str(value), key, extent)
    if not isinstance(value, dict):
        return bad_row(
            line, f"a record must be a JSON object, not {_type_name(value)}", key, extent
        )
    layout = layout_of(value, forced_format).overridden(paths)
    try:
        return Row(line, _fields(value, layout, key).choose, extent)
    except BadRowError as error:
        return bad_row(line, str(error), error.record_id, extent)


def _type_name(value: object) -> str:
    names = {str: "a string", list: "a list", dict: "an object", bool: "true or false"}
    return "null" if value is None else names.get(type(value), "a number")


def _at(value: JsonObject, place: JsonPlace) -> list[Any]:
    return place(value) if callable(place) else select(value, place)


def _fields(value: JsonObject, layout: Layout[JsonPlace], key: str | None) -> FoundFields:
    record_id = _id(value, layout)
    if record_id is None:
        record_id = key

    def texts(place: JsonPlace) -> list[str]:
        name = "each title and description" if callable(place) else place
        return [_text(item, name, record_id) for item in _at(value, place)]

    labels = RecordLabels(_keyphrases(value, layout), _subjects(value, layout))
    return gather(layout, texts, record_id, labels)


def _text(item: object, path: str, record_id: RecordId) -> str:
    if path.endswith(INVERTED_INDEX):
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


def _id(value: JsonObject, layout: Layout[JsonPlace]) -> RecordId:
    for place in layout.id:
        for found in _at(value, place):
            if isinstance(found, float) and found.is_integer():  # A data frame's way with integers.
                found = int(found)
            if type(found) is int:
                return found if abs(found) <= _LARGEST_INTEGER else str(found)
            if not isinstance(found, str):
                name = "the id" if callable(place) else place
                raise BadRowError(f"{name} must be a string or an integer")
            if found:
                return encodable(found)
    return None


def _keyphrases(value: JsonObject, layout: Layout[JsonPlace]) -> tuple[str, ...]:
    for place in layout.keyphrases:
        joined = value.get(place) if isinstance(place, str) else None
        if isinstance(joined, str):
            labels = split_labels([joined])
        else:
            labels = tidy_labels(_at(value, place))
        if labels:
            return labels
    return ()


def _subjects(value: JsonObject, layout: Layout[JsonPlace]) -> tuple[str, ...]:
    for place in layout.subjects:
        joined = value.get(place) if isinstance(place, str) else None
        if isinstance(joined, str):
            subjects = split_subjects([joined])
        else:
            subjects = tidy_labels(map(_subject, _at(value, place)))
        if subjects:
            return tuple(dict.fromkeys(subjects))
    return ()


def _subject(item: object) -> object:
    """A subject's URI if it is an object that has one, and else its label."""
    if not isinstance(item, dict):
        return item
    uris = [item[key] for key in _URI_KEYS if "://" in str(item.get(key))]
    return next(filter(None, [item.get("uri"), *uris, *map(item.get, _LABEL_KEYS)]), None)
