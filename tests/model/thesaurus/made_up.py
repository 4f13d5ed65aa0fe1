"""A small made-up thesaurus, records indexed with it, and towers that know its words."""

import json
import random
from functools import cache

import numpy as np

from model.record import Record
from model.text.phrases import table_of
from model.text.tokens import LATEST
from model.thesaurus.concepts import Concept
from model.thesaurus.document import Document
from model.thesaurus.index import ModelParts, ThesaurusIndex
from model.thesaurus.learning import learn
from model.thesaurus.ranking.ranker import shipped_rankers
from model.towers.bags import BagFeature
from model.towers.bank import PhraseBank, PhraseCounts
from model.towers.towers import Towers
from model.towers.vectors import ResidualLayer, quantise, unit
from model.towers.words import WordTable

BASE = "https://example.org/subjects/"
# The records of each topic name its first label, and never its second.
TOPICS = {
    ("Minimum wage", "Labour economics"): "workers employers salaries unions payroll hiring",
    ("Coral reefs", "Marine biology"): "fish ocean bleaching algae divers lagoon",
    ("Reading instruction", "Primary education"): "pupils teachers phonics classroom lessons books",
    ("Malaria", "Tropical medicine"): "mosquitoes fever parasites patients vaccine clinics",
}
UNUSED = ("Opera", "Glaciers", "Roman law")
OFF_TOPIC = Record(
    title="Fatigue cracks in welded steel girders of railway bridges",
    abstract="We measure how fatigue cracks grow at the welds of steel girders under the load of "
    "trains, and compare the stress ranges with finite element models of the bridge deck.",
)
SIZE = 32


def uri(label):
    return BASE + label.lower().replace(" ", "-")


def concepts():
    named = [Concept(uri(label), label, broader=[uri(field)]) for label, field in TOPICS]
    others = [field for _, field in TOPICS] + list(UNUSED)
    every = named + [Concept(uri(label), label) for label in others]
    return sorted(every, key=lambda concept: concept.uri)


def indexed_records(count, seed=0):
    chance, records = random.Random(seed), []
    for number in range(count):
        (label, field), words = list(TOPICS.items())[number % len(TOPICS)]
        a, b, c, d = chance.sample(words.split(), 4)
        title = f"{label} and {a} in {1900 + number}"
        abstract = f"We study {label.lower()} among the {b}. The {c} and the {d} were counted."
        records.append(Record(number, title, abstract, subjects=(uri(label), uri(field))))
    return records


def write_thesaurus(path):
    lines = ["@prefix : <http://www.w3.org/2004/02/skos/core#> ."]
    for concept in concepts():
        lines.append(f'<{concept.uri}> :prefLabel "{concept.label}"@en .')
        lines += [f"<{concept.uri}> :broader <{parent}> ." for parent in concept.broader]
    path.write_text("\n".join(lines))
    return path


def write_records(path, records):
    rows = ({"id": r.id, **r.fields(), "subjects": r.subjects} for r in records)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@cache
def towers(seed=0):
    """The words of one topic lie near each other, and the layers change nothing."""
    generator = np.random.default_rng(seed)
    groups = [" ".join([*labels, words]) for labels, words in TOPICS.items()]
    vectors = {}
    for group in [*groups, *UNUSED, "fatigue cracks steel girders bridges welds"]:
        centre = generator.normal(size=SIZE)
        for stem in LATEST.phrase_stems(group):
            vectors[stem] = centre + 0.5 * generator.normal(size=SIZE)
    zeros = np.zeros(len(vectors), np.float32)
    table = unit(np.array(list(vectors.values()), np.float32))
    spellings, ones = [f"phrase{number}" for number in range(40)], np.ones(40, np.float32)
    banked = unit(generator.normal(size=(40, SIZE)).astype(np.float32))
    return Towers(
        words=WordTable.of(np.array(list(vectors)), table, zeros, zeros),
        feature_weights=np.zeros(len(BagFeature), np.float32),
        record_layer=_idle_layer(SIZE),
        phrase_layer=_idle_layer(2 * SIZE),
        bank=PhraseBank(
            spellings=spellings,
            table=table_of(spellings),
            roots=table_of(spellings),
            rounded=quantise(banked)[0],
            priors=ones,
            counts=PhraseCounts(*[ones] * 4),
            temperature=0.05,
        ).in_order(),
    )


def _idle_layer(inputs):
    return ResidualLayer(*(np.zeros(shape, np.float32) for shape in ((inputs, 1), 1, (1, SIZE))))


def model(seed=0):
    return ModelParts(LATEST, None if seed is None else towers(seed))


def documents(records):
    """Stands in for the network: the first two words of a title are its one phrase."""
    read = []
    for record in records:
        document = Document.without_phrases(record, LATEST)
        phrase = tuple(document.tokens.stems[:2].tolist())
        read.append(Document(document.texts, document.tokens, {phrase: 0.5}))
    return read


def learned(count, parts):
    index, records = ThesaurusIndex.of(concepts(), parts), indexed_records(count)
    return learn(concepts(), index, records, parts, documents, shipped_rankers())


def labels_for(thesaurus, record, least_score=None):
    (ranking,) = thesaurus.rank(documents([record]))
    return [suggestion.name.label for suggestion in ranking.best(10, least_score)]
