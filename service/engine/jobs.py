"""A record made ready for the model: cleaned, judged, tokenised and cut into windows."""

from dataclasses import dataclass, field

from model.record import FieldName, Record
from model.text.cleaning import CleanText, clean
from model.text.language import is_foreign
from model.text.tokens import LATEST, Tokeniser, Tokens
from model.text.windows import cut_windows
from service.engine.options import Options
from service.engine.results import Notice, Result, failed, skipped


@dataclass(slots=True)
class Job:
    record: Record
    options: Options
    beam_width: int
    fields: dict[FieldName, CleanText] = field(default_factory=dict)  # Those that will be read.
    all_tokens: Tokens = field(default_factory=lambda: LATEST.tokenise({}))
    windows: list[Tokens] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)
    result: Result | None = None  # Set at once when the model is not needed.

    @property
    def work(self) -> int:
        return len(self.windows) * self.beam_width

    @property
    def tokens(self) -> int:
        return sum(map(len, self.windows))


@dataclass(frozen=True)
class Preparer:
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
        cleaned = {name: one for name, one in cleaned.items() if any(map(str.isalnum, one.text))}
        if not cleaned:
            message = "None of title, abstract and text holds words. Send at least a title."
            return Job(
                record, options, width, result=failed(record.id, self.model, "no_text", message)
            )
        foreign = [n for n in cleaned if options.check_language and is_foreign(cleaned[n].text)]
        warnings = [_left_out(foreign)] if foreign else []
        fields = {name: one for name, one in cleaned.items() if name not in foreign}
        if not fields:
            return Job(record, options, width, result=skipped(record.id, self.model, warnings))
        if list(fields) == ["title"]:
            message = "Only the title was read; an abstract gives better phrases."
            warnings.append(Notice(code="title_only", message=message))
        tokens = self.tokeniser.tokenise({name: one.text for name, one in fields.items()})
        windows, read = cut_windows(tokens, self.window_tokens, self.max_windows)
        if read < len(tokens):
            warnings.append(self._truncated(tokens, read, fields))
        return Job(record, options, width, fields, tokens, windows, warnings)

    def _truncated(self, tokens: Tokens, read: int, fields: dict[FieldName, CleanText]) -> Notice:
        name, start, end = tokens.place(read - 1)
        message = (
            f"The model read {read:,} of {len(tokens):,} tokens, up to character "
            f"{fields[name].source_span(start, end)[1]:,} of {name}. "
            f"The limit on windows is {self.max_windows}."
        )
        return Notice(code="truncated", message=message)


def _left_out(names: list[FieldName]) -> Notice:
    message = f"Not read, as not English: {', '.join(names)}. Turn check_language off to read it."
    return Notice(code="unsupported_language", message=message)
