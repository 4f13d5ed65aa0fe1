"""Writes files back with given phrases and subjects, and makes up awkward text to try it on."""

import io

from model.formats.common.rows import BadRowError
from model.formats.reading import read_entries
from service.bulk.outcomes import Outcome
from service.bulk.write_back import WriteBackWriter
from service.engine.results import answered, failed

SEEDS = range(12)
MODEL = "hyans-h-0123456789ab"
PHRASES = ["drought tolerance", "Gödel's theorem", "R&D <spending>", 'so-called "green" roofs']
SUBJECTS = {"http://example.org/c/1?a&b": "Child, Preschool", "http://example.org/c/2": "Café"}

_WORDS = ["wheat", "naïve", "Müller", "50%", "a&b", "x<y", "it's", "one, two", "semi;colon", "=1"]


def words(random, count=5):
    return " ".join(random.choices(_WORDS, k=count))


def write_back(data, name, phrases=PHRASES, subjects=None, into=None, encoding=None):
    """The whole output as one chunk, if every readable record gets these phrases and subjects."""
    writer = WriteBackWriter("stw" if subjects else None, into)
    notices = []
    entries = read_entries(
        io.BytesIO(data), name, notices.append, encoding=encoding, keep_source=True
    )
    outcomes = [
        _outcome(entry, phrases, subjects or {})
        for entry in writer.checked(entries, notices.append)
    ]
    chunk = writer.encode(outcomes)
    chunk.data = writer.header + chunk.data
    chunk.messages = notices + chunk.messages
    return chunk


def written_twice(data, name, **settings):
    """The output, having checked that a second pass adds nothing to it."""
    first = write_back(data, name, **settings)
    second = write_back(first.data, name, **settings)
    assert (second.data, second.amended) == (first.data, 0)
    return first.data


def only_gains(before, after):
    """Whether `after` is `before` with things inserted, and nothing changed, moved or removed."""
    remaining = iter(after)
    return all(item in remaining for item in before)


def _outcome(entry, phrases, subjects):
    try:
        record = entry.record()
    except BadRowError as error:
        return Outcome(entry, failed(entry.fallback_id, MODEL, "unreadable", str(error)))
    keyphrases = [{"text": text, "kind": "present", "score": 0.5} for text in phrases]
    result = answered(record.id, MODEL, keyphrases, [])
    result["subjects"] = [
        {"uri": u, "label": label, "score": 0.25} for u, label in subjects.items()
    ]
    return Outcome(entry, result, record)
