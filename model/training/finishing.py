"""What follows the network's training: the towers, then the rankers."""

import time
from collections import ChainMap
from collections.abc import Sequence
from functools import partial
from itertools import compress

import torch

from model.decoding.proposer import Proposer
from model.network.torch_backend import TorchBackend
from model.text.capitals import could_be_name
from model.text.words import word_of
from model.training.calibration import calibrate
from model.training.checkpoint import RESUME_FILE, Checkpoint
from model.training.config import Config
from model.training.data.datasets import Dataset, Example
from model.training.journal import Journal
from model.training.start import restored_network
from model.training.towers.settings import TowerSettings
from model.training.towers.train import train_towers
from model.vocabulary.casing import in_usual_case
from model.vocabulary.vocabulary import UNKNOWN, Vocabulary, hashes_of


def add_towers(
    checkpoint: Checkpoint,
    datasets: Sequence[Dataset],
    headings: Sequence[Dataset],
    journal: Journal,
) -> None:
    """Trains the towers, or goes on from those of the model that is being fine-tuned."""
    index, vocabulary, started = checkpoint.index, checkpoint.vocabulary(), time.process_time()
    towers = train_towers(
        datasets,
        headings,
        tower_settings(index.config),
        vocabulary.tokeniser,
        journal.say,
        base=vocabulary.towers,
        recase=partial(_recased, vocabulary),
    )
    index.origin["headings"] = [dataset.summary() for dataset in headings]
    index.progress.towers_trained = True
    index.progress.cpu_seconds += round(time.process_time() - started)
    checkpoint.save(towers.to_files())


def add_rankers(
    checkpoint: Checkpoint, validation: Sequence[Example], device: torch.device, journal: Journal
) -> None:
    """Fits the scores and cuts, which finishes the run."""
    journal.say("Fitting scores and cuts to the validation records")
    index, model, started = checkpoint.index, checkpoint.best_model(), time.process_time()
    backend = TorchBackend(restored_network(model).to(device))
    proposer = Proposer(backend, model.architecture, model.vocabulary, model.decoding)
    index.decoding = calibrate(proposer, validation, index.config)
    index.progress.finished = True
    index.progress.cpu_seconds += round(time.process_time() - started)
    checkpoint.save({}, drop=RESUME_FILE)


def tower_settings(config: Config) -> TowerSettings:
    return TowerSettings(
        seed=config.seed,
        window_tokens=config.window_tokens,
        size=config.tower_size,
        word_vectors=config.word_vectors,
        bank_size=config.subjects,
        min_count=config.min_count,
        file_weights=config.file_weights | config.tower_file_weights,
        unbanked_files=config.unbanked_files,
        epochs=config.tower_epochs,
    )


def _recased(vocabulary: Vocabulary, label: str) -> str:
    """A label with its words' usual capitals, unless they would make it another phrase."""
    shouted = label.isupper() and " " in label
    words = [word for word in vocabulary.tokeniser.split(label) if word.istitle()]
    is_unknown = vocabulary.input_ids(hashes_of([word_of(word) for word in words])) == UNKNOWN
    names = {word.lower(): word for word in compress(words, is_unknown) if could_be_name(word)}
    usual = in_usual_case(label, ChainMap(names, vocabulary.capitalised), shouted=shouted)
    stems_of = vocabulary.tokeniser.phrase_stems
    return usual if stems_of(usual) == stems_of(label) else label
