"""`hyans evaluate`."""

import json
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from model.cores import usable_cores
from model.errors import HyansError
from model.evaluation.protocol import Protocol
from service.commands.flags import Device, DeviceFlag, ModelFlag, ThreadsFlag
from service.engine.options import MAX_BEAM_WIDTH

if TYPE_CHECKING:
    from model.evaluation.report import ScoreReport


def evaluate(
    gold: Annotated[list[str], typer.Argument(help="Files of records with their keyphrases.")],
    model: ModelFlag = None,
    predictions: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Score these JSON Lines, as given, not a model."),
    ] = None,
    protocol: Annotated[Protocol, typer.Option(help="Whose way of counting.")] = Protocol.CHAN,
    stemmed_gold: Annotated[
        bool, typer.Option("--stemmed-gold", help="All GOLD holds stems, as SemEval does.")
    ] = False,
    title_only: Annotated[
        bool, typer.Option("--title-only", help="Cut each record down to its title.")
    ] = False,
    beam_width: Annotated[
        int | None, typer.Option(min=1, max=MAX_BEAM_WIDTH, show_default="the model's")
    ] = None,
    uck: Annotated[
        bool, typer.Option("--uck", help="Count uncovered gold phrases too. Downloads BERT.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not tables.")] = False,
    device: DeviceFlag = Device.AUTO,
    threads: ThreadsFlag = None,
) -> None:
    """Score a model, or a file of predictions, against the keyphrases that authors chose."""
    from model.evaluation.coverage import mean_uck
    from model.evaluation.report import ScoreReport
    from model.evaluation.scoring import score
    from service import evaluation

    if predictions and (model or beam_width):
        raise HyansError("--predictions is scored as given: leave out --model and --beam-width")
    files = {name: evaluation.read_gold(Path(name), title_only=title_only) for name in gold}
    embed = evaluation.load_phrase_encoder(device, threads or usable_cores()) if uck else None
    if predictions:
        ask = partial(evaluation.ask_file, evaluation.read_predictions(predictions, files.values()))
    else:
        from service.engine.engine import Engine

        engine = Engine(model, device.value, threads)
        ask = partial(evaluation.ask_engine, engine, beam_width=beam_width)

    reports = {}
    for name, records in files.items():
        rankings, cuts = ask(name, records)
        scores = score(records, rankings, cuts, protocol, stemmed_gold=stemmed_gold)
        uncovered = mean_uck(records, cuts, embed, stemmed_gold=stemmed_gold) if embed else None
        reports[name] = ScoreReport(len(records), protocol, scores, uncovered)
    _print(reports, as_json=as_json)


def _print(reports: dict[str, "ScoreReport"], *, as_json: bool) -> None:
    from rich.console import Console

    if as_json:
        print(json.dumps({name: report.as_json() for name, report in reports.items()}))
        return
    console = Console()
    for name, report in reports.items():
        console.print(report.heading(name), soft_wrap=True)
        console.print(report.table())
