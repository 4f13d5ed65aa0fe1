"""What the server says of itself: its model, its health and its metrics."""

from collections.abc import Callable

import orjson
from fastapi import FastAPI, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from service.api import metrics, openapi
from service.api.problems import Refusal
from service.api.schemas import Health, Info, Limits
from service.api.settings import Settings
from service.api.worker import Worker
from service.engine.engine import Engine
from service.engine.options import Options

HEALTHY = orjson.dumps(Health(status="ok"))


def describe(engine: Engine, settings: Settings, version: str) -> Info:
    return Info(
        version=version,
        model=engine.fingerprint,
        variant=engine.variant,
        device=engine.device,
        auth_required=settings.api_key is not None,
        defaults=Options(beam_width=engine.beam_width),
        limits=Limits(
            max_body_bytes=settings.max_body_bytes,
            max_batch_records=settings.max_batch_records,
            max_record_chars=settings.max_record_chars,
            max_windows=settings.max_windows,
            request_timeout_seconds=settings.request_timeout_seconds,
            max_work_in_flight=settings.max_work_in_flight,
            max_bytes_in_flight=settings.max_bytes_in_flight,
        ),
    )


def add_status_routes(
    app: FastAPI, about: Info, worker: Worker, is_draining: Callable[[], bool]
) -> None:
    @app.get("/health/live", **openapi.HEALTH)
    async def live() -> Response:
        """Fails when the inference worker is dead or stuck. Redis plays no part."""
        if not worker.is_alive():
            raise Refusal("not_ready", "The inference worker is dead or stuck. Restart the server.")
        return Response(HEALTHY, media_type="application/json")

    @app.get("/health/ready", **openapi.HEALTH)
    async def ready() -> Response:
        """Passes from warm-up until SIGTERM, while the server is live. Redis plays no part."""
        if is_draining():
            raise Refusal("not_ready", "The server is shutting down. Use another replica.")
        return await live()

    @app.get("/info", **openapi.INFO)
    async def info() -> Info:
        """The version, the model, the defaults of the options, and the limits."""
        return about

    @app.get("/metrics", name="metrics", **openapi.METRICS)
    async def scrape() -> Response:
        """Prometheus metrics; their names start with `hyans_`."""
        return Response(generate_latest(metrics.REGISTRY), media_type=CONTENT_TYPE_PLAIN_0_0_4)
