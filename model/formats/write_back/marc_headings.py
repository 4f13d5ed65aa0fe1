"""The MARC 21 fields that carry phrases, subjects and their provenance."""

import re
from collections.abc import Sequence

from model.formats.common.labels import split_headings
from model.formats.common.marc_fields import MarcField
from model.formats.write_back.terms import (
    CannotAmendError,
    PredictedTerms,
    Term,
    new_terms,
    with_parts,
)

SUBJECT_TAG = "650"  # Subject added entry, topical term.
PHRASE_TAG = "653"  # Index term, uncontrolled.
PROVENANCE_TAG = "883"  # Metadata provenance.

_LINK_NUMBER = re.compile(r"\d{1,9}")


def new_fields(existing: Sequence[MarcField], predicted: PredictedTerms) -> list[MarcField]:
    """A 650 for each new subject, a 653 for each new phrase, and an 883 for each of those."""
    tags = {field.tag for field in existing}
    if "200" in tags and "245" not in tags:
        raise CannotAmendError("it is UNIMARC, in which the fields of MARC 21 do not exist")
    terms = _new_subjects(existing, predicted) + _new_phrases(existing, predicted)
    headings, provenance = [], []
    for number, term in enumerate(terms, start=_highest_link_number(existing) + 1):
        link = ("8", f"{number}\\p")  # The link type p means metadata provenance.
        if term.kind == "subject":  # The second indicator 7 means that $2 names the source.
            source = [("2", predicted.thesaurus or "local"), ("0", term.uri)]
            headings.append(MarcField(SUBJECT_TAG, " 7", [link, ("a", term.text), *source]))
        else:
            headings.append(MarcField(PHRASE_TAG, "  ", [link, ("a", term.text)]))
        # The first indicator 0 means fully machine-generated.
        process = [("a", predicted.model), ("c", f"{term.score:.4f}")]
        provenance.append(MarcField(PROVENANCE_TAG, "0 ", [link, *process]))
    return headings + provenance


def place_for(tag: str, tags: Sequence[str]) -> int:
    """Where a new field goes among a record's tags: after the last one that is not greater."""
    earlier = [index for index, other in enumerate(tags) if other.isdecimal() and other <= tag]
    return earlier[-1] + 1 if earlier else 0


def _new_subjects(existing: Sequence[MarcField], predicted: PredictedTerms) -> list[Term]:
    """A subject is new unless a controlled heading has its URI or its label."""
    headings = [field for field in _headings(existing) if field.tag != PHRASE_TAG]
    identifiers = [value for field in headings for value in field.values("0", "1")]
    uris = {identifier.removeprefix("(uri)").strip() for identifier in identifiers}
    labels = [label for field in headings for label in (*field.values("a"), field.heading)]
    return new_terms((term for term in predicted.subjects if term.uri not in uris), labels)


def _new_phrases(existing: Sequence[MarcField], predicted: PredictedTerms) -> list[Term]:
    """A phrase is new unless a heading has it. Only in 653 may commas part several terms."""
    labels = []
    for field in _headings(existing):
        values = field.values("a")
        labels += with_parts(values) if field.tag == PHRASE_TAG else values
        labels += split_headings(values)
    return new_terms(predicted.phrases, labels)


def _headings(fields: Sequence[MarcField]) -> list[MarcField]:
    return [field for field in fields if field.tag.startswith("6")]


def _highest_link_number(fields: Sequence[MarcField]) -> int:
    links = (_LINK_NUMBER.match(link) for field in fields for link in field.values("8"))
    return max((int(link[0]) for link in links if link), default=0)
