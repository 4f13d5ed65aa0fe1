"""Whole training steps, batch making included, for HyANS_h and its twin on `torch.nn.GRU`."""

import time
from contextlib import suppress

from model.records.record import Record
from model.training.batches import epoch_draws
from model.training.census import build_vocabulary
from model.training.config import Config
from model.training.corpus import Shelf, example_of
from model.training.start import starting_network
from model.training.team import join_team
from model.training.trainer import Trainer

STEPS = 20


def tokens_per_second(records: list[Record]) -> dict[str, float]:
    """The two networks take the same batches in turn, so that a change of load hits both."""
    configs = {"hyperbolic": Config(), "euclidean": Config(variant="CatSeq")}
    config, shelf = configs["hyperbolic"], Shelf("sample", [])
    for record in records:
        with suppress(ValueError):
            shelf.examples.append(example_of(record, config.window_tokens))
    vocabulary = build_vocabulary([shelf], config)
    batches = epoch_draws([shelf], config, 0)[:STEPS]
    seconds, tokens = dict.fromkeys(configs, 0.0), dict.fromkeys(configs, 0.0)
    with join_team("cpu", 1) as team:
        trainers = {
            name: Trainer(starting_network(c, vocabulary, len(records)), vocabulary, c, team)
            for name, c in configs.items()
        }
        # Untimed, or whichever came first would pay for growing the heap to each larger batch.
        for trainer in trainers.values():
            for draws in batches:
                trainer.step(draws, 0, STEPS)
        for step, draws in enumerate(batches):
            for name, trainer in trainers.items():
                start = time.process_time()
                tokens[name] += trainer.step(draws, step, STEPS)["tokens"]
                seconds[name] += time.process_time() - start
    return {name: tokens[name] / seconds[name] for name in configs}
