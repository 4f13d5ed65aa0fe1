"""Small training runs, taken through export and the engine so that their scores are served ones."""

import json
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from export.exporter import export_bundle
from model.evaluation.protocol import Protocol
from model.evaluation.scoring import score
from model.record import Record
from model.trained import TrainedModel
from model.training import run
from model.training.checkpoint import Checkpoint
from model.training.config import Config
from model.training.processes import join_processes
from service.engine.engine import Engine
from service.evaluation import ask_engine

METRICS = (("present", "f1@5"), ("present", "f1@m"), ("absent", "f1@5"))
HEADINGS = [f"{kind.capitalize()} {metric.upper()}" for kind, metric in METRICS]


def train_and_score(
    config: Config, train: Sequence[Record], valid: Sequence[Record], scored: Sequence[Record]
) -> list[float]:
    with trained_bundle(config, train, valid) as bundle:
        return served_scores(bundle, scored)


@contextmanager
def trained_bundle(
    config: Config,
    train: Sequence[Record],
    valid: Sequence[Record],
    base: TrainedModel | None = None,
) -> Iterator[Path]:
    """Trains and exports a model into a folder that lasts as long as the context."""
    with tempfile.TemporaryDirectory() as scratch, join_processes("cpu", 1) as processes:
        folder = Path(scratch)
        paths = _written(train, folder / "train.jsonl"), _written(valid, folder / "valid.jsonl")
        run.train(config, run.Files(paths[:1], paths[1:]), folder / "run", processes, base)
        export_bundle(Checkpoint.open(folder / "run").best_model(), folder / "bundle", "cpu", 1)
        yield folder / "bundle"


def served_scores(bundle: Path, records: Sequence[Record]) -> list[float]:
    rankings, cuts = ask_engine(Engine(bundle, "cpu", 1), "records", records, None)
    scores = score(records, rankings, cuts, Protocol.CHAN, resamples=0)
    return [scores[kind].metrics[metric].value for kind, metric in METRICS]


def _written(records: Sequence[Record], path: Path) -> Path:
    rows = ({**record.fields(), "keyphrases": record.keyphrases} for record in records)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path
