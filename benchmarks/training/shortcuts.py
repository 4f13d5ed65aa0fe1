"""Measures what the two lossy shortcuts cost in F1.

Run it as `python -m benchmarks.training.shortcuts CHECKPOINT GOLD...`.
"""

import tempfile
from dataclasses import replace
from pathlib import Path

import typer

from benchmarks.table import markdown
from benchmarks.training.experiments import HEADINGS, served_scores
from export.exporter import export_bundle
from model.training.checkpoint import Checkpoint
from service.evaluation import read_gold


def main(checkpoint: Path, gold: list[Path]) -> None:
    """Print a Markdown table: the bundle as `hyans export` writes it, and without each shortcut."""
    model = Checkpoint.open(checkpoint).best_model()
    patient = replace(model, decoding=model.decoding.model_copy(update={"give_up_ratio": 0.01}))
    records, rows = [record for path in gold for record in read_gold(path)], []
    for name, variant, halve in (
        ("As exported", model, True),
        ("All weights in float32", model, False),
        ("Search that hardly gives up", patient, True),
    ):
        with tempfile.TemporaryDirectory() as folder:
            export_bundle(variant, Path(folder, "bundle"), "cpu", 1, halve=halve)
            scores = served_scores(Path(folder, "bundle"), records)
        rows.append([name, *(f"{value:.2f}" for value in scores)])
    print(markdown(["Bundle", *HEADINGS], rows))


if __name__ == "__main__":
    typer.run(main)
