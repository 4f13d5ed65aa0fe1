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
from model.text.tokens import Tokens, split, tokenise
from model.text.words import PLACEHOLDERS

_CHARACTERS_PER_TOKEN = 12  # Generous: only text that no window could reach is dropped.
_GLOSS = re.compile(r"\s\([^()]*\)$")  # "graph neural networks (GNNs)"
_LABEL = re.compile(r"[^\W_](?:[\w\s/&'+#*\-–]|(?<=\d)\.(?=\d)|(?<=\b[A-Z])\.(?= [a-z]{3}))*")


class Example(NamedTuple):
    title: str
    body: str
    joined_labels: str
    size: int  # In tokens.
    lost_labels: int = 0  # Those that the model could never write.

    @property
    def labels(self) -> list[str]:
        return self.joined_labels.split("\n")

    def tokens(self, limit: int, *, title_only: bool = False) -> Tokens:
        body = "" if title_only and split(self.title) else self.body
        return tokenise({"title": self.title, "abstract": body})[:limit]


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


def read_datasets(
    paths: Sequence[Path], window_tokens: int, report: Callable[[str], None]
) -> list[Dataset]:
    datasets = [_read_dataset(path, window_tokens, report) for path in paths]
    if not any(dataset.examples for dataset in datasets):
        names = ", ".join(map(str, paths))
        raise HyansError(f"no record in {names} has both text and a usable keyphrase")
    return datasets


def example_of(record: Record, window_tokens: int) -> Example:
    """Raises ValueError, with the reason, for a record that can teach nothing."""
    texts = {name: clean(raw, name).text for name, raw in record.fields().items()}
    title, reach = texts.pop("title", ""), window_tokens * _CHARACTERS_PER_TOKEN
    title, body = title[:reach], " ".join(texts.values())[:reach]
    labels = _labels(record.keyphrases)
    writable = [label for label in labels if _is_writable(label)]
    size = len(split(f"{title} {body}"))
    example = Example(title, body, "\n".join(writable), size, len(labels) - len(writable))
    if not any(map(str.isalnum, example.title + example.body)):
        raise ValueError("its title, abstract and text hold no words")
    if not example.joined_labels:
        raise ValueError(f"none of its keyphrases is a phrase of 1 to {LONGEST_PHRASE} words")
    return example


def _read_dataset(path: Path, window_tokens: int, report: Callable[[str], None]) -> Dataset:
    examples, unusable = [], 0

    def count(problem: str) -> None:
        nonlocal unusable
        unusable += 1
        report(problem)

    for where, record in read_placed(path, count):
        try:
            examples.append(example_of(record, window_tokens))
        except ValueError as reason:
            count(f"{where}: {reason}")
    return Dataset(path.name.partition(".")[0], examples, unusable)


def _labels(keyphrases: Sequence[str]) -> list[str]:
    """Subdivided headings and lists typed into one label are split. A single comma is left, as it
    may be that of an inverted heading, "Education, Higher", whose halves mean nothing."""
    parts: list[str] = []
    for keyphrase in keyphrases:
        text = clean(keyphrase, "title").text
        is_list = len(keyphrases) == 1 or text.count(",") > 1
        parts += re.split(r"; | ?-- ?| [–—] " + "|, " * is_list, text)
    return [_GLOSS.sub("", part).strip(' ."') for part in parts]


def _is_writable(label: str) -> bool:
    hides_numbers = any(placeholder in label for placeholder in PLACEHOLDERS)
    return (
        bool(_LABEL.fullmatch(label)) and not hides_numbers and len(split(label)) <= LONGEST_PHRASE
    )
