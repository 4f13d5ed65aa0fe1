"""Adds `KW` lines to a record in RIS."""

import io
import re

from model.formats.citations.tagged import RIS
from model.formats.common.rows import Notify
from model.formats.common.source import Source
from model.formats.write_back.terms import (
    Amended,
    PredictedTerms,
    as_source_text,
    encodable_terms,
    new_terms,
    with_parts,
)

_END_OF_RECORD = re.compile(r"\s*ER\s*(?:[-–—]|$)")


def amend_ris(source: Source, predicted: PredictedTerms, notify: Notify) -> Amended:
    """Puts one line for each new subject and phrase at the end of the record, before its `ER`."""
    lines = list(io.StringIO(source.text, newline=""))
    # The record's keywords have been split, and the label of a subject may hold any separator.
    whole_keywords = [
        source.readable(line[tag.end() :])
        for line in lines
        if (tag := RIS.tag.match(line)) and tag[1] == "KW"
    ]
    existing = with_parts([*predicted.record.keyphrases, *whole_keywords])
    terms = new_terms(predicted.subjects + predicted.phrases, existing)
    line_end = lines[0].removeprefix(lines[0].rstrip("\r\n"))
    new_lines = [f"KW  - {term.text}{line_end}" for term in encodable_terms(terms, source, notify)]
    at = len(lines) - 1 if _END_OF_RECORD.match(source.readable(lines[-1])) else len(lines)
    lines.insert(at, as_source_text("".join(new_lines), source))
    return Amended.with_text(source, "".join(lines))
