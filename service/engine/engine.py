"""The one core under the HTTP API, bulk runs and evaluation."""

import logging
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from export.bundle import open_bundle
from export.onnx_backend import open_backend
from model.cores import usable_cores
from model.decoding.backend import Backend
from model.decoding.proposer import Proposer
from model.keyphrases.ranking import PhraseScores, score_record
from model.record import Record
from model.thesaurus.document import Document
from model.thesaurus.index import ModelParts
from model.thesaurus.loading import load_thesaurus
from model.thesaurus.thesaurus import Thesaurus
from service.engine import BUNDLED_MODEL
from service.engine.fingerprint import fingerprint
from service.engine.jobs import Job, Preparer
from service.engine.options import Options
from service.engine.presenter import Presenter
from service.engine.results import Result, answered
from service.engine.subjects import UnknownThesaurusError, document_of, subjects_of

Heartbeat = Callable[[], None]
Key = TypeVar("Key")

_WARM_UP = Record(title="Warming up", abstract="The first run of a <i>graph</i> is the slowest.")
_COMMON_WORDS = 8000  # They take under a tenth of a second to analyse.

_notify = logging.getLogger("hyans").warning


class Engine:
    """Any thread may prepare jobs; one at a time may run them."""

    def __init__(
        self,
        model: Path | None = None,
        device: str = "auto",
        threads: int | None = None,
        max_windows: int = 16,
        thesauri: Mapping[str, Path] = {},
        *,
        backend: Backend | None = None,
    ) -> None:
        """Loads a bundle and thesauri. The graphs run on ONNX Runtime, or on `backend`."""
        bundle = open_bundle(model or BUNDLED_MODEL)
        architecture, decoding = bundle.manifest.architecture, bundle.manifest.decoding
        if backend is None:
            backend = open_backend(bundle.folder, device, threads or usable_cores())
        self.fingerprint = fingerprint(bundle.manifest, max_windows)
        self.variant: str = architecture.variant
        self.device = backend.device
        self.beam_width = decoding.beam_width
        self.window_tokens, self.max_windows = architecture.window_tokens, max_windows
        self._proposer = Proposer(backend, architecture, bundle.vocabulary, decoding)
        self._preparer = Preparer(
            self.fingerprint,
            bundle.vocabulary.tokeniser,
            self.beam_width,
            self.window_tokens,
            max_windows,
        )
        self.parts = ModelParts(bundle.vocabulary.tokeniser, bundle.vocabulary.towers)
        self.thesauri: dict[str, Thesaurus] = {
            name: load_thesaurus(path, self.parts, _notify) for name, path in thesauri.items()
        }

    def warm_up(self) -> None:
        """Does the work that the first records would otherwise wait for."""
        vocabulary = self._proposer.vocabulary
        vocabulary.tokeniser.cache_words(vocabulary.inputs[:_COMMON_WORDS])
        for thesaurus in (None, *self.thesauri):
            self.predict([_WARM_UP], Options(thesaurus=thesaurus))

    def predict(self, records: Sequence[Record], options: Options) -> list[Result]:
        return self.run([self.prepare(record, options) for record in records])

    def prepare(self, record: Record, options: Options) -> Job:
        """Does the work on a record that needs no network. Raises UnknownThesaurusError."""
        if options.thesaurus is not None and options.thesaurus not in self.thesauri:
            raise UnknownThesaurusError(options.thesaurus, self.thesauri)
        job = self._preparer.prepare(record, options)
        if job.result and options.thesaurus is not None:
            job.result["subjects"] = []
        return job

    def run(self, jobs: Sequence[Job], heartbeat: Heartbeat = lambda: None) -> list[Result]:
        """Answers jobs in order. `heartbeat` is called at least at every step of the decoder."""
        return self.present(jobs, self.score_phrases(jobs, heartbeat), heartbeat)

    def score_phrases(
        self, jobs: Sequence[Job], heartbeat: Heartbeat = lambda: None
    ) -> list[PhraseScores]:
        """Runs the network: the first half of `run`. A job that has its result gets no scores."""
        scores = [PhraseScores() for _ in jobs]
        for width, numbers in _waiting(jobs, lambda job: job.beam_width).items():
            windows = [window for number in numbers for window in jobs[number].windows]
            proposals = iter(self._proposer.propose(windows, width, heartbeat))
            for number in numbers:
                sizes = [len(window) for window in jobs[number].windows]
                own = [next(proposals) for _ in sizes]
                scores[number] = score_record(own, sizes)
        return scores

    def present(
        self,
        jobs: Sequence[Job],
        scores: Sequence[PhraseScores],
        heartbeat: Heartbeat = lambda: None,
    ) -> list[Result]:
        """Chooses phrases and subjects as each job's options say: the second half of `run`."""
        results = []
        for job, own_scores in zip(jobs, scores, strict=True):
            heartbeat()
            results.append(job.result or self._keyphrase_result(job, own_scores))
        for name, numbers in _waiting(jobs, lambda job: job.options.thesaurus).items():
            if name is None:
                continue
            documents = [document_of(jobs[number], scores[number]) for number in numbers]
            for number, ranking in zip(numbers, self.thesauri[name].rank(documents), strict=True):
                heartbeat()
                results[number]["subjects"] = subjects_of(jobs[number], ranking)
        return results

    def read_documents(self, records: Sequence[Record]) -> list[Document | None]:
        """Gives records as a thesaurus sees them, or None for one that the model would skip."""
        jobs = [self.prepare(record, Options()) for record in records]
        scored = zip(jobs, self.score_phrases(jobs), strict=True)
        return [None if job.result else document_of(job, scores) for job, scores in scored]

    def _keyphrase_result(self, job: Job, scores: PhraseScores) -> Result:
        keyphrases = Presenter(job, self._proposer).keyphrases(scores)
        return answered(job.record.id, self.fingerprint, keyphrases, job.warnings)


def _waiting(jobs: Sequence[Job], key: Callable[[Job], Key]) -> dict[Key, list[int]]:
    """Groups the numbers of the jobs that have no result yet."""
    groups = defaultdict(list)
    for number, job in enumerate(jobs):
        if not job.result:
            groups[key(job)].append(number)
    return groups
