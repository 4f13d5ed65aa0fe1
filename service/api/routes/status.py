"""What the server says of itself: its model, its health and its metrics."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from service.api.http.openapi import problem_responses
from service.api.http.schemas import Health, Info, Limits, ThesaurusInfo
from service.api.problems import ProblemError
from service.api.routes.context import context_of
from service.api.telemetry.metrics import REGISTRY
from service.engine.options import Options

router = APIRouter(tags=["status"])


@router.get("/health/live", responses=problem_responses("not_ready"))
async def live(request: Request) -> Health:
    """Fails when the inference worker is dead or stuck. Redis plays no part."""
    if not context_of(request).predictor.worker.is_alive():
        detail = "The inference worker is dead or stuck. Restart the server."
        raise ProblemError("not_ready", detail)
    return Health(status="ok")


@router.get("/health/ready", responses=problem_responses("not_ready"))
async def ready(request: Request) -> Health:
    """Passes from warm-up until SIGTERM, while the server is live. Redis plays no part."""
    if context_of(request).is_draining():
        raise ProblemError("not_ready", "The server is shutting down. Use another replica.")
    return await live(request)


@router.get("/info")
async def info(request: Request) -> Info:
    """The version, the model, the defaults of the options, the limits and the thesauri."""
    context = context_of(request)
    engine, settings = context.engine, context.settings
    return Info(
        version=request.app.version,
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
        thesauri=[
            ThesaurusInfo(name=name, size=thesaurus.size, fingerprint=thesaurus.fingerprint)
            for name, thesaurus in engine.thesauri.items()
        ],
    )


@router.get("/metrics", response_class=PlainTextResponse)
async def metrics() -> Response:
    """Prometheus metrics; their names start with `hyans_`."""
    return Response(generate_latest(REGISTRY), media_type=CONTENT_TYPE_PLAIN_0_0_4)
