"""`hyans predict`: files of records to one result for each."""

import logging
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from model.errors import HyansError
from service.commands.flags import Device, DeviceFlag, EncodingFlag, ModelFlag
from service.commands.streams import KILLED_BY_SIGNAL, ending_at_closed_pipe
from service.loading import loading

if TYPE_CHECKING:
    from service.bulk.writers import Writer
    from service.engine.options import Options

SOME_RECORDS_FAILED = 1

_CATALOGUE_SUFFIXES = (".mrc", ".marc", ".ris", ".bib", ".bibtex")
_PACKED_SUFFIXES = (".gz", ".xz", ".bz2", ".zip")


def _reading(description: str, metavar: str = "NAME", *names: str) -> Any:
    return typer.Option(*names, help=description, metavar=metavar, rich_help_panel="Reading")


def _phrases(description: str, metavar: str | None = None, **limits: Any) -> Any:
    panel = "Phrases and subjects"
    return typer.Option(help=description, metavar=metavar, rich_help_panel=panel, **limits)


def _writing(description: str, metavar: str | None, *names: str) -> Any:
    return typer.Option(*names, help=description, metavar=metavar, rich_help_panel="Writing")


def predict(
    inputs: Annotated[
        list[str],
        typer.Argument(
            metavar="INPUT...", help="Files of records, or folders of them; - is stdin."
        ),
    ],
    output: Annotated[
        Path | None,
        _writing(
            "JSON Lines, or CSV if the name ends in `.csv`; stdout if not given. "
            "The same command resumes.",
            "FILE",
            "--output",
            "-o",
        ),
    ] = None,
    write_back: Annotated[
        bool,
        _writing("Write INPUT in its own format, with the phrases added.", None, "--write-back"),
    ] = False,
    into: Annotated[
        str | None,
        _writing("With --write-back, make a DSpace export into an import of this field.", "FIELD"),
    ] = None,
    format_name: Annotated[
        str | None,
        _reading(
            "Such as jsonl, csv, marc, marcxml, ris, bibtex or text; an unknown name "
            "lists them all. Found from the file if not given.",
            "NAME",
            "--format",
        ),
    ] = None,
    encoding: EncodingFlag = None,
    id_field: Annotated[str | None, _reading("The column, key or element of the id.")] = None,
    title_field: Annotated[str | None, _reading("Likewise for the title.")] = None,
    abstract_field: Annotated[str | None, _reading("Likewise for the abstract.")] = None,
    text_field: Annotated[str | None, _reading("Likewise for the full text.")] = None,
    shard: Annotated[
        str, _reading("Take the records whose ordinal, from 0, is I modulo N.", "I/N")
    ] = "0/1",
    skip_indexed: Annotated[
        bool, _reading("Skip the records that already have keywords.", "", "--skip-indexed")
    ] = False,
    max_present: Annotated[int, _phrases("Most present phrases, 0 to 100.")] = 10,
    max_absent: Annotated[int, _phrases("Most absent phrases, 0 to 100.")] = 5,
    min_present: Annotated[
        int, _phrases("Fill the model's own choice up to this many present phrases.")
    ] = 1,
    min_score: Annotated[
        float | None, _phrases("Take all phrases from this score up, in place of the model's cut.")
    ] = None,
    thesaurus: Annotated[
        str | None,
        _phrases(
            "Also give subjects from this thesaurus: a file, or a folder from `hyans learn`. "
            "`NAME=PATH` names it for MARC's $2.",
            "PATH",
        ),
    ] = None,
    max_subjects: Annotated[int, _phrases("Most subjects, 0 to 100.")] = 10,
    beam_width: Annotated[int | None, _phrases("1 to 120, in place of the model's own.")] = None,
    max_windows: Annotated[
        int, _phrases("Most windows of a long text that the model reads.", min=1)
    ] = 16,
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
        int | None,
        typer.Option(min=1, help="Cores to use.", show_default="all usable; on a GPU, up to 4"),
    ] = None,
) -> None:
    """Find the keyphrases of every record in files, and write one result for each, in order.

    Exits with 0 when finished, 1 when finished but some records could not be read or written
    back, and 2 when it could not run.
    """
    with loading():
        from model.formats.common.layouts import FieldNames
        from model.formats.registry import FORMATS
        from service.bulk.inputs import Inputs, ReadingSettings, Shard, list_files
        from service.bulk.run import BulkRun
        from service.bulk.task import THESAURUS, EngineSettings, Task

    if format_name is not None and format_name not in FORMATS:
        raise HyansError(f"--format must be one of {', '.join(FORMATS)}, not {format_name!r}")
    options = _checked_options(
        max_present=max_present,
        max_absent=max_absent,
        min_present=min_present,
        min_score=min_score,
        thesaurus=None if thesaurus is None else THESAURUS,
        max_subjects=max_subjects,
        beam_width=beam_width,
        exclude=exclude or [],
        offset_unit=offset_unit,
        check_language=check_language,
        explain=explain,
    )
    thesaurus_name, thesaurus_path = (None, None) if thesaurus is None else _named(thesaurus)
    output = None if output == Path("-") else output
    files, share = list_files(inputs, output), Shard.parse(shard)
    if write_back:
        if len(files) > 1 or share.count > 1:
            raise HyansError(
                "--write-back makes one whole file from one; give one INPUT, no --shard"
            )
        writer = _write_back_writer(output, thesaurus_name, into)
    elif into is not None:
        raise HyansError("--into needs --write-back")
    else:
        writer = _result_writer(output, with_subjects=thesaurus is not None)

    names = FieldNames(id_field, title_field, abstract_field, text_field)
    reading = ReadingSettings(format_name, names, encoding, keep_source=write_back)
    engine = EngineSettings(model, device.value, max_windows, thesaurus_path)
    task = Task(engine, options, writer, skip_indexed)
    run = BulkRun(Inputs(files, reading), share, output, task, threads)
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(KILLED_BY_SIGNAL + number))
    with ending_at_closed_pipe():
        faultless = run.execute()
    if not faultless:
        raise typer.Exit(SOME_RECORDS_FAILED)


def _named(thesaurus: str) -> tuple[str, Path]:
    """Splits `NAME=PATH`. A path alone is named after its file: `stw.ttl.gz` is `stw`."""
    name, _, path = thesaurus.partition("=")
    if name and path and not Path(thesaurus).exists():
        return name, Path(path)
    return Path(thesaurus).absolute().name.partition(".")[0] or "local", Path(thesaurus)


def _write_back_writer(output: Path | None, thesaurus: str | None, into: str | None) -> "Writer":
    from service.bulk.write_back import WriteBackWriter

    if output and output.suffix.casefold() in _PACKED_SUFFIXES:
        raise HyansError(f"cannot write {output.suffix} files; pack the output afterwards")
    return WriteBackWriter(thesaurus, into)


def _result_writer(output: Path | None, with_subjects: bool) -> "Writer":
    from service.bulk.writers import result_writer

    if output and output.suffix.casefold() in _CATALOGUE_SUFFIXES:
        logging.getLogger("hyans").warning(
            "%s will hold JSON Lines, whatever its name; for the input's own format with the "
            "phrases added, use --write-back",
            output,
        )
    return result_writer(output, with_subjects)


def _checked_options(**values: object) -> "Options":
    from pydantic import ValidationError

    from service.engine.options import Options

    try:
        return Options.model_validate(values)
    except ValidationError as error:
        fault = error.errors()[0]
        raise HyansError(f"--{str(fault['loc'][0]).replace('_', '-')}: {fault['msg']}") from None
