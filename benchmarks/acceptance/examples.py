"""Runs a model over the judged records, to learn what it knew of each judged phrase."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import PrivateAttr

from benchmarks.acceptance.verdicts import Verdicts
from export.bundle import open_bundle
from export.onnx_backend import open_backend
from model.arrays import Floats, Ints
from model.decoding.acceptance import Acceptance
from model.decoding.candidates import Candidates
from model.decoding.proposer import Proposer
from model.decoding.search import Chances
from model.decoding.settings import Ranker
from model.errors import HyansError
from model.text.phrases import table_of
from model.text.tokens import Tokeniser
from model.towers.towers import Towers
from service.engine.jobs import Preparer
from service.engine.options import Options

_LANDMARKS = 64  # More bring nothing.
_MOST_COSINE = 0.4  # Between two landmarks.


class Examples(NamedTuple):
    """Judged phrases with their evidence."""

    landmarks: tuple[str, ...]
    candidates: Candidates
    letters: NDArray[np.str_]  # [candidates]: the verdicts
    records: Ints  # [candidates]: a number for the record of each, shared with its title alone


class _Recorder(Ranker):
    """Stands where the ranker of acceptance will, and keeps the evidence that it is shown."""

    _shown: list[Candidates] = PrivateAttr(default_factory=list)

    def scores(self, candidates: Candidates) -> Chances:
        self._shown.append(candidates)
        return np.zeros(len(candidates.stems))

    def take(self) -> Candidates | None:
        return self._shown.pop() if self._shown else None


def gather_examples(verdicts: Verdicts, model: Path) -> Examples:
    """Leaves out the judged phrases that are below this model's cut for absent ones."""
    bundle = open_bundle(model)
    manifest, vocabulary = bundle.manifest, bundle.vocabulary
    tokeniser, towers = vocabulary.tokeniser, vocabulary.towers
    if towers is None:
        raise HyansError("the model has no towers")
    landmarks, recorder = _landmarks(verdicts, towers, tokeniser), _Recorder()
    proposer = Proposer(
        open_backend(bundle.folder, "cpu", 1),
        manifest.architecture,
        vocabulary,
        manifest.decoding,
        Acceptance(landmarks=landmarks, ranker=recorder),
    )
    width, window_tokens = manifest.decoding.beam_width, manifest.architecture.window_tokens
    preparer = Preparer(bundle.folder.name, tokeniser, width, window_tokens, max_windows=1)
    found = []
    for record, letters in verdicts.items():
        proposer.propose(preparer.prepare(record, Options()).windows, width)
        if shown := recorder.take():
            names = shown.names
            by_stems = {tokeniser.phrase_stems(text): letter for text, letter in letters.items()}
            found += [
                (stems, evidence, by_stems[stems], record.title or record.abstract)
                for stems, evidence in zip(shown.stems, shown.evidence, strict=True)
                if stems in by_stems
            ]
    if not found:
        raise HyansError("the model proposes none of the judged phrases")
    stems, evidence, given, titles = zip(*found, strict=True)
    candidates = Candidates(list(stems), np.array(evidence, np.float32), names)
    return Examples(
        landmarks, candidates, np.array(given), np.unique(titles, return_inverse=True)[1]
    )


def _landmarks(verdicts: Verdicts, towers: Towers, tokeniser: Tokeniser) -> tuple[str, ...]:
    """The phrases that were judged most often, but for any that lies near a commoner one."""
    counts = Counter(phrase for letters in verdicts.values() for phrase in letters)
    phrases = sorted(counts, key=lambda phrase: (-counts[phrase], phrase))
    vectors = towers.phrase_vectors(table_of(phrases, tokeniser))
    chosen: dict[str, Floats] = {}
    for phrase, vector in zip(phrases, vectors, strict=True):
        if all(vector @ other < _MOST_COSINE for other in chosen.values()):
            chosen[phrase] = vector
        if len(chosen) == _LANDMARKS:
            break
    return tuple(chosen)
