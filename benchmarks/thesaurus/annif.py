"""Annif, run as a command of its own, on the same thesaurus and records as hyans."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import orjson

from benchmarks.thesaurus.datasets import IndexedCollection, cpu_seconds_of_children
from model.errors import HyansError
from model.evaluation.matching import Prediction
from model.evaluation.subjects import RANKED, SubjectScores, score_subjects
from model.record import Record
from model.thesaurus.concepts import Concept

MLLM_RECORDS = 1500  # It learns slowly, and has few weights to fit.
_PROJECTS = """
[DEFAULT]
language=en
vocab=thesaurus
analyzer=snowball(english)
[yake]
backend=yake
[mllm]
backend=mllm
[bonsai]
backend=omikuji
cluster_balanced=False
cluster_k=100
max_depth=3
[ensemble]
backend=ensemble
sources=mllm:1,bonsai:2
"""
_SKOS = "http://www.w3.org/2004/02/skos/core#"


class AnnifRun(NamedTuple):
    scores: SubjectScores
    rate: float  # Records a CPU second, once it has started.


class Annif:
    """Without records it uses YAKE, and with them an ensemble of MLLM and Omikuji Bonsai."""

    def __init__(self, program: Path, dataset: IndexedCollection, folder: Path) -> None:
        self._program, self._folder = program.absolute(), folder
        (folder / "projects.cfg").write_text(_PROJECTS)
        (folder / "thesaurus.ttl").write_text(_as_turtle(dataset.concepts), "utf-8")
        self._run("load-vocab", "thesaurus", "thesaurus.ttl")

    def train_and_score(self, train: Sequence[Record], gold: Sequence[Record]) -> AnnifRun:
        project = "ensemble" if train else "yake"
        if train:
            self._run("train", "mllm", "--jobs", "1", self._corpus(train[:MLLM_RECORDS]))
            self._run("train", "bonsai", "--jobs", "1", self._corpus(train))
        self._suggest(project, gold[:1])  # YAKE builds its index on first use.
        starting, _ = self._suggest(project, gold[:1])
        seconds, rankings = self._suggest(project, gold)
        scores = score_subjects([record.subjects for record in gold], rankings, rankings)
        return AnnifRun(scores, (len(gold) - 1) / max(seconds - starting, 1e-3))

    def _suggest(
        self, project: str, records: Sequence[Record]
    ) -> tuple[float, list[list[Prediction]]]:
        flags = ["--limit", str(RANKED), "--output", "results.jsonl", "--force"]
        seconds = self._run("index", project, self._corpus(records), *flags)
        rows = map(orjson.loads, (self._folder / "results.jsonl").read_bytes().splitlines())
        return seconds, [[Prediction(s["uri"], s["score"]) for s in row["results"]] for row in rows]

    def _corpus(self, records: Sequence[Record]) -> str:
        with (self._folder / "corpus.jsonl").open("wb") as file:
            for record in records:
                text = "\n\n".join(record.fields().values())
                subjects = [{"uri": uri} for uri in record.subjects]
                file.write(orjson.dumps({"text": text, "subjects": subjects}) + b"\n")
        return "corpus.jsonl"

    def _run(self, *arguments: str) -> float:
        """Gives the CPU seconds that the command took."""
        before = cpu_seconds_of_children()
        environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        done = subprocess.run(
            [self._program, *arguments],
            cwd=self._folder,
            env=environment,
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise HyansError(f"annif {' '.join(arguments)} failed:\n{done.stderr[-2000:]}")
        return cpu_seconds_of_children() - before


def _as_turtle(concepts: list[Concept]) -> str:
    """Writes the concepts as hyans read them, whatever the format of their file."""
    uris = {concept.uri for concept in concepts}
    lines = [f"@prefix : <{_SKOS}> ."]
    for concept in concepts:
        facts = ["a :Concept", f":prefLabel {_literal(concept.label)}"]
        facts += [f":altLabel {_literal(label)}" for label in concept.alternatives]
        facts += [f":broader <{uri}>" for uri in concept.broader if uri in uris]
        facts += [f":related <{uri}>" for uri in concept.related if uri in uris]
        lines.append(f"<{concept.uri}> {' ; '.join(facts)} .")
    return "\n".join(lines)


def _literal(text: str) -> str:
    return f"{orjson.dumps(text).decode()}@en"  # Turtle has all the escapes of JSON.
