"""Puts the application together."""

from collections.abc import Callable
from importlib.metadata import version

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.routing import Route
from starlette.types import ASGIApp

from service.api import metrics
from service.api.cache import Cache
from service.api.failures import respond_to_failure
from service.api.http.cors import allow_origins
from service.api.observer import Observer
from service.api.openapi import complete_document
from service.api.predictor import Predictor
from service.api.problems import Refusal
from service.api.routes.keyphrases import KeyphraseRoutes
from service.api.routes.page import add_page_routes
from service.api.routes.status import add_status_routes, describe
from service.api.settings import Settings
from service.engine.engine import Engine


def create_app(
    engine: Engine, cache: Cache, settings: Settings, is_draining: Callable[[], bool]
) -> ASGIApp:
    predictor = Predictor(engine, settings, cache)
    app = _empty_app(predictor)
    about = describe(engine, settings, app.version)
    metrics.MODEL.info(
        {name: str(about.get(name)) for name in ("model", "variant", "device", "version")}
    )
    served = KeyphraseRoutes(predictor, settings, engine.fingerprint).add_to(app)
    add_status_routes(app, about, predictor.worker, is_draining)
    add_page_routes(app)
    complete_document(app, needs_key=about["auth_required"])
    served = allow_origins(served, settings.cors_origin)
    return Observer(served, routes=(route.path for route in app.routes if isinstance(route, Route)))


def _empty_app(predictor: Predictor) -> FastAPI:
    return FastAPIOffline(
        title="hyans",
        summary="Present and absent keyphrases for scholarly records.",
        version=version("hyans"),
        license_info={"name": "MIT", "identifier": "MIT"},
        lifespan=lambda _: predictor.running(),
        exception_handlers=dict.fromkeys((Refusal, HTTPException, Exception), respond_to_failure),
        generate_unique_id_function=lambda route: route.name,  # A generated client's methods.
        separate_input_output_schemas=False,
        redirect_slashes=False,
        redoc_url=None,
        static_url="/docs/assets",
    )
