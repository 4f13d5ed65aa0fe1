"""Bounds on connections: how many are open, and how long each may keep the server waiting."""

import asyncio
import sys
import time
from collections.abc import Collection

import h11
from uvicorn.protocols.http.flow_control import HIGH_WATER_LIMIT, FlowControl
from uvicorn.protocols.http.h11_impl import H11Protocol

from service.api.settings import Settings
from service.api.telemetry import metrics

SPARE_DESCRIPTORS = 128  # For the event loop, Redis, late imports and bursts of new connections.
DESCRIPTORS_PER_CONNECTION = 2  # Its socket, and a file of /docs that it may be downloading.
LEAST_CONNECTIONS = 8


class HeadJoiningH11(h11.Connection):
    """Holds back an answer's head until its body, so that both take one write and one packet."""

    _head = b""

    def send_with_data_passthrough(self, event: h11.Event) -> list[bytes] | None:
        pieces = super().send_with_data_passthrough(event)
        if pieces is None:
            return None
        if type(event) is h11.Response:
            self._head = b"".join(pieces)
            return []
        head, self._head = self._head, b""
        return [head, *pieces]


class BoundedFlow(FlowControl):
    """Reads no further while pipelined requests wait in the parser.

    uvicorn alone reads up to 256 KB more for each request that it answers, however small.
    """

    def __init__(self, transport: asyncio.Transport, parser: h11.Connection) -> None:
        super().__init__(transport)
        self._parser = parser

    def resume_reading(self) -> None:
        if self.read_paused and len(self._parser.trailing_data[0]) <= HIGH_WATER_LIMIT:
            super().resume_reading()


class Connection(H11Protocol):
    """uvicorn's HTTP/1.1 connection, which also knows since when it has waited for its client.

    The parser is h11 because httptools loses the body under `Upgrade: h2c`, which Java sends.
    """

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.conn = HeadJoiningH11(h11.SERVER)
        self.flow = BoundedFlow(transport, self.conn)
        self.waiting_since = time.monotonic()

    def on_response_complete(self) -> None:
        """Turns to the next request. It sets no timer, as `ConnectionLimits` keeps the time."""
        self.waiting_since = time.monotonic()
        if not self.transport.is_closing():
            self.flow.resume_reading()
            if self.conn.our_state is h11.DONE and self.conn.their_state is h11.DONE:
                self.conn.start_next_cycle()
                if self.conn.trailing_data[0]:  # A pipelined request.
                    self.handle_events()

    def pause_writing(self) -> None:
        self.waiting_since = time.monotonic()
        super().pause_writing()

    @property
    def is_idle(self) -> bool:
        """A connection is idle until the headers of its next request are complete."""
        return self.cycle is None or self.cycle.response_complete

    @property
    def is_uploading(self) -> bool:
        return not self.is_idle and self.cycle.more_body

    @property
    def has_unread_answer(self) -> bool:
        return self.flow.write_paused

    def drop(self, reason: str) -> None:
        metrics.CONNECTIONS_DROPPED.labels(reason).inc()
        self.connections.discard(self)
        self.transport.abort()  # `close` would wait for ever for the client to read.


class ConnectionLimits:
    def __init__(self, settings: Settings) -> None:
        self._max_connections = settings.max_connections
        self._idle_seconds = settings.idle_seconds
        self._reader_seconds = min(settings.idle_seconds, settings.request_timeout_seconds)

    def protocol_class(self) -> type[Connection]:
        """Makes the class that uvicorn is to create for each new connection."""
        make_room = self._make_room

        class LimitedConnection(Connection):
            def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
                super().connection_made(transport)
                make_room(self.connections)  # type: ignore[arg-type]

        return LimitedConnection

    def drop_overdue(self, connections: Collection[Connection]) -> None:
        """Drops the connections whose clients have kept the server waiting too long."""
        now = time.monotonic()
        for connection in list(connections):
            waited = now - connection.waiting_since
            if connection.has_unread_answer:
                if waited > self._reader_seconds:
                    connection.drop("stalled")
            elif connection.is_idle and waited > self._idle_seconds:
                connection.drop("idle")

    def _make_room(self, connections: Collection[Connection]) -> None:
        """Drops the client that has kept the server waiting longest, so that probes get in."""
        if len(connections) > self._max_connections:
            waiting = (
                connection
                for connection in connections
                if connection.is_idle or connection.is_uploading or connection.has_unread_answer
            )
            min(waiting, key=lambda connection: connection.waiting_since).drop("evicted")


def fit_to_open_file_limit(max_connections: int) -> int:
    """Raises the process's limit on open files if it may, and returns how many connections fit."""
    if sys.platform == "win32":  # Sockets have no such limit there.
        return max_connections
    import resource

    wanted = SPARE_DESCRIPTORS + DESCRIPTORS_PER_CONNECTION * max_connections
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if soft != resource.RLIM_INFINITY and soft < allowed:
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return max(LEAST_CONNECTIONS, (allowed - SPARE_DESCRIPTORS) // DESCRIPTORS_PER_CONNECTION)
