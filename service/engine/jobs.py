"""A record made ready for the model: cleaned, judged, tokenised and cut into windows."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field
from functools import cached_property

from model.record import FieldName, Record
from model.text.cleaning import CleanText, clean
from model.text.language import is_foreign
from model.text.passages import english_passages
from model.text.tokens import LATEST, Tokeniser, Tokens
from model.text.windows import cut_windows
from service.engine.options import Options
from service.engine.results import Notice, Position, Result, Span, failed, skipped

Fields = dict[FieldName, CleanText]

_OUTSIDE_BASIC_PLANE = re.compile("[\U00010000-\U0010ffff]")


@dataclass
class Job:
    """One record with its options, ready to be run in any batch."""

    record: Record
    options: Options
    beam_width: int
    fields: Fields = field(default_factory=dict)  # Those that will be read.
    all_tokens: Tokens = field(default_factory=lambda: LATEST.tokenise({}))
    windows: list[Tokens] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)
    result: Result | None = None  # Set at once when the model is not needed.

    @property
    def tokens(self) -> int:
        return sum(map(len, self.windows))

    def span(self, tokens: Tokens, first: int, length: int = 1) -> Span:
        """Where some of this record's tokens stand in the field as it was sent."""
        name, start, end = tokens.place(first, length)
        start, end = self.fields[name].source_span(start, end)
        if self.options.offset_unit == "utf16":
            doubled = self._doubled[name]
            start, end = start + bisect_left(doubled, start), end + bisect_left(doubled, end)
        return {"field": name, "start": start, "end": end}

    @cached_property
    def _doubled(self) -> dict[FieldName, list[int]]:
        """Where each raw field has a character that takes two UTF-16 units."""
        return {
            name: [match.start() for match in _OUTSIDE_BASIC_PLANE.finditer(raw)]
            for name, raw in self.record.fields().items()
        }


@dataclass(frozen=True)
class Preparer:
    """Makes jobs for one model."""

    model: str
    tokeniser: Tokeniser
    beam_width: int
    window_tokens: int
    max_windows: int

    def prepare(self, record: Record, options: Options) -> Job:
        width = options.beam_width or self.beam_width
        cleaned = {
            name: clean(raw, name, self.tokeniser.version) for name, raw in record.fields().items()
        }
        cleaned = {name: one for name, one in cleaned.items() if _has_words(one)}
        if not cleaned:
            message = "None of title, abstract and text holds words. Send at least a title."
            return Job(
                record, options, width, result=failed(record.id, self.model, "no_text", message)
            )
        fields, warnings = self._in_english(cleaned) if options.check_language else (cleaned, [])
        if not fields:
            return Job(record, options, width, result=skipped(record.id, self.model, warnings))
        if list(fields) == ["title"]:
            message = "Only the title was read; an abstract gives better phrases."
            warnings.append(Notice(code="title_only", message=message))
        tokens = self.tokeniser.tokenise({name: one.text for name, one in fields.items()})
        windows, read = cut_windows(tokens, self.window_tokens, self.max_windows)
        job = Job(record, options, width, fields, tokens, windows, warnings)
        if read < len(tokens):
            warnings.append(self._truncated(job, read))
        return job

    def _in_english(self, fields: Fields) -> tuple[Fields, list[Notice]]:
        """What is English of the fields, and a warning if anything is left out."""
        if self.tokeniser.version == 1:  # It judges each field as a whole.
            kept = {name: one for name, one in fields.items() if not is_foreign(one.text)}
        else:
            kept = {name: english_passages(one, name) for name, one in fields.items()}
            kept = {name: one for name, one in kept.items() if _has_words(one)}
        left_out = [
            f"part of {name}" if name in kept else name
            for name, whole in fields.items()
            if kept.get(name) is not whole
        ]
        if not left_out:
            return kept, []
        message = (
            f"Not read, as not English: {', '.join(left_out)}. Turn check_language off to read it."
        )
        return kept, [Notice(code="unsupported_language", message=message)]

    def _truncated(self, job: Job, read: int) -> Notice:
        last = job.span(job.all_tokens, read - 1)
        message = (
            f"The model read {read:,} of {len(job.all_tokens):,} tokens, up to character "
            f"{last['end']:,} of {last['field']}. The limit on windows is {self.max_windows}."
        )
        stopped_at = Position(field=last["field"], offset=last["end"])
        return Notice(code="truncated", message=message, stopped_at=stopped_at)


def _has_words(cleaned: CleanText) -> bool:
    return any(map(str.isalnum, cleaned.text))
