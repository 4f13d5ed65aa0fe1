"""`hyans predict`: files of records to one result for each."""

import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from model.cores import usable_cores
from model.errors import HyansError
from model.formats.formats import FieldNames, Format
from service.commands.flags import Device, DeviceFlag, ModelFlag
from service.loading import loading

if TYPE_CHECKING:
    from service.engine.options import Options

SOME_ROWS_UNREADABLE = 1
KILLED_BY_SIGNAL = 128  # Shells add the signal's number.


def _reading(description: str, metavar: str = "NAME", *names: str) -> Any:
    return typer.Option(*names, help=description, metavar=metavar, rich_help_panel="Reading")


def _phrases(description: str, metavar: str | None = None) -> Any:
    return typer.Option(help=description, metavar=metavar, rich_help_panel="Phrases")


def predict(
    inputs: Annotated[
        list[str],
        typer.Argument(metavar="INPUT...", help="Files of records, compressed or not; - is stdin."),
    ],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="JSON Lines, or CSV if the name ends in `.csv`. The same command resumes.",
            show_default="stdout",
        ),
    ] = None,
    kind: Annotated[
        Format | None,
        _reading(f"{', '.join(Format)}. Found from the content if not given.", "NAME", "--format"),
    ] = None,
    id_field: Annotated[str | None, _reading("The column, key or element of the id.")] = None,
    title_field: Annotated[str | None, _reading("Likewise for the title.")] = None,
    abstract_field: Annotated[str | None, _reading("Likewise for the abstract.")] = None,
    text_field: Annotated[str | None, _reading("Likewise for the full text.")] = None,
    shard: Annotated[
        str, _reading("Take the records whose ordinal, from 0, is I modulo N.", "I/N")
    ] = "0/1",
    max_present: Annotated[int, _phrases("Most present phrases, 0 to 100.")] = 10,
    max_absent: Annotated[int, _phrases("Most absent phrases, 0 to 100.")] = 5,
    min_score: Annotated[
        float | None, _phrases("Take all phrases from this score up, in place of the model's cut.")
    ] = None,
    beam_width: Annotated[int | None, _phrases("1 to 120, in place of the model's own.")] = None,
    exclude: Annotated[
        list[str] | None, _phrases("A phrase never to return. May be repeated.", "PHRASE")
    ] = None,
    offset_unit: Annotated[
        Literal["codepoint", "utf16"], _phrases("What spans count.")
    ] = "codepoint",
    check_language: Annotated[
        bool, _phrases("--no-check-language also runs text that is not English.")
    ] = True,
    explain: Annotated[bool, _phrases("Add the words that attention weighed most.")] = False,
    model: ModelFlag = None,
    device: DeviceFlag = Device.AUTO,
    threads: Annotated[
        int | None, typer.Option(min=1, help="Cores to use.", show_default="all usable")
    ] = None,
) -> None:
    """Find the keyphrases of every record in files, and write one result for each, in order.

    Exits with 0 when finished, 1 when finished but some rows could not be read, and 2 when it
    could not run.
    """
    with loading():
        from service.bulk.inputs import Inputs, Shard
        from service.bulk.run import run
        from service.bulk.workers import Task
        from service.bulk.writers import writer_for

    options = _checked_options(
        max_present=max_present,
        max_absent=max_absent,
        min_score=min_score,
        beam_width=beam_width,
        exclude=exclude or [],
        offset_unit=offset_unit,
        check_language=check_language,
        explain=explain,
    )
    output = None if output == Path("-") else output
    files = Inputs(inputs, kind, FieldNames(id_field, title_field, abstract_field, text_field))
    task = Task(model, device.value, options, writer_for(output))
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(KILLED_BY_SIGNAL + number))
    try:
        all_read = run(files, Shard.parse(shard), output, task, threads or usable_cores())
    except BrokenPipeError:  # As when `head` has seen enough.
        raise typer.Exit(KILLED_BY_SIGNAL + signal.SIGPIPE) from None
    if not all_read:
        raise typer.Exit(SOME_ROWS_UNREADABLE)


def _checked_options(**values: object) -> "Options":
    from pydantic import ValidationError

    from service.engine.options import Options

    try:
        return Options.model_validate(values)
    except ValidationError as error:
        fault = error.errors()[0]
        raise HyansError(f"--{str(fault['loc'][0]).replace('_', '-')}: {fault['msg']}") from None
