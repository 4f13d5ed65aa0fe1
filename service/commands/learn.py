"""`hyans learn`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from model.errors import HyansError
from service.commands.flags import Device, DeviceFlag, EncodingFlag, ModelFlag, ThreadsFlag
from service.commands.streams import ending_at_closed_pipe

if TYPE_CHECKING:
    from model.record import Record
    from model.thesaurus.concepts import Concept
    from model.thesaurus.learning import Learned, StartStage


def learn(
    thesaurus: Annotated[
        Path,
        typer.Argument(help="SKOS, Annif's TSV or CSV, a list of labels, or a learned folder."),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write, or to replace.")],
    more_sources: Annotated[list[Path] | None, typer.Argument(hidden=True, metavar="")] = None,
    sources: Annotated[
        list[Path] | None,
        typer.Option("--from", metavar="FILE...", help="Records that have subjects from it."),
    ] = None,
    model: ModelFlag = None,
    encoding: EncodingFlag = None,
    device: DeviceFlag = Device.AUTO,
    threads: ThreadsFlag = None,
) -> None:
    """Prepare a thesaurus so that it loads at once, and learn from records indexed with it."""
    from model.thesaurus import learning
    from model.thesaurus.folder.format import LearnedFolder, check_writable, write_folder
    from model.thesaurus.index import ThesaurusIndex
    from model.thesaurus.loading import load_concepts
    from model.thesaurus.ranking.ranker import shipped_rankers
    from service.engine.engine import Engine

    # An option takes one value, so the other files of `--from FILE...` arrive as arguments.
    if more_sources and not sources:
        raise HyansError(f"one thesaurus is expected; put --from before {more_sources[0]}")
    paths = [*(sources or []), *(more_sources or [])]
    check_writable(out)
    engine = Engine(model, device.value, threads)
    with _progress() as progress:
        progress("Reading the files")
        concepts = load_concepts(thesaurus, _warn, encoding)
        records = LearnedFolder.open(thesaurus).records() if thesaurus.is_dir() else []
        records += _read_records(paths, concepts, encoding) if paths else []
        progress("Preparing the concepts")
        index = ThesaurusIndex.of(concepts, engine.parts)
        learned = learning.learn(
            concepts,
            index,
            records,
            engine.parts,
            engine.read_documents,
            shipped_rankers(),
            progress,
        )
        write_folder(out, learned, engine.parts)
    with ending_at_closed_pipe():
        _report(out, learned)


def _read_records(
    paths: list[Path], concepts: list["Concept"], encoding: str | None
) -> list["Record"]:
    from model.thesaurus.files.corpora import read_indexed

    indexed = read_indexed(paths, concepts, _warn, encoding)
    for remark in indexed.remarks():
        _warn(remark)
    if not indexed.records:
        names = ", ".join(map(str, paths))
        raise HyansError(f"{names}: no record has both text and a subject from the thesaurus")
    return indexed.records


def _report(out: Path, learned: "Learned") -> None:
    print(f"{out}: concepts: {len(learned.concepts):,}; records: {len(learned.records):,}")
    if learned.held_out_f1 is not None:
        print(f"Held-out F1@5: {learned.held_out_f1:.1f}, on {learned.held_out_records:,} records")
    elif learned.records:
        print("Held-out F1@5: not measured, as there are too few English records to set any aside")


@contextmanager
def _progress() -> Iterator["StartStage"]:
    """Shows a bar on a terminal. A log gets a line for each stage, and for each tenth of it."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    bars = Progress(console=console, transient=True, disable=not console.is_terminal)

    def start(stage: str, total: int | None = None) -> Callable[[int], None]:
        for earlier in bars.task_ids:
            bars.remove_task(earlier)
        task, done = bars.add_task(stage, total=total), 0
        if bars.disable:
            _warn(stage)

        def advance(count: int) -> None:
            nonlocal done
            bars.advance(task, count)
            before, done = done, done + count
            if bars.disable and total and 10 * done // total > 10 * before // total:
                _warn(f"{stage}: {done:,} of {total:,}")

        return advance

    with bars:
        yield start


def _warn(message: str) -> None:
    print(message, file=sys.stderr)
