"""Measures what the geometry and each addition bring.

Run it as `python -m benchmarks.training.ablation TRAIN VALID`.
"""

import random
from pathlib import Path
from statistics import fmean, stdev
from typing import Annotated, Any

import typer

from benchmarks.training.experiments import HEADINGS, train_and_score
from model.record import Record
from model.training.config import PRESETS, Config
from service.evaluation import read_gold

# Title-only examples add steps, so they are left out of every row.
SHARED = {"epochs": 1, "output_words": 2000, "subjects": 2000, "title_only_share": 0}
GEOMETRIES = {
    "HyANS_h: hyperbolic, hierarchy-aware": {},
    "HyANS: hyperbolic, plain attention": {"variant": "HyANS"},
    "CatSeq: Euclidean": {"variant": "CatSeq"},
}
ADDITIONS: dict[str, dict[str, Any]] = {
    "without token features": {"token_features": False},
    "without the span head": {"span_head": False},
    "without the phrase bank": {"subject_head": False},
    "with a fixed head in place of the towers": {"towers": False},
    "without split decoding": {"split_decoding": False},
    "without the learned ranker": {"learned_ranking": False},
    "without segments": {"segment_tokens": 0},
    "without masking and dropout": {"word_masking": 0, "hint_masking": 0, "dropout": 0},
    "with any absent phrase allowed": {"known_absent_only": False},
    "with pretrained word vectors": {"word_vectors": PRESETS["bundled"]["word_vectors"]},
}


def main(
    train: Annotated[Path, typer.Argument(help="A folder of training files.")],
    valid: Annotated[Path, typer.Argument(help="A folder of validation files.")],
    records: Annotated[int, typer.Option(help="Training records for each run.")] = 5000,
    only: Annotated[list[str] | None, typer.Option(help="Rows whose name holds this.")] = None,
    seeds: Annotated[int, typer.Option(help="Runs of each geometry.")] = 3,
) -> None:
    """Print a Markdown table. 500 validation records calibrate, and 1,000 others are scored."""
    training, validation = _shuffled(train)[:records], _shuffled(valid)
    data = (training, validation[:500], validation[500:1500])
    print(f"| Model | {' | '.join(HEADINGS)} |\n|---|---|---|---|", flush=True)
    for name, changes in (GEOMETRIES | ADDITIONS).items():
        if only and not any(part in name for part in only):
            continue
        runs = range(1, 1 + (seeds if name in GEOMETRIES else 1))
        scores = [train_and_score(Config(**SHARED | changes, seed=seed), *data) for seed in runs]
        print(f"| {name} | {' | '.join(map(_cell, zip(*scores, strict=True)))} |", flush=True)


def _shuffled(folder: Path) -> list[Record]:
    records = [record for path in sorted(folder.iterdir()) for record in read_gold(path)]
    random.Random(0).shuffle(records)
    return records


def _cell(values: tuple[float, ...]) -> str:
    return f"{fmean(values):.1f}" + (f" ± {stdev(values):.1f}" if len(values) > 1 else "")


if __name__ == "__main__":
    typer.run(main)
