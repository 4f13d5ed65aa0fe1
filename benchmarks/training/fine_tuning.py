"""What a few hundred of one's own records bring, and what they cost other fields.

Run it as `python -m benchmarks.training.fine_tuning OWN OTHER...`.
"""

import random
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer

from benchmarks.table import markdown
from benchmarks.training.experiments import HEADINGS, served_scores, trained_bundle
from export.bundle import open_bundle
from model.record import Record
from model.training.config import load_config
from service.engine import BUNDLED_MODEL
from service.engine.engine import Engine
from service.engine.options import Options
from service.evaluation import read_gold

_OTHER_RECORDS = 300


def main(
    own: Annotated[Path, typer.Argument(help="The labelled records to fine-tune on.")],
    others: Annotated[list[Path], typer.Argument(help="Labelled records of other fields.")],
    model: Annotated[Path, typer.Option(help="The bundle to start from.")] = BUNDLED_MODEL,
) -> None:
    """Print a Markdown table. Of OWN, half trains, a tenth validates and the rest is scored."""
    records = read_gold(own)
    random.Random(0).shuffle(records)
    half, more = len(records) // 2, len(records) * 6 // 10
    train, valid = records[:half], records[half:more]
    scored = {f"{own.stem}, its own": records[more:]}
    scored |= {path.stem: read_gold(path)[:_OTHER_RECORDS] for path in others}
    base, rows = open_bundle(model).trained_model(), []
    with trained_bundle(load_config("fine-tune"), train, valid, base) as tuned:
        for name, sample in scored.items():
            pairs = zip(_figures(model, sample), _figures(tuned, sample), strict=True)
            rows.append([name, str(len(sample)), *(f"{a:.1f} → {b:.1f}" for a, b in pairs)])
    print(markdown(["Collection", "Scored", *HEADINGS, "Phrases a record"], rows))


def _figures(bundle: Path, records: list[Record]) -> list[float]:
    results = Engine(bundle, "cpu", 1).predict(records, Options())
    return [*served_scores(bundle, records), fmean(len(one["keyphrases"]) for one in results)]


if __name__ == "__main__":
    typer.run(main)
