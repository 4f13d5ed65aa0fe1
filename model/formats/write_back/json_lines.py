"""Adds a key of our own to a record in JSON Lines. The rest of the line stays byte for byte."""

import json
import re
from typing import Any

from model.formats.common.rows import Notify
from model.formats.common.source import Source
from model.formats.write_back.terms import Amended, CannotAmendError, PredictedTerms, new_terms

KEY = "hyans"

_DECODER = json.JSONDecoder(strict=False)
_PUNCTUATION = re.compile(r"[\s\ufeff]*[{,:]\s*")


def amend_json_line(source: Source, predicted: PredictedTerms, notify: Notify) -> Amended:
    """Adds the key, or adds to its lists if an earlier pass left it."""
    line = source.text
    span = _span_of_our_value(line)
    try:
        value = _DECODER.decode(line[span]) if span else {}
        extended = _extended(value, predicted)
    except (AttributeError, KeyError, TypeError):
        raise CannotAmendError(f"its key {KEY!r} holds something else") from None
    if not extended:
        return Amended.unchanged(source)

    new = json.dumps(extended)  # All in ASCII, which suits any encoding.
    if span:
        return Amended.with_text(source, line[: span.start] + new + line[span.stop :])
    end = line.rindex("}")
    return Amended.with_text(source, f'{line[:end]}, "{KEY}": {new}{line[end:]}')


def _extended(value: dict[str, Any], predicted: PredictedTerms) -> dict[str, Any] | None:
    """Our value with the new terms after its old ones, or None if there are no new ones."""
    record = predicted.record
    old_phrases, old_subjects = value.get("keyphrases", []), value.get("subjects", [])
    texts = [*record.keyphrases, *record.subjects, *(phrase["text"] for phrase in old_phrases)]
    uris = {*record.subjects, *(subject["uri"] for subject in old_subjects)}
    phrases = [
        {"text": term.text, "kind": term.kind, "score": term.score}
        for term in new_terms(predicted.phrases, texts)
    ]
    subjects = [
        {"uri": term.uri, "label": term.text, "score": term.score}
        for term in new_terms(predicted.subjects, record.subjects)
        if term.uri not in uris
    ]
    if not phrases and not subjects:
        return None
    lists = {"keyphrases": old_phrases + phrases}
    if predicted.thesaurus:
        lists["subjects"] = old_subjects + subjects
    return value | lists | {"model": predicted.model}


def _span_of_our_value(line: str) -> slice | None:
    """Walks the keys of the outer object, since an inner one may have the same name."""
    if f'"{KEY}"' not in line:
        return None
    position = 0
    while before_key := _PUNCTUATION.match(line, position):
        key, position = _DECODER.raw_decode(line, before_key.end())
        colon = _PUNCTUATION.match(line, position)
        assert colon, "the line has been read as JSON"
        _, position = _DECODER.raw_decode(line, colon.end())
        if key == KEY:
            return slice(colon.end(), position)
    return None
