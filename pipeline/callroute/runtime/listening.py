"""Serves an aiohttp application with a limit on connections, so that idle ones cannot crowd out callers.

asyncio's own server accepts until the process has no file left to open, and tells nobody of a connection
before its TLS handshake is over. That is why the accepting is done here.
"""

import asyncio
import os
import socket
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from ssl import SSLContext
from typing import Any

import structlog
from aiohttp import web
from aiohttp.typedefs import Handler

from callroute.errors import CallrouteError
from callroute.runtime.running import in_background

MOST_CONNECTIONS = 10_000
# The rest of the process's open files are for Kafka, models and logs.
SHARE_OF_FILES = 0.75
# Shedding stops this far under the limit, so that it is not needed for every new connection.
SHARE_KEPT = 0.9
BACKLOG = 1024
PAUSE_SECONDS = 0.01
DRAIN_SECONDS = 5.0

log = structlog.get_logger(__name__)


@asynccontextmanager
async def listening(
    app: web.Application, host: str, port: int, tls: SSLContext | None = None, **options: Any
) -> AsyncIterator[str]:
    """Serve `app`, and let its requests finish on leaving. Gives the URL; port 0 takes a free port."""
    connections = _Connections(connection_limit(), tls)
    app.middlewares.insert(0, connections.track)
    # No access log: a query string may hold a caller's words.
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=DRAIN_SECONDS, **options)
    await runner.setup()
    assert runner.server
    try:
        with ExitStack() as opened:
            listeners = [opened.enter_context(listener) for listener in await _listeners(host, port)]
            async with in_background(*(connections.accept(each, runner.server) for each in listeners)):
                name = f"[{host}]" if ":" in host else host
                yield f"{'https' if tls else 'http'}://{name}:{listeners[0].getsockname()[1]}"
    finally:
        await runner.cleanup()


def connection_limit() -> int:
    files = os.sysconf("SC_OPEN_MAX")
    return min(MOST_CONNECTIONS, int(files * SHARE_OF_FILES)) if files > 0 else MOST_CONNECTIONS


async def _listeners(host: str, port: int) -> list[socket.socket]:
    """A listening socket for each of the host's addresses."""
    loop = asyncio.get_running_loop()
    try:
        async with await loop.create_server(asyncio.Protocol, host, port, start_serving=False) as bound:
            listeners = [each.dup() for each in bound.sockets]
        for listener in listeners:
            listener.setblocking(False)
            listener.listen(BACKLOG)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise CallrouteError(f"cannot listen on {host} port {port}: {cause}") from None
    return listeners


@dataclass
class _Connection:
    socket: socket.socket
    request: web.Request | None = None

    @property
    def idle(self) -> bool:
        """Whether we are waiting for the client: for a request, or for the rest of one."""
        return self.request is None or not self.request.content.is_eof()


class _Connections:
    """The open connections by their file numbers, the least recently used first."""

    def __init__(self, limit: int, tls: SSLContext | None) -> None:
        self._limit = limit
        self._tls = tls
        self._open: dict[int, _Connection] = {}
        self._greetings: set[asyncio.Task[None]] = set()

    async def accept(self, listener: socket.socket, server: web.Server) -> None:
        while True:
            while len(self._open) >= self._limit:
                await self._make_room()
            try:
                accepted, _ = await asyncio.get_running_loop().sock_accept(listener)
            except OSError as error:
                log.warning("cannot accept a connection", cause=error.strerror)
                await asyncio.sleep(PAUSE_SECONDS)
                continue
            self._note_use(accepted.fileno(), _Connection(accepted))
            greeting = asyncio.create_task(self._greet(accepted, server))
            self._greetings.add(greeting)
            greeting.add_done_callback(self._greetings.discard)

    @web.middleware
    async def track(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        carrier = request.get_extra_info("socket")
        if not carrier or not (connection := self._open.get(carrier.fileno())):
            return await handler(request)
        connection.request = request
        try:
            return await handler(request)
        finally:
            connection.request = None
            if (number := connection.socket.fileno()) >= 0:
                self._note_use(number, connection)

    def _note_use(self, number: int, connection: _Connection) -> None:
        self._open.pop(number, None)
        self._open[number] = connection

    async def _greet(self, accepted: socket.socket, server: web.Server) -> None:
        with suppress(OSError):  # The client left, or did not speak TLS.
            await asyncio.get_running_loop().connect_accepted_socket(server, accepted, ssl=self._tls)

    async def _make_room(self) -> None:
        # A client that has only just been accepted gets this long to send its request.
        await asyncio.sleep(PAUSE_SECONDS)
        self._open = {number: each for number, each in self._open.items() if each.socket.fileno() >= 0}
        excess = len(self._open) - int(self._limit * SHARE_KEPT)
        if excess > 0:
            idle = [each for each in self._open.values() if each.idle][:excess]
            for connection in idle:
                with suppress(OSError):
                    connection.socket.shutdown(socket.SHUT_RDWR)  # asyncio sees the end, and closes it
            log.warning("too many connections; closing idle ones", limit=self._limit, closed=len(idle))
