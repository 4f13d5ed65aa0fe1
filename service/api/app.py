"""Puts the application together."""

from collections.abc import Callable
from importlib.metadata import version

from fastapi_offline import FastAPIOffline
from starlette.types import ASGIApp

from service.api.cache.interface import Cache
from service.api.http.cors import allow_origins
from service.api.http.errors import HANDLED_ERRORS, respond_to_error
from service.api.http.openapi import complete_document
from service.api.http.protection import protection
from service.api.http.transfers import TransferMiddleware
from service.api.routes import annif, keyphrases, page, status
from service.api.routes.context import AppContext
from service.api.scheduling.predictor import Predictor
from service.api.settings import Settings
from service.api.telemetry import metrics
from service.api.telemetry.middleware import TelemetryMiddleware
from service.engine.engine import Engine

ROUTERS = [annif.router, status.router, page.router]


def create_app(
    engine: Engine, cache: Cache, settings: Settings, is_draining: Callable[[], bool]
) -> ASGIApp:
    predictor = Predictor(engine, settings, cache)
    app = FastAPIOffline(
        title="hyans",
        summary="Keyphrases and subjects for scholarly records.",
        version=version("hyans"),
        license_info={"name": "MIT", "identifier": "MIT"},
        lifespan=lambda _: predictor.running(),
        dependencies=protection(settings),
        exception_handlers=dict.fromkeys(HANDLED_ERRORS, respond_to_error),
        generate_unique_id_function=lambda route: route.name,  # A generated client's methods.
        separate_input_output_schemas=False,
        redirect_slashes=False,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False},  # We keep our own.
        static_url="/docs/assets",
    )
    app.state.context = AppContext(settings, engine, predictor, is_draining)
    keyphrases.add_routes(app)
    for router in ROUTERS:
        app.include_router(router)
    bodies = [*keyphrases.BODIES, *annif.BODIES]
    complete_document(app, bodies, needs_key=settings.api_key is not None)
    metrics.MODEL.info(
        {
            "model": engine.fingerprint,
            "variant": engine.variant,
            "device": engine.device,
            "version": app.version,
        }
    )
    # These wrap the app from outside, so that they also see its answers to unexpected errors.
    metered = TransferMiddleware(app, settings)
    return TelemetryMiddleware(allow_origins(metered, settings.cors_origin))
