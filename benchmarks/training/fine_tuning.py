"""Measures what a few hundred of one's own records bring.

Run it as `python -m benchmarks.training.fine_tuning FILE...`.
"""

import random
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.table import markdown
from benchmarks.training.experiments import HEADINGS, served_scores, train_and_score
from export.bundle import open_bundle
from model.training.config import load_config
from service.engine import BUNDLED_MODEL
from service.evaluation import read_gold


def main(
    files: Annotated[list[Path], typer.Argument(help="Labelled records, a collection a file.")],
    model: Annotated[Path, typer.Option(help="The bundle to start from.")] = BUNDLED_MODEL,
) -> None:
    """Print a Markdown table. Of each file, half trains, a tenth validates, the rest is scored."""
    base, rows = open_bundle(model).trained_model(), []
    for file in files:
        records = read_gold(file)
        random.Random(0).shuffle(records)
        half, more = len(records) // 2, len(records) * 6 // 10
        train, valid, scored = records[:half], records[half:more], records[more:]
        before = served_scores(model, scored)
        after = train_and_score(load_config("fine-tune"), train, valid, scored, base)
        changes = (f"{old:.1f} → {new:.1f}" for old, new in zip(before, after, strict=True))
        rows.append([file.stem, str(len(train)), str(len(scored)), *changes])
    print(markdown(["Collection", "Trained on", "Scored", *HEADINGS], rows))


if __name__ == "__main__":
    typer.run(main)
