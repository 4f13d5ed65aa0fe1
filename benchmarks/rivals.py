"""YAKE's and KeyBERT's phrases, as rows for `hyans evaluate --predictions`."""

import sys
from collections.abc import Callable, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import orjson
import typer

from model.formats.labelled import read_labelled
from model.record import Record

Extractor = Callable[[Sequence[Record]], list[list[str]]]

SENTENCE_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


class Rival(StrEnum):
    YAKE = "yake"
    KEYBERT = "keybert"


def yake_extractor(top: int, max_words: int = 3) -> Extractor:
    from yake import KeywordExtractor

    extractor = KeywordExtractor(lan="en", n=max_words, top=top)
    return lambda records: [
        [phrase for phrase, _ in extractor.extract_keywords(_text(record))] for record in records
    ]


def keybert_extractor(top: int, max_words: int = 2, device: str = "cpu") -> Extractor:
    """Loads KeyBERT. Given many records in one call, it embeds each distinct candidate once."""
    from keybert import KeyBERT
    from keybert.backend import SentenceTransformerBackend
    from sentence_transformers import SentenceTransformer

    encoder = SentenceTransformer(SENTENCE_ENCODER, device=device)
    keybert = KeyBERT(SentenceTransformerBackend(encoder, batch_size=128))

    def extract(records: Sequence[Record]) -> list[list[str]]:
        texts = [_text(record) for record in records]
        found = keybert.extract_keywords(texts, keyphrase_ngram_range=(1, max_words), top_n=top)
        lists = [found] if len(texts) == 1 else found  # It unwraps a list of one.
        return [[phrase for phrase, _ in scored] for scored in lists]

    return extract


def _text(record: Record) -> str:
    """Joins a record's fields with full stops, so that the title does not run into the abstract."""
    return ". ".join(field.rstrip(" .") for field in record.fields().values()) + "."


def main(
    rival: Rival,
    gold: list[Path],
    top: Annotated[int, typer.Option(min=1, help="Phrases a record.")] = 50,
    max_words: Annotated[
        int | None, typer.Option(min=1, show_default="3 for YAKE, 2 for KeyBERT")
    ] = None,
) -> None:
    """Print a rival's ranked phrases for labelled records, as JSON Lines."""
    load = yake_extractor if rival is Rival.YAKE else keybert_extractor
    extract = load(top, max_words) if max_words else load(top)
    for path in gold:
        records = list(read_labelled(path, lambda why: print(why, file=sys.stderr)))
        for record, phrases in zip(records, extract(records), strict=True):
            print(orjson.dumps({"id": record.id, "keyphrases": phrases}).decode())
        sys.stdout.flush()


if __name__ == "__main__":
    typer.run(main)
