"""An output that is the input itself, in its own format, with phrases and subjects added."""

import re
from collections.abc import Iterator, Sequence

from model.errors import HyansError
from model.formats.common.rows import Entry, Notify
from model.formats.common.source import Source
from model.formats.registry import FORMATS
from model.formats.write_back import dspace
from model.formats.write_back.terms import Amended, CannotAmendError, PredictedTerms, Term
from model.record import Record
from service.bulk.outcomes import NOT_WRITTEN, Outcome, OutputChunk
from service.engine.results import failed

WRITABLE = "MARC 21 (binary or XML), RIS, BibTeX, CSV, TSV and JSON Lines"

_CONTROL = re.compile(r"[\0-\x1f\x7f-\x9f]")


class WriteBackWriter:
    """Writes each record back with its additions or, with `into`, as a row for DSpace to import."""

    def __init__(self, thesaurus_name: str | None = None, into: str | None = None) -> None:
        self.thesaurus_name, self.into = thesaurus_name, into
        self.header = self.opening = b"" if into is None else dspace.import_header(into)

    def checked(self, entries: Iterator[Entry], notify: Notify) -> Iterator[Entry]:
        """The same entries, unless the first shows that their file cannot be written back."""
        first = next(entries, None)
        if first is None:
            raise HyansError("there are no records to write back")
        source = _source(first)
        name, header = source.format, source.header
        if name == "jsonl" and not source.text:
            name = "json"  # Its lines are whole documents, such as pages of an API, not records.
        if not FORMATS[name].write_back:
            raise HyansError(
                f"{first.file} is in the format {name}, and --write-back can write only {WRITABLE}"
            )
        if self.into and not header:
            raise HyansError(f"--into needs a DSpace export, and {first.file} is {name}, not CSV")
        if self.into and header:
            dspace.check_export(header.names, self.into, notify)
        elif header and header.names[:2] == ["id", "collection"]:
            notify("For a file that DSpace can import, add --into with the field for the phrases.")
        yield first
        yield from entries

    def encode(self, outcomes: Sequence[Outcome]) -> OutputChunk:
        chunk, pieces = OutputChunk(), []
        for outcome in outcomes:
            entry, result, source = outcome.entry, outcome.result, _source(outcome.entry)
            where = f"{entry.file}, line {entry.row.line}: record {result['id']}"
            notices: list[str] = []
            try:
                amended = self._amend(source, self._predicted_terms(outcome), notices.append)
            except CannotAmendError as error:
                amended = Amended.left_out() if self.into else Amended.unchanged(source)
                message = f"{where} is left as it was: {error}"
                result = failed(result["id"], result["model"], NOT_WRITTEN, message)
            pieces.append(amended.data)
            chunk.amended += amended.gained
            chunk.copied += share_of_input(entry)
            chunk.messages += [f"{where}: {notice}" for notice in notices]
            chunk.count(result)
        chunk.data = b"".join(pieces)
        return chunk

    def advice(self, amended: int) -> str | None:
        """What the user should know before importing a file with this many amended records."""
        if self.into and amended > dspace.ROWS_IN_AN_IMPORT:
            return (
                f"By default DSpace takes {dspace.ROWS_IN_AN_IMPORT:,} rows in one import; "
                "raise its limit, or import the file in parts."
            )
        return None

    def _amend(self, source: Source, predicted: PredictedTerms, notify: Notify) -> Amended:
        if self.into:
            return dspace.import_row(self.into, source, predicted, notify)
        if not predicted and not source.header:  # A table's row gets our columns even so.
            return Amended.unchanged(source)
        amend = FORMATS[source.format].write_back
        assert amend, "the format has been checked"
        if predicted and not source.text:
            raise CannotAmendError("it shares its place in the file with other records")
        return amend(source, predicted, notify)

    def _predicted_terms(self, outcome: Outcome) -> PredictedTerms:
        result = outcome.result
        phrases = [
            Term(_on_one_line(phrase["text"]), phrase["kind"], phrase["score"])
            for phrase in result["keyphrases"]
        ]
        subjects = [
            Term(_on_one_line(subject["label"]), "subject", subject["score"], subject["uri"])
            for subject in result.get("subjects", [])
        ]
        record = outcome.record or Record()
        return PredictedTerms(record, phrases, subjects, result["model"], self.thesaurus_name)


def share_of_input(entry: Entry) -> int:
    """How many characters of its file an entry stands for, with what lies round its record."""
    source = _source(entry)
    return len(source.before) + len(source.text) + len(source.after)


def _source(entry: Entry) -> Source:
    assert entry.source, "the input is read with its source"
    return entry.source


def _on_one_line(text: str) -> str:
    """A line break or a control character in a label would end a field of RIS or MARC."""
    return " ".join(_CONTROL.sub(" ", text).split())
