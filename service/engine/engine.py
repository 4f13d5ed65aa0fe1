"""The one core under the HTTP API, bulk runs and evaluation."""

from collections.abc import Callable, Sequence
from pathlib import Path

from export.bundle import open_bundle
from export.onnx_backend import open_backend
from model.cores import usable_cores
from model.decoding.backend import Backend
from model.decoding.proposer import Proposer
from model.keyphrases.ranking import score_record
from model.record import Record
from service.engine import BUNDLED_MODEL
from service.engine.fingerprint import fingerprint
from service.engine.jobs import Job, Preparer
from service.engine.options import Options
from service.engine.presenter import Presenter
from service.engine.results import Result, answered


class Engine:
    """Any thread may prepare jobs; one at a time may run them."""

    def __init__(
        self,
        model: Path | None = None,
        device: str = "auto",
        threads: int | None = None,
        max_windows: int = 16,
        *,
        backend: Backend | None = None,
    ) -> None:
        """Loads a bundle. Its graphs run on ONNX Runtime, unless a `backend` is given."""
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

    def predict(self, records: Sequence[Record], options: Options) -> list[Result]:
        return self.run([self.prepare(record, options) for record in records])

    def prepare(self, record: Record, options: Options) -> Job:
        return self._preparer.prepare(record, options)

    def run(
        self, jobs: Sequence[Job], heartbeat: Callable[[], None] = lambda: None
    ) -> list[Result]:
        """In the order of `jobs`. `heartbeat` is called at least at every step of the decoder."""
        results = {index: job.result for index, job in enumerate(jobs) if job.result}
        for width in {job.beam_width for job in jobs if not job.result}:
            chosen = {i: j for i, j in enumerate(jobs) if j.beam_width == width and not j.result}
            results.update(
                zip(chosen, self._run([*chosen.values()], width, heartbeat), strict=True)
            )
        return [results[index] for index in range(len(jobs))]

    def _run(self, jobs: list[Job], width: int, heartbeat: Callable[[], None]) -> list[Result]:
        proposer = self._proposer
        windows = [window for job in jobs for window in job.windows]
        proposals = iter(proposer.propose(windows, width, heartbeat))
        results = []
        for job in jobs:
            heartbeat()
            sizes = [len(window) for window in job.windows]
            scores = score_record([next(proposals) for _ in sizes], sizes, proposer.decoding)
            keyphrases = Presenter(job, proposer).keyphrases(scores)
            results.append(answered(job.record.id, self.fingerprint, keyphrases, job.warnings))
        return results
