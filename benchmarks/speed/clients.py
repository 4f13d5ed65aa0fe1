"""Keep-alive HTTP clients on bare sockets: a full client costs more than a cache hit does."""

import asyncio
import re
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from model.errors import HyansError

TIMEOUT_SECONDS = 120


class Reply(NamedTuple):
    seconds: float
    from_cache: bool


def get(path: str) -> bytes:
    return f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()


def post(path: str, body: bytes) -> bytes:
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    return f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body


def send(port: int, requests: Sequence[bytes], clients: int) -> list[Reply]:
    """Sends the requests from several clients, each waiting for a 200 before it sends the next."""

    async def all_clients() -> list[list[Reply]]:
        queue = iter(requests)
        return await asyncio.gather(*(_client(port, queue) for _ in range(clients)))

    return [reply for replies in asyncio.run(all_clients()) for reply in replies]


async def _client(port: int, requests: Iterator[bytes]) -> list[Reply]:
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    replies = []
    try:
        for request in requests:
            start = time.perf_counter()
            writer.write(request)
            async with asyncio.timeout(TIMEOUT_SECONDS):
                head = await _read_reply(reader)
            replies.append(Reply(time.perf_counter() - start, b"x-cache: hit" in head))
    finally:
        writer.close()
    return replies


async def _read_reply(reader: asyncio.StreamReader) -> bytes:
    head = (await reader.readuntil(b"\r\n\r\n")).lower()
    length = re.search(rb"content-length: (\d+)", head)
    body = await reader.readexactly(int(length[1])) if length else b""
    if not head.startswith(b"http/1.1 200"):
        raise HyansError(f"the server answered {head[9:12].decode()}: {body.decode()}")
    return head
