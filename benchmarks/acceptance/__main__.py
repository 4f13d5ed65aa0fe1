"""`python -m benchmarks.acceptance`: the shipped ranker of acceptance, and how well it does."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.acceptance.examples import gather_examples
from benchmarks.acceptance.fitting import fit, held_out_nearness
from benchmarks.acceptance.verdicts import ACCEPTED, VERDICTS_FILE, WRONG, verdicts_on
from benchmarks.table import markdown
from benchmarks.workload import read_sample
from model.decoding.acceptance import SHIPPED_FILE, Acceptance
from model.errors import HyansError
from model.storage import write_atomically
from service.commands.flags import ModelFlag
from service.engine import BUNDLED_MODEL

_LEAST_COSINES = (-1, 0.4, 0.52, 0.6, 0.7)

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode="markdown")


@app.command()
def main(
    files: Annotated[list[Path], typer.Argument(help="They hold the records that were judged.")],
    verdicts: Annotated[
        Path, typer.Option(help="Records' keys, letters and phrases.")
    ] = VERDICTS_FILE,
    out: Annotated[Path, typer.Option(help="The ranker is written over this file.")] = SHIPPED_FILE,
    model: ModelFlag = None,
) -> None:
    """Fit the ranker, and print a Markdown table of its cross-validation."""
    judged = verdicts_on(read_sample(files, sys.maxsize), verdicts)
    examples = gather_examples(judged, model or BUNDLED_MODEL)

    nearness, rows = held_out_nearness(examples), []
    for least in _LEAST_COSINES:
        if len(kept := examples.letters[nearness >= least]):
            shares = [f"{100 * (kept == letter).mean():.1f}" for letter in (ACCEPTED, WRONG)]
            rows.append([f"{least}", f"{len(kept):,}", *shares])
    print(markdown(["`least_cosine`", "Phrases kept", "Accepted, %", "Wrong, %"], rows))

    ranker = fit(examples.candidates, examples.letters == ACCEPTED)
    acceptance = Acceptance(landmarks=examples.landmarks, ranker=ranker)
    write_atomically(out, acceptance.model_dump_json(exclude_defaults=True).encode() + b"\n")


if __name__ == "__main__":
    try:
        app()
    except (HyansError, OSError) as error:
        sys.exit(f"benchmarks: {error}")
