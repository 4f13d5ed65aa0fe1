"""The two routes that take records.

They read their own bodies and write their own JSON: FastAPI's way would fail a batch for one
record, quote the input in its errors, and validate each result a second time.
"""

import asyncio
from collections.abc import Awaitable, Callable

from fastapi import FastAPI, Request, Response
from starlette.types import ASGIApp

from model.record import Record
from service.api import metrics, openapi
from service.api.answers import Answer
from service.api.decoding import decode_json
from service.api.intake import Intake, Upload
from service.api.observer import LOG_FIELDS, TIMINGS
from service.api.predictor import Outcome, Predictor
from service.api.problems import KINDS, Refusal
from service.api.settings import Settings
from service.api.shortcut import Shortcut
from service.api.validation import BadRecord, read_batch, read_single
from service.engine.results import failed

SPARE_JSON_VALUES = 20_000  # For the options, and so that a wrong shape is still named as such.
JSON_VALUES_PER_RECORD = 100
RECORDS = {status: metrics.RECORDS.labels(status) for status in ("ok", "skipped", "error")}


class KeyphraseRoutes:
    def __init__(self, predictor: Predictor, settings: Settings, model: str) -> None:
        self._predictor = predictor
        self._settings = settings
        self._model = model
        self._intake = Intake(settings)
        self._max_values = SPARE_JSON_VALUES + JSON_VALUES_PER_RECORD * settings.max_batch_records

    def add_to(self, app: FastAPI) -> ASGIApp:
        """The app documents the routes and refuses other methods; the shortcut serves them."""
        posts = {"/keyphrases": self.keyphrases, "/keyphrases/batch": self.keyphrases_batch}
        for path, endpoint in posts.items():
            app.post(path, **openapi.POSTS[path])(endpoint)
        return Shortcut(app, posts)

    async def keyphrases(self, request: Request) -> Response:
        """The present and absent keyphrases of one record, best first."""
        return await self._within_limits(self._answer_single, request)

    async def keyphrases_batch(self, request: Request) -> Response:
        """One result for each record, in the same order. A bad record fails alone."""
        return await self._within_limits(self._answer_batch, request)

    async def _within_limits(
        self, answer: Callable[[Request, Upload], Awaitable[Response]], request: Request
    ) -> Response:
        seconds = self._settings.request_timeout_seconds
        try:
            with self._intake.admit(request) as upload:
                async with asyncio.timeout(seconds):
                    return await answer(request, upload)
        except TimeoutError:
            detail = f"No answer within {seconds:g} s. Try again, or send less at once."
            raise Refusal("deadline_exceeded", detail) from None

    async def _answer_single(self, request: Request, upload: Upload) -> Response:
        record, options = read_single(await self._read_json(upload), self._settings)
        outcome = await self._predictor.predict([record], options, request.receive)
        (answer,) = outcome.answers
        if answer.error:
            code = answer.error["code"]
            raise Refusal(code if code in KINDS else "invalid_request", answer.error["message"])
        return _respond(request, _encode(answer, record.id), outcome)

    async def _answer_batch(self, request: Request, upload: Upload) -> Response:
        items, options = read_batch(await self._read_json(upload), self._settings)
        records = [item for item in items if isinstance(item, Record)]
        outcome = await self._predictor.predict(records, options, request.receive)
        answers = iter(outcome.answers)
        results = [
            _encode(next(answers) if isinstance(item, Record) else self._refuse(item), item.id)
            for item in items
        ]
        request.scope[LOG_FIELDS]["records"] = len(items)
        return _respond(request, b'{"results":[%b]}' % b",".join(results), outcome)

    async def _read_json(self, upload: Upload) -> object:
        return decode_json(await upload.read(), self._max_values)

    def _refuse(self, bad: BadRecord) -> Answer:
        return Answer.of(failed(None, self._model, bad.code, bad.message))


def _encode(answer: Answer, record_id: str | int | None) -> bytes:
    """Counts the result as sent."""
    RECORDS[answer.status].inc()
    for code in answer.warnings:
        metrics.WARNINGS.labels(code).inc()
    return answer.to_json(record_id)


def _respond(request: Request, body: bytes, outcome: Outcome) -> Response:
    cache = request.scope[LOG_FIELDS]["cache"] = "hit" if outcome.was_cached else "miss"
    if not outcome.was_cached:
        timings = {b"queue": outcome.queue_seconds, b"compute": outcome.compute_seconds}
        request.scope[TIMINGS] = timings
    return Response(body, headers={"X-Cache": cache}, media_type="application/json")
