"""`python -m benchmarks.thesaurus`: the shipped rankers, and every figure of docs/thesauri.md."""

import sys
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.table import figure, markdown
from benchmarks.thesaurus import accuracy, cost, shipped
from benchmarks.thesaurus.annif import Annif
from benchmarks.thesaurus.datasets import IndexedCollection, RememberingModel, log
from model.errors import HyansError
from model.storage import write_atomically
from model.thesaurus.folder.format import write_folder
from model.thesaurus.ranking.ranker import (
    SHIPPED_FILE,
    ranker_name,
    rankers_from_json,
    rankers_to_json,
    shipped_rankers,
)
from service.commands.flags import ModelFlag
from service.engine.engine import Engine

Folders = Annotated[
    list[Path], typer.Argument(help="Each with `thesaurus.*`, `train.*` and the split to score.")
]
HeldOutFlag = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="For each thesaurus, rankers that were fitted without it."),
]
SplitFlag = Annotated[str, typer.Option(help="The name of the file to score, before its suffix.")]

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode="markdown")


@app.command()
def fit(
    folders: Folders,
    all_fields: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A folder with no off-topic record.")
    ] = None,
    held_out: HeldOutFlag = None,
    records: Annotated[int, typer.Option(min=20, help="Examples from each `train`.")] = 1200,
    steps: Annotated[
        int, typer.Option(min=1, help="Of training; twice as many without records.")
    ] = 3000,
    out: Path = SHIPPED_FILE,
    model: ModelFlag = None,
) -> None:
    """Fit the rankers that ship. The model must have towers."""
    reader = _model(model)
    if reader.parts.towers is None:
        raise HyansError("the model has no towers, and two of the rankers need them")
    cases = shipped.gather_cases(
        list(map(IndexedCollection, folders)), all_fields or [], reader, records
    )
    names = {
        towers: [ranker_name(towers=towers, records=records) for records in (False, True)]
        for towers in (True, False)
    }
    rankers = shipped.fit_rankers(list(cases.values()), names[True] + names[False], steps)
    write_atomically(out, rankers_to_json(rankers))
    if held_out and len(cases) > 1:
        held_out.mkdir(parents=True, exist_ok=True)
        for name in cases:
            others = [some for other, some in cases.items() if other != name]
            rankers = shipped.fit_rankers(others, names[True], steps)
            write_atomically(held_out / f"{name}.json", rankers_to_json(rankers))


@app.command()
def score(
    folders: Folders,
    split: SplitFlag = "valid",
    records: Annotated[
        list[int] | None,
        typer.Option(min=0, help="To learn from; repeatable.", show_default="0, 300 and all"),
    ] = None,
    held_out: HeldOutFlag = None,
    annif: Annotated[
        Path | None, typer.Option(metavar="PROGRAM", help="Run this Annif beside hyans.")
    ] = None,
    model: ModelFlag = None,
) -> None:
    """Print a Markdown table of how well subjects are suggested."""
    reader = _model(model)
    header = ["Thesaurus", "Records learned from", "F1@5", "NDCG", "F1@M", "M", "ECE"]
    rows = []
    for dataset in map(IndexedCollection, folders):
        train, gold = dataset.records("train"), dataset.records(split)
        sizes = [min(size, len(train)) for size in records or (0, 300, len(train))]
        rankers = shipped_rankers()
        if held_out:
            rankers = rankers_from_json((held_out / f"{dataset.name}.json").read_bytes())
        thesauri = accuracy.learned_thesauri(dataset, sizes, reader, rankers)
        with tempfile.TemporaryDirectory() as folder:
            rival = Annif(annif, dataset, Path(folder)) if annif else None
            for size, (learned, thesaurus) in zip(sizes, thesauri, strict=True):
                scores = accuracy.score(thesaurus, gold, reader)
                row = [dataset.name, f"{size:,}"]
                row += [f"{scores.metrics[name]:.1f}" for name in ("f1@5", "ndcg", "f1@m")]
                row += [f"{scores.predicted:.1f}", f"{scores.calibration_error or 0:.3f}"]
                if rival:
                    theirs, rate = rival.train_and_score(train[:size], gold)
                    row += [f"{theirs.metrics[name]:.1f}" for name in ("f1@5", "ndcg")]
                    write_folder(Path(folder) / "learned", learned, reader.parts)
                    our_rate = cost.predict_rate(Path(folder) / "learned", gold, model)
                    row += [figure(our_rate), figure(rate), f"{figure(our_rate / rate)}x"]
                log(" | ".join(row))
                rows.append(row)
    if annif:
        header += ["Annif: F1@5", "Annif: NDCG", "Records a CPU second", "Annif's", "Ratio"]
    print(markdown(header, rows))


@app.command("cost")
def measure_cost(
    folder: Annotated[Path, typer.Argument(help="With `thesaurus.*`, `train.*` and the split.")],
    split: SplitFlag = "valid",
    records: Annotated[int, typer.Option(min=1, help="To learn from.")] = 10_000,
    model: ModelFlag = None,
) -> None:
    """Print a Markdown table of time and memory, on one thread."""
    dataset = IndexedCollection(folder)
    sample = dataset.records(split)[: 8 * cost.BATCH]
    with tempfile.TemporaryDirectory() as scratch:
        thesauri = {"from its file": dataset.file("thesaurus"), "learned": Path(scratch) / "out"}
        rows = [cost.learn_folder(dataset, records, model, thesauri["learned"])]
        rows += cost.footprints(thesauri, sample, model)
        rows += cost.times(thesauri, sample, model)
    print(markdown(["Measure", "hyans", "Beside", "Ratio"], [row.cells() for row in rows]))


def _model(bundle: Path | None) -> RememberingModel:
    engine = Engine(bundle, "cpu", 1)
    return RememberingModel(engine.parts, engine.read_documents)


if __name__ == "__main__":
    try:
        app()
    except (HyansError, OSError) as error:
        sys.exit(f"benchmarks: {error}")
