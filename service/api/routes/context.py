"""What the routes share: the parts of the running server, and the way to the model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from fastapi import Request, Response

from model.record import Record
from service.api.encoded_result import EncodedResult
from service.api.http.transfers import TRANSFER
from service.api.scheduling.predictor import Predictor
from service.api.settings import Settings
from service.api.telemetry import metrics
from service.api.telemetry.middleware import LOG_FIELDS, TIMINGS
from service.engine.engine import Engine
from service.engine.options import Options

RECORDS = {status: metrics.RECORDS.labels(status) for status in ("ok", "skipped", "error")}


@dataclass(frozen=True)
class AppContext:
    settings: Settings
    engine: Engine
    predictor: Predictor
    is_draining: Callable[[], bool]

    async def predict(
        self, request: Request, records: Sequence[Record], options: Options
    ) -> list[EncodedResult]:
        """Gets a result for each record, through the cache, the limits and the queue."""
        timed = await self.predictor.predict(records, options, request.scope[TRANSFER])
        request.scope[LOG_FIELDS]["cache"] = "hit" if timed.was_cached else "miss"
        if not timed.was_cached:
            timings = {b"queue": timed.queue_seconds, b"compute": timed.compute_seconds}
            request.scope[TIMINGS] = timings
        return timed.results


def context_of(request: Request) -> AppContext:
    """Finds the running server's context. As a dependency this would slow every cache hit."""
    context: AppContext = request.app.state.context
    return context


def results_response(request: Request, body: bytes, results: Sequence[EncodedResult]) -> Response:
    """Answers with JSON that was made from `AppContext.predict`'s results, and counts them."""
    for result in results:
        RECORDS[result.status].inc()
        for code in result.warnings:
            metrics.WARNINGS.labels(code).inc()
    headers = {"X-Cache": request.scope[LOG_FIELDS]["cache"]}
    return Response(body, headers=headers, media_type="application/json")
