"""`hyans evaluate`."""

import json
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from model.cores import usable_cores
from model.errors import HyansError
from model.evaluation.protocol import Protocol
from service.commands.flags import Device, DeviceFlag, EncodingFlag, ModelFlag, ThreadsFlag
from service.commands.streams import ending_at_closed_pipe, require_stdout
from service.engine.options import MAX_BEAM_WIDTH, Options

if TYPE_CHECKING:
    from model.evaluation.report import ScoreReport


def evaluate(
    gold: Annotated[
        list[str], typer.Argument(help="Files of records with keyphrases or subjects.")
    ],
    model: ModelFlag = None,
    predictions: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Score these JSON Lines, as given, not a model."),
    ] = None,
    thesaurus: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="Score subjects from this thesaurus or learned folder."),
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
    min_present: Annotated[
        int | None,
        typer.Option(min=0, max=100, show_default="1", help="As for `predict`; it bears on F1@M."),
    ] = None,
    uck: Annotated[
        bool, typer.Option("--uck", help="Count uncovered gold phrases too. Downloads BERT.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not tables.")] = False,
    encoding: EncodingFlag = None,
    device: DeviceFlag = Device.AUTO,
    threads: ThreadsFlag = None,
) -> None:
    """Score a model, or a file of predictions, against known keyphrases or subjects."""
    from model.evaluation.coverage import mean_uck
    from model.evaluation.report import ScoreReport
    from model.evaluation.scoring import score
    from model.evaluation.subjects import score_subjects
    from service import evaluation

    require_stdout()
    if predictions and (model or beam_width or min_present is not None):
        flags = "--model and --beam-width" if min_present is None else "--min-present"
        raise HyansError(f"--predictions is scored as given: leave out {flags}")
    files = evaluation.read_gold_files(gold, thesaurus, title_only=title_only, encoding=encoding)
    embed = evaluation.load_phrase_encoder(device, threads or usable_cores()) if uck else None
    if predictions:
        ask = evaluation.file_asker(predictions, files.values(), of_subjects=bool(thesaurus))
    else:
        from service.engine.engine import Engine

        engine = Engine(
            model, device.value, threads, thesauri={"gold": thesaurus} if thesaurus else {}
        )
        options = Options(beam_width=beam_width, thesaurus="gold" if thesaurus else None)
        if min_present is not None:
            options = options.model_copy(update={"min_present": min_present})
        ask = partial(evaluation.answers_of, engine, options=options)

    reports = {}
    for name, records in files.items():
        phrases, subjects = ask(name, records)
        report = ScoreReport(len(records), protocol)
        if phrases and all(record.keyphrases for record in records):
            report.scores = score(records, *phrases, protocol, stemmed_gold=stemmed_gold)
            if embed:
                report.uck = mean_uck(records, phrases.cuts, embed, stemmed_gold=stemmed_gold)
        if subjects and thesaurus:
            report.subjects = score_subjects([record.subjects for record in records], *subjects)
        reports[name] = report
    with ending_at_closed_pipe():
        print(_as_text(reports, as_json=as_json), end="")


def _as_text(reports: dict[str, "ScoreReport"], *, as_json: bool) -> str:
    from rich.console import Console

    if as_json:
        return json.dumps({name: report.as_json() for name, report in reports.items()}) + "\n"
    console = Console()
    with console.capture() as captured:
        for name, report in reports.items():
            console.print(report.heading(name), soft_wrap=True)
            for table in report.tables():
                console.print(table)
    return captured.get()
