"""A tiny made-up corpus that a model can learn in seconds, and untrained models of its size.

Each record's keyphrases are the thing that it studies, which is in its text and is often a word
never seen before, and the field of that thing's habitat, which is not in its text.
"""

import json
import random
from functools import cache

import torch

from model.inputs.source import read_sources
from model.network.network import Network
from model.record import Record
from model.trained import TrainedModel
from model.training.config import Config
from model.training.data.counting import build_vocabulary
from model.training.data.datasets import Dataset, example_of
from model.training.finishing import tower_settings
from model.training.start import weights_of
from model.training.towers.train import train_towers
from tests.latest import tokenise

FIELDS = {"reef": "marine biology", "glacier": "polar science", "dune": "desert ecology"}
ANIMALS = ("worms", "beetles", "snails", "moths")
FILLERS = (
    "Results are shown in tables.",
    "Samples were taken in spring.",
    "The data are open.",
    "Counts rose with time.",
)
TINY = {"embedding_size": 16, "hidden_size": 32, "attention_size": 16, "tower_size": 16}


def made_up_records(count, seed=0, fields=FIELDS):
    chance = random.Random(seed)
    for number in range(count):
        name = "".join(chance.choice("bdgkvz") + chance.choice("aiou") for _ in range(3))
        topic, habitat = f"{name} {chance.choice(ANIMALS)}", chance.choice(list(fields))
        sentences = [f"We study {topic} on the {habitat}.", *chance.sample(FILLERS, 2)]
        chance.shuffle(sentences)
        yield {
            "id": number,
            "title": f"Notes from the {habitat}",
            "abstract": " ".join(sentences),
            "keyphrases": [topic, fields[habitat]],
        }


def write_records(path, count, seed=0, fields=FIELDS):
    path.write_text("".join(json.dumps(r) + "\n" for r in made_up_records(count, seed, fields)))
    return path


def examples(count=40):
    return [example_of(Record(**record), 384) for record in made_up_records(count)]


@cache
def untrained(**settings):
    """With weights large enough that the geometry is far from flat."""
    config = Config(**TINY | settings)
    datasets = [Dataset("made-up", examples())]
    vocabulary = build_vocabulary(datasets, config)
    if config.has_towers:
        settings = tower_settings(config)
        vocabulary.towers = train_towers(datasets, [], settings, vocabulary.tokeniser, str)
    torch.manual_seed(0)
    network = Network(config.architecture, vocabulary)
    with torch.no_grad():
        for parameter in network.parameters():
            parameter += 0.1 * torch.randn_like(parameter) * parameter.requires_grad
    return TrainedModel(config.architecture, vocabulary, weights_of(network), config.decoding, {})


def sources_of(model, *texts):
    windows = [tokenise({"abstract": text}) for text in texts]
    return read_sources(windows, model.vocabulary, model.architecture.segment_tokens)
