"""The life of the server process, from loading the model to the last answer after SIGTERM."""

import asyncio
import gc
import logging
import math
import signal
import socket
import sys
from collections.abc import Collection
from types import FrameType
from typing import cast

import uvicorn
from starlette.types import ASGIApp

from model.errors import HyansError
from service.api.app import create_app
from service.api.cache.interface import Cache
from service.api.cache.memory import MemoryCache
from service.api.http.connections import Connection, ConnectionLimits, fit_to_open_file_limit
from service.api.http.transfers import LINGER_SECONDS, PIECE_BYTES
from service.api.scheduling.admission import LARGE_WORK_SHARE
from service.api.scheduling.cost import CostModel
from service.api.settings import Settings
from service.api.telemetry import metrics
from service.api.telemetry.logs import configure_logging
from service.engine.engine import Engine
from service.engine.options import Options
from service.loading import loading

# The worker gives up the GIL at every graph call and waits this long to get it back from a busy
# thread. At the default of 5 ms, cleaning one long record would stall every small one.
SWITCH_SECONDS = 0.0002
# Requests leave no reference cycles. At Python's 700 the collector would scan those in flight
# again and again, for a fiftieth of the server's time.
OBJECTS_BETWEEN_COLLECTIONS = 20_000
CONNECTION_CHECK_SECONDS = 0.5

log = logging.getLogger("hyans")


class Server(uvicorn.Server):
    """uvicorn's server, with limits on its connections and a clean exit after SIGTERM."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._limits = ConnectionLimits(settings)
        grace = settings.request_timeout_seconds + LINGER_SECONDS
        config = uvicorn.Config(
            app,
            http=self._limits.protocol_class(),
            ws="none",
            lifespan="on",
            workers=1,
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_lame_duck=settings.drain_seconds,
            timeout_graceful_shutdown=math.ceil(grace),
        )
        super().__init__(config)
        metrics.CONNECTIONS.set_function(lambda: len(self.server_state.connections))

    async def serve(self, sockets: list[socket.socket] | None = None) -> None:
        checking = asyncio.create_task(self._check_connections_forever())
        await super().serve(sockets)
        checking.cancel()

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Begins to stop. uvicorn would raise the signal again, and so not exit with 0."""
        self.force_exit = self.should_exit and sig == signal.SIGINT
        self.should_exit = True

    async def _check_connections_forever(self) -> None:
        while True:
            await asyncio.sleep(CONNECTION_CHECK_SECONDS)
            self._limits.drop_overdue(cast(Collection[Connection], self.server_state.connections))


def run_server(settings: Settings) -> None:
    configure_logging(settings.log_level)
    settings = _within_open_file_limit(settings)
    with loading():
        cache = _choose_cache(settings)
        engine = Engine(
            settings.model,
            settings.device,
            settings.threads,
            settings.max_windows,
            settings.thesaurus,
        )
        _check_work_limit(engine, settings)
        engine.warm_up()
        app = create_app(engine, cache, settings, is_draining=lambda: server.should_exit)
    server: Server = Server(app, settings)
    sys.setswitchinterval(SWITCH_SECONDS)
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    with _listen(settings.host, settings.port) as listener:
        log.info("Serving %s on %s at %s", engine.fingerprint, engine.device, _url_of(listener))
        server.run([listener])
    log.info("Stopped")


def _within_open_file_limit(settings: Settings) -> Settings:
    most = fit_to_open_file_limit(settings.max_connections)
    if most < settings.max_connections:
        log.warning("The limit on open files (ulimit -Hn) allows only %d connections", most)
    return settings.model_copy(update={"max_connections": most})


def _choose_cache(settings: Settings) -> Cache:
    if settings.redis_url is None:
        return MemoryCache(settings.cache_bytes)
    from service.api.cache.redis_cache import RedisCache  # Its import takes a tenth of a second.

    return RedisCache(settings.redis_url.get_secret_value(), settings.cache_ttl_seconds)


def _check_work_limit(engine: Engine, settings: Settings) -> None:
    """Checks that the limit on work admits a long record, and warns if not a full batch."""
    cost = CostModel(engine.beam_width, engine.window_tokens, engine.max_windows)
    per_window = cost.window_work(Options()) / LARGE_WORK_SHARE
    if settings.max_work_in_flight < (least := math.ceil(settings.max_windows * per_window)):
        raise HyansError(
            f"HYANS_MAX_WORK_IN_FLIGHT must be {least} or more to admit a record of "
            f"HYANS_MAX_WINDOWS={settings.max_windows} at a beam width of {engine.beam_width}"
        )
    if (most := int(settings.max_work_in_flight / per_window)) < settings.max_batch_records:
        log.warning("HYANS_MAX_WORK_IN_FLIGHT admits batches of only %d abstracts", most)


def _listen(host: str, port: int) -> socket.socket:
    is_ipv6 = ":" in host
    family = socket.AF_INET6 if is_ipv6 else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
    except (OSError, ValueError, TypeError) as error:
        raise HyansError(f"Cannot listen; choose another --host or --port: {error}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if sys.platform == "linux":
        # Or the kernel would hold megabytes for each stalled reader, in the container's memory.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, PIECE_BYTES)
    return listener


def _url_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
