"""Labelled records, cleaned once and held as text, which is smaller than any array of features."""

import hashlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from model.errors import HyansError
from model.formats.labelled import read_placed
from model.record import Record
from model.text.cleaning import clean
from model.text.phrases import LONGEST_PHRASE
from model.text.tokens import LATEST, Tokeniser, Tokens
from model.text.words import PLACEHOLDERS, Kind

_CHARACTERS_PER_TOKEN = 12  # Generous: only text that no window could reach is dropped.
_GLOSS = re.compile(r"\s\([^()]*\)$")  # "graph neural networks (GNNs)"
_DIVIDER = re.compile(r"; | ?-- ?| [–—] |\n")
_DIVIDER_OR_COMMA = re.compile(f"{_DIVIDER.pattern}|, ")
# Quotes and full stops round a label, but for those of ".NET" and "U.S.".
_WRAPPING = re.compile(r'^(?:[ "]|\.(?!NET))+|(?:[ "]|(?<![A-Z]\.[A-Z])\.)+$')
_VERSION_1_LABEL = re.compile(
    r"[^\W_](?:[\w\s/&'+#*\-–]|(?<=\d)\.(?=\d)|(?<=\b[A-Z])\.(?= [a-z]{3}))*"
)


class Example(NamedTuple):
    """A record as training holds it."""

    title: str
    body: str
    joined_labels: str
    size: int  # In tokens.
    lost_labels: int = 0  # Those that the model could never write.
    tokeniser: Tokeniser = LATEST

    @property
    def labels(self) -> list[str]:
        return self.joined_labels.split("\n")

    def tokens(self, limit: int, *, title_only: bool = False, untitled: bool = False) -> Tokens:
        """The first `limit` tokens. A field is left out only if the other one has any."""
        title = "" if untitled and self.tokeniser.split(self.body[:100]) else self.title
        body = "" if title_only and self.tokeniser.split(title) else self.body
        return self.tokeniser.tokenise({"title": title, "abstract": body})[:limit]


@dataclass(frozen=True)
class Dataset:
    """The examples of one file."""

    name: str
    examples: list[Example]
    unusable: int = 0

    def summary(self) -> dict[str, str | int]:
        digest = hashlib.sha256()
        for example in self.examples:
            digest.update("\0".join([*example[:3], ""]).encode())
        return {"name": self.name, "records": len(self.examples), "sha256": digest.hexdigest()}


@dataclass(frozen=True)
class DatasetReader:
    """Reads files of labelled records, and reports each row that it cannot use."""

    window_tokens: int
    report: Callable[[str], None]
    tokeniser: Tokeniser = LATEST
    encoding: str | None = None

    def read(self, paths: Sequence[Path], purpose: str) -> list[Dataset]:
        datasets = [self._read_file(path) for path in paths]
        examples = [example for dataset in datasets for example in dataset.examples]
        if not examples:
            names = ", ".join(map(str, paths))
            raise HyansError(f"no record in {names} has both text and a usable keyphrase")
        unusable = sum(dataset.unusable for dataset in datasets)
        self.report(
            f"Read {len(examples):,} {purpose} records; {unusable:,} rows could not be used"
        )
        if lost := sum(example.lost_labels for example in examples):
            self.report(f"Left out {lost:,} of their keyphrases, for punctuation or length")
        return datasets

    def _read_file(self, path: Path) -> Dataset:
        examples, unusable = [], 0

        def count(problem: str) -> None:
            nonlocal unusable
            unusable += 1
            self.report(problem)

        for where, record in read_placed(path, count, self.encoding):
            try:
                examples.append(example_of(record, self.window_tokens, self.tokeniser))
            except ValueError as reason:
                count(f"{where}: {reason}")
        return Dataset(path.name.partition(".")[0], examples, unusable)


def example_of(record: Record, window_tokens: int, tokeniser: Tokeniser = LATEST) -> Example:
    """Raises ValueError, with the reason, for a record that can teach nothing."""
    texts = {
        name: clean(raw, name, tokeniser.version).text for name, raw in record.fields().items()
    }
    title, reach = texts.pop("title", ""), window_tokens * _CHARACTERS_PER_TOKEN
    title, body = title[:reach], " ".join(texts.values())[:reach]
    labels = _labels(record.keyphrases, tokeniser.version)
    writable = [label for label in labels if _is_writable(label, tokeniser)]
    size = len(tokeniser.split(f"{title} {body}"))
    lost = len(labels) - len(writable)
    example = Example(title, body, "\n".join(writable), size, lost, tokeniser)
    if not any(map(str.isalnum, example.title + example.body)):
        raise ValueError("its title, abstract and text hold no words")
    if not example.joined_labels:
        raise ValueError(f"none of its keyphrases is a phrase of 1 to {LONGEST_PHRASE} words")
    return example


def _labels(keyphrases: Sequence[str], tokenisation: int) -> list[str]:
    """The record's keyphrases, with subdivided headings and lists typed into one label split.

    A single comma is left, as it may be that of an inverted heading, "Education, Higher", whose
    halves mean nothing.
    """
    parts: list[str] = []
    for keyphrase in keyphrases:
        text = clean(keyphrase, "title", tokenisation).text
        is_list = len(keyphrases) == 1 or text.count(",") > 1
        parts += (_DIVIDER_OR_COMMA if is_list else _DIVIDER).split(text)
    labels = [_GLOSS.sub("", part) for part in parts]
    if tokenisation == 1:
        return [label.strip(' ."') for label in labels]
    if len(labels) > 2 and all(label.isupper() for label in labels):  # Not all are acronyms.
        labels = [label.lower() for label in labels]
    return [_WRAPPING.sub("", label) for label in labels]


def _is_writable(label: str, tokeniser: Tokeniser) -> bool:
    """Whether the model could give this label as a phrase."""
    tokens = tokeniser.split(label)
    if not 0 < len(tokens) <= LONGEST_PHRASE or any(hidden in label for hidden in PLACEHOLDERS):
        return False
    if tokeniser.version == 1:
        return bool(_VERSION_1_LABEL.fullmatch(label))
    return Kind.MARK not in map(tokeniser.rules.kind_of, tokens)
