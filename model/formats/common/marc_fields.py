"""A record from the fields of MARC 21 or UNIMARC, whether they came as binary MARC or as XML."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from model.formats.common.choosing import first_text, gather, joined_abstract, with_subtitle
from model.formats.common.layouts import FieldNames, Layout
from model.formats.common.rows import DeletedRecordError
from model.record import AUTHORITY_MARK, Record

_STATUS = slice(5, 6)  # In the leader.
_REVIEW, _CONTENT_ADVICE = "1", "4"  # First indicators of 520.
_SUBJECT_TAGS = ("650", "651")
_SUBDIVISIONS = ("v", "x", "y", "z")
_NON_SORTING_MARKS = re.compile("[\x88\x89\x98\x9c]|<<|>>")  # Around an initial article.
_URI = re.compile(r"https?://\S+")
# A heading's closing full stop, but not that of "U.S." or "etc.".
_FULL_STOP = re.compile(r"(?<!\b[A-Z])(?<!\betc)\.$")


@dataclass(frozen=True, slots=True)
class MarcField:
    tag: str
    indicators: str
    subfields: list[tuple[str, str]]  # Code and value. A control field has one, without a code.

    def values(self, *codes: str) -> list[str]:
        """The values of the subfields with these codes, in the record's order."""
        return [value.strip() for code, value in self.subfields if code in codes and value.strip()]

    @property
    def heading(self) -> str:
        """Of a subject field, as a thesaurus writes it: "Family farms--Canada"."""
        main = " ".join(self.values("a", "b", "c", "d", "q", "t"))
        return _FULL_STOP.sub("", "--".join([main, *self.values(*_SUBDIVISIONS)]))


Fields = list[MarcField]
MarcPlace = str | Callable[[Fields], list[str]]  # Such as "001" or "500.a".


def marc_record(
    leader: str, fields: Fields, names: FieldNames, harvested_id: str | None = None
) -> Record:
    """Reads the fields, or raises DeletedRecordError if the leader says that they are withdrawn."""
    tags = {field.tag for field in fields}
    usual = _UNIMARC if "200" in tags and "245" not in tags else _MARC_21
    layout = usual.overridden(names.given())
    select = partial(_select, fields)
    own_id = first_text(layout.id, select)
    record_id = (own_id or harvested_id) if names.id else (harvested_id or own_id)
    if leader[_STATUS] == "d":
        raise DeletedRecordError(record_id)
    return gather(layout, select, record_id).choose()


def _select(fields: Fields, place: MarcPlace) -> list[str]:
    if callable(place):
        return place(fields)
    tag, code = place[:3], place[3:].strip(" .$/_")
    if code:
        return [value for field in _tagged(fields, tag) for value in field.values(code)]
    return [" ".join(value.strip() for _, value in f.subfields) for f in _tagged(fields, tag)]


def _tagged(fields: Fields, *tags: str) -> Fields:
    return [field for field in fields if field.tag in tags]


def _titles(fields: Fields) -> list[str]:
    """Lists a record's titles, best first. A romanised one is hard to tell from English."""
    proper, translated = _tagged(fields, "245"), _tagged(fields, "242")
    in_own_script = [
        field for field in _tagged(fields, "880") if "".join(field.values("6")).startswith("245")
    ]
    ordered = in_own_script + translated + proper if in_own_script else proper + translated
    return [title for field in ordered + _tagged(fields, "246") for title in _parallel(field)]


def _parallel(field: MarcField) -> Iterator[str]:
    """Yields a field's whole title in each of its languages, which ` = ` keeps apart."""
    title = ""
    for code, value in field.subfields:
        value = _NON_SORTING_MARKS.sub("", value).strip()
        if code == "h" and value.endswith("="):  # The medium, with the punctuation that follows it.
            title += " ="
        elif code in ("b", "p") and title and not title.endswith(("=", ",")):
            is_parallel = value.startswith("=")
            title = f"{title} {value}" if is_parallel else with_subtitle(title, value.lstrip(": "))
        elif code in ("a", "b", "k", "n", "p"):
            title = f"{title} {value}".strip()
    is_formula = field.tag == "245" and re.search(r"\b\w = ", title)  # As in "E = mc2".
    for part in [title] if is_formula else title.split(" = "):
        yield part.rstrip(" /:;,=")


def _summary(fields: Fields) -> list[str]:
    """Joins all summaries, reviews last."""
    summaries = [f for f in _tagged(fields, "520") if f.indicators[:1] != _CONTENT_ADVICE]
    summaries.sort(key=lambda field: field.indicators[:1] == _REVIEW)
    return [joined_abstract([" ".join(field.values("a", "b")) for field in summaries])]


def _contents(fields: Fields) -> list[str]:
    """Makes a sentence of each title in the contents notes, without its authors or number."""
    notes = [value for field in _tagged(fields, "505") for value in field.values("a", "t")]
    items = [item.strip() for note in notes for item in note.split("--")]
    titles = [f"{item} ".partition(" / ")[0].rstrip(" .;") for item in items]
    return [" ".join(f"{title}." for title in titles if title)]


def _terms(tag: str, fields: Fields) -> list[str]:
    return [
        _FULL_STOP.sub("", term) for field in _tagged(fields, tag) for term in field.values("a")
    ]


def _subjects(tags: tuple[str, ...], fields: Fields) -> list[str]:
    """Gives each subject field's heading with its URI, since a thesaurus may know only one."""
    subjects = []
    for field in _tagged(fields, *tags):
        uris = _URI.findall(" ".join(field.values("0", "1")))
        subjects.append(
            AUTHORITY_MARK.join([field.heading, *(uri.rstrip(".") for uri in uris[:1])])
        )
    return subjects


def _unimarc_titles(fields: Fields) -> list[str]:
    titles = [": ".join(field.values("a", "e", "i")) for field in _tagged(fields, "200")]
    titles += _select(fields, "200.d") + _select(fields, "510.a") + _select(fields, "541.a")
    return [_NON_SORTING_MARKS.sub("", title).lstrip("= ") for title in titles]


_MARC_21: Layout[MarcPlace] = Layout(
    id=("001",),
    title=(_titles,),
    abstract=(_summary, _contents),
    keyphrases=(partial(_terms, "653"),),
    headings=(partial(_terms, "650"),),
    subjects=(partial(_subjects, _SUBJECT_TAGS),),
)
_UNIMARC: Layout[MarcPlace] = Layout(
    id=("001",),
    title=(_unimarc_titles,),
    abstract=("330.a", "327.a"),
    keyphrases=("610.a",),
    headings=("606.a",),
    subjects=(partial(_subjects, ("606", "607")),),
)
