"""A whole run: reads the data, then starts a checkpoint or resumes the one that is there."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import safetensors.numpy
from filelock import FileLock, Timeout

from model.errors import HyansError
from model.network.network import Network
from model.storage import checksum
from model.text.tokens import LATEST, Tokeniser, tokeniser
from model.trained import TrainedModel
from model.training.checkpoint import INDEX_FILE, RESUME_FILE, Checkpoint, Index
from model.training.config import PRESETS, Config
from model.training.data.counting import build_vocabulary
from model.training.data.datasets import Dataset, DatasetReader
from model.training.finishing import add_rankers, add_towers
from model.training.journal import Journal
from model.training.loop import Loop
from model.training.processes import ProcessGroup
from model.training.start import starting_network, weights_of
from model.training.trainer import Trainer

_LOCK_FILE = ".lock"
_FEW_VALIDATION_RECORDS = 100


@dataclass(frozen=True)
class Files:
    """The records of a run."""

    train: Sequence[Path]
    valid: Sequence[Path]
    headings: Sequence[Path] = ()  # Cataloguers' subjects, from which only the towers learn.
    encoding: str | None = None


def train(
    config: Config,
    files: Files,
    folder: Path,
    processes: ProcessGroup,
    base: TrainedModel | None = None,
) -> None:
    """Trains the network, the towers and the rankers in turn, from wherever `folder` stands."""
    config = _on_top_of(base, config) if base else config
    journal = Journal(folder, silent=not processes.is_main)
    with _claimed(folder) if processes.is_main else nullcontext():
        stored = Checkpoint.open(folder).index if (folder / INDEX_FILE).exists() else None
        if stored and stored.tokenisation == 1:
            config = _as_in_format_1(config, stored.config)
        _check_headings(files.headings, config)
        rules = _tokeniser_for(stored, base)
        reader = DatasetReader(config.window_tokens, journal.say, rules, files.encoding)
        datasets = reader.read(files.train, "training")
        validation = reader.read(files.valid, "validation")
        _check_data(datasets, validation, config, journal)
        origin = {
            "train": [dataset.summary() for dataset in datasets],
            "valid": [dataset.summary() for dataset in validation],
            "init": checksum(safetensors.numpy.save(base.weights)) if base else None,
            "processes": processes.size,
        }
        if processes.is_main and not stored:
            journal.say("Counting words and phrases")
            _start(folder, config, origin, datasets, base)
        processes.barrier()
        checkpoint = Checkpoint.open(folder)
        _refuse_another_run(checkpoint, config, origin)
        progress = checkpoint.index.progress
        examples = [example for dataset in validation for example in dataset.examples]
        if not progress.finished:
            trainer = _resumed(checkpoint, processes, journal)
            Loop(trainer, checkpoint, journal, datasets, examples).run()
        if processes.is_main and not progress.finished:
            if config.has_towers and not progress.towers_trained:
                headings = reader.read(files.headings, "heading") if files.headings else []
                add_towers(checkpoint, datasets, headings, journal)
            add_rankers(checkpoint, examples, processes.device, journal)
        journal.say(f"Finished. Next: hyans export {folder} --out DIR")


def _as_in_format_1(config: Config, stored: Config) -> Config:
    """Lets the command that began a run of format 1 resume it, though its preset has changed."""
    changed = {"towers", "untitled_share", "subjects"} - config.model_fields_set
    if config == Config(**PRESETS["bundled"]):
        changed |= PRESETS["bundled"].keys()
    return config.model_copy(update=stored.model_dump(include=changed))


def _check_headings(paths: Sequence[Path], config: Config) -> None:
    """Checks the files of headings now, as they are read only after the network is trained."""
    if paths and not config.has_towers:
        raise HyansError("--headings teach the towers, and this model has none")
    if missing := [path for path in paths if not path.is_file()]:
        raise HyansError(f"--headings: {missing[0]} is not a file")


def _on_top_of(base: TrainedModel, config: Config) -> Config:
    """Fine-tuning keeps the network as it is, and its beams unless the config names others."""
    fixed = base.architecture.model_dump()
    clashes = [k for k in config.model_fields_set if k in fixed and getattr(config, k) != fixed[k]]
    if clashes:
        raise HyansError(f"--init fixes the network, so the config cannot change {sorted(clashes)}")
    beams = base.decoding.model_dump(exclude={"present", "absent", *config.model_fields_set})
    return config.model_copy(update=fixed | beams)


def _tokeniser_for(stored: Index | None, base: TrainedModel | None) -> Tokeniser:
    """A run that resumes or fine-tunes a model reads as that model does."""
    if stored:
        return tokeniser(stored.tokenisation)
    return base.vocabulary.tokeniser if base else LATEST


@contextmanager
def _claimed(folder: Path) -> Iterator[None]:
    if (folder / "manifest.json").exists():
        raise HyansError(f"--out {folder} holds a bundle; give the run a folder of its own")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / _LOCK_FILE, timeout=0):
            yield
    except Timeout:
        raise HyansError(f"another `hyans train` is writing to {folder}") from None


def _check_data(
    datasets: Sequence[Dataset], validation: Sequence[Dataset], config: Config, journal: Journal
) -> None:
    for name in sorted(config.file_weights.keys() - {dataset.name for dataset in datasets}):
        journal.say(f"file_weights names {name}, but no training file is called so")
    if not any(round(len(s.examples) * config.file_weights.get(s.name, 1)) for s in datasets):
        raise HyansError("file_weights leaves no record to train on")
    held_out = {example[:2] for dataset in validation for example in dataset.examples}
    if shared := len(
        held_out.intersection(e[:2] for dataset in datasets for e in dataset.examples)
    ):
        journal.say(f"{shared:,} validation records are trained on too, so scores will be too high")
    if len(held_out) < _FEW_VALIDATION_RECORDS:
        journal.say(f"Under {_FEW_VALIDATION_RECORDS} validation records give only rough scores")


def _start(
    folder: Path,
    config: Config,
    origin: dict[str, Any],
    datasets: Sequence[Dataset],
    base: TrainedModel | None,
) -> None:
    vocabulary = build_vocabulary(datasets, config, base.vocabulary if base else None)
    network = starting_network(config, vocabulary, sum(len(s.examples) for s in datasets), base)
    decoding = config.decoding
    if base:
        rankers = {"present": base.decoding.present, "absent": base.decoding.absent}
        decoding = decoding.model_copy(update=rankers)
    files = vocabulary.to_files() | {RESUME_FILE: safetensors.numpy.save(weights_of(network))}
    version = vocabulary.tokeniser.version
    index = Index(tokenisation=version, config=config, origin=origin, decoding=decoding)
    Checkpoint(folder, index).save(files)


def _refuse_another_run(checkpoint: Checkpoint, config: Config, origin: dict[str, Any]) -> None:
    stored = checkpoint.index.config.model_dump() | checkpoint.index.origin
    changed = [key for key, value in (config.model_dump() | origin).items() if stored[key] != value]
    if changed:
        raise HyansError(
            f"{checkpoint.folder} holds a run with other settings or data ({', '.join(changed)}); "
            "repeat its command to resume it, or choose another --out"
        )


def _resumed(checkpoint: Checkpoint, processes: ProcessGroup, journal: Journal) -> Trainer:
    config, vocabulary = checkpoint.index.config, checkpoint.vocabulary()
    network = Network(config.architecture, vocabulary, config.dropout)
    trainer = Trainer(network, vocabulary, config, processes)
    trainer.restore(checkpoint.arrays(RESUME_FILE))
    step = checkpoint.index.progress.step
    size = sum(parameter.numel() for parameter in network.parameters())
    action = f"Resuming at step {step:,}:" if step else "Training"
    journal.say(f"{action} {config.variant}, {size:,} parameters, on {processes.device}")
    return trainer
