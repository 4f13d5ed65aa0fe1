"""The life of the server process, from loading the model to the last answer after SIGTERM."""

import logging
import math
import signal
import socket
import sys
from importlib.util import find_spec
from types import FrameType

import uvicorn
from starlette.types import ASGIApp

from model.errors import HyansError
from model.record import Record
from service.api.admission import LARGE_REQUESTS_SHARE
from service.api.app import create_app
from service.api.cache import Cache, MemoryCache
from service.api.failures import LINGER_SECONDS
from service.api.logs import configure_logging
from service.api.settings import Settings
from service.engine.engine import Engine
from service.engine.options import Options
from service.loading import loading

KEEP_ALIVE_SECONDS = 75  # Past the 60 s of most proxies, so that they are the ones to close.
# The worker gives up the GIL at every graph call and waits this long to get it back from a busy
# thread. At the default of 5 ms, cleaning one long record would stall every small one.
SWITCH_SECONDS = 0.0002
WARM_UP = Record(title="Warming up", abstract="The first run of a <i>graph</i> is the slowest.")

log = logging.getLogger("hyans")


class Server(uvicorn.Server):
    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Unlike uvicorn, does not raise the signal again: an orderly stop exits with 0."""
        self.force_exit = self.should_exit and sig == signal.SIGINT
        self.should_exit = True


def run_server(settings: Settings) -> None:
    configure_logging(settings.log_level)
    with loading():
        cache = _choose_cache(settings)
        engine = Engine(settings.model, settings.device, settings.threads, settings.max_windows)
        _check_work_limit(engine, settings)
        engine.predict([WARM_UP], Options())
        app = create_app(engine, cache, settings, is_draining=lambda: server.should_exit)
    server: Server = Server(_configure(app, settings))
    sys.setswitchinterval(SWITCH_SECONDS)
    with _listen(settings.host, settings.port) as listener:
        log.info("Serving %s on %s at %s", engine.fingerprint, engine.device, _url_of(listener))
        server.run([listener])
    log.info("Stopped")


def _choose_cache(settings: Settings) -> Cache:
    if settings.redis_url is None:
        return MemoryCache(settings.cache_bytes)
    from service.api.redis_cache import RedisCache  # Its import takes a tenth of a second.

    return RedisCache(settings.redis_url.get_secret_value(), settings.cache_ttl_seconds)


def _check_work_limit(engine: Engine, settings: Settings) -> None:
    """The checks that need the model's beam width."""
    per_window = engine.beam_width / LARGE_REQUESTS_SHARE
    if settings.max_work_in_flight < (least := math.ceil(settings.max_windows * per_window)):
        raise HyansError(
            f"HYANS_MAX_WORK_IN_FLIGHT must be {least} or more to admit a record of "
            f"HYANS_MAX_WINDOWS={settings.max_windows} at a beam width of {engine.beam_width}"
        )
    if (most := int(settings.max_work_in_flight / per_window)) < settings.max_batch_records:
        log.warning("HYANS_MAX_WORK_IN_FLIGHT admits batches of only %d abstracts", most)


def _configure(app: ASGIApp, settings: Settings) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        # Not httptools: it loses the body under `Upgrade: h2c`, which Java's client always sends.
        http="zttp" if find_spec("zttp") else "h11",
        ws="none",
        lifespan="on",
        workers=1,
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_lame_duck=settings.drain_seconds,
        timeout_graceful_shutdown=math.ceil(settings.request_timeout_seconds + LINGER_SECONDS),
    )


def _listen(host: str, port: int) -> socket.socket:
    is_ipv6 = ":" in host
    family = socket.AF_INET6 if is_ipv6 else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
    except (OSError, ValueError, TypeError) as error:
        raise HyansError(f"Cannot listen; choose another --host or --port: {error}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _url_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
