"""The cost model: how much work a record is. Admission and batching both count with it.

A unit of work is up to about 2 ms of one core, and an abstract with the default options is 5.
`python -m benchmarks.worst_load` measures each kind of load against these weights.
"""

import math
import string
from dataclasses import dataclass

from model.record import Record
from service.engine.options import Options

WORK_PER_WINDOW = 3.0  # The encoder and the ranking, which a narrow beam does not spare.
WORK_PER_BEAM = 0.4  # In each window.
LEAST_WORK_PER_WINDOW = 4.0  # The search's fixed costs outweigh the narrowest beams.
WORK_PER_PHRASE = 0.1  # Spelling and locating it.
# Explanations cost this much with a model that has no towers, and far less with one that has.
WORK_PER_EXPLAINED_WINDOW = 8.0
WORK_PER_EXPLAINED_PHRASE = 0.25
THESAURUS_WORK_PER_WINDOW = 2.0
WORK_PER_SUBJECT = 0.05
# Cleaning and tokenising, at the rates of the costliest kinds of text.
WORK_PER_CHARACTER = 0.001
WORK_PER_UNREAD_TOKEN = 0.001

# The cost of a window includes this much of its text, and that of a record this many phrases.
CHARACTERS_IN_WINDOW_COST = 3000
USUAL_PHRASES = 5
# However many phrases are asked for, a short text has few candidates.
LEAST_CANDIDATES = 20
TOKENS_PER_CANDIDATE = 4

# A table that turns each byte of UTF-8 into "." for a mark, a space, or "a" for part of a word.
# The bytes past ASCII that count as marks are those that open most punctuation and symbols.
_MARKS = string.punctuation.replace("-", "").encode() + b"\xc2\xe2\xe3\xef\xf0"
_GAPS = string.whitespace.encode() + b"-"
_BYTE_CLASSES = bytes(
    ord("." if byte in _MARKS else " " if byte in _GAPS else "a") for byte in range(256)
)


@dataclass(frozen=True)
class CostModel:
    default_beam_width: int
    window_tokens: int
    max_windows: int

    def estimate_work(self, record: Record, options: Options) -> int:
        """Estimates a record's work from its raw text, so that a refusal costs no cleaning."""
        tokens = self.estimate_tokens(record)
        windows = min(max(1, math.ceil(tokens / self.window_tokens)), self.max_windows)
        return self.record_work(options, count_characters(record), tokens, windows)

    def estimate_tokens(self, record: Record) -> int:
        """Counts words and marks, of which numbers have several times more than prose."""
        text = " ".join(["", *record.fields().values()])
        classes = text.encode().translate(_BYTE_CLASSES)
        return classes.count(b".") + classes.count(b" a") + classes.count(b".a")

    def window_work(self, options: Options) -> float:
        beam_width = options.beam_width or self.default_beam_width
        return max(LEAST_WORK_PER_WINDOW, WORK_PER_WINDOW + WORK_PER_BEAM * beam_width)

    def record_work(self, options: Options, characters: int, tokens: int, windows: int) -> int:
        work = windows * self.window_work(options)
        work += WORK_PER_CHARACTER * max(0, characters - windows * CHARACTERS_IN_WINDOW_COST)
        work += WORK_PER_UNREAD_TOKEN * max(0, tokens - windows * self.window_tokens)
        phrases = _most_phrases(options, tokens)
        work += WORK_PER_PHRASE * max(0, phrases - USUAL_PHRASES)
        if options.explain:
            work += WORK_PER_EXPLAINED_WINDOW * min(windows, phrases)
            work += WORK_PER_EXPLAINED_PHRASE * phrases
        if options.thesaurus is not None:
            work += THESAURUS_WORK_PER_WINDOW * windows + WORK_PER_SUBJECT * options.max_subjects
        return round(work)

    def exclusion_work(self, options: Options) -> int:
        """Gives the work of reading `exclude`, which is done once for a whole request."""
        return round(WORK_PER_CHARACTER * sum(map(len, options.exclude)))

    @property
    def small_request_work(self) -> int:
        """A request is small if it is no more work than two windows, explained."""
        options, tokens = Options(explain=True), 2 * self.window_tokens
        return self.record_work(options, characters=0, tokens=tokens, windows=2)


def count_characters(record: Record) -> int:
    return len(record.title or "") + len(record.abstract or "") + len(record.text or "")


def _most_phrases(options: Options, tokens: int) -> int:
    if options.min_score is None:  # The model's own choice is a handful.
        wanted = max(USUAL_PHRASES, options.min_present)
    else:
        wanted = options.max_present + options.max_absent
    return min(wanted, LEAST_CANDIDATES + tokens // TOKENS_PER_CANDIDATE)
