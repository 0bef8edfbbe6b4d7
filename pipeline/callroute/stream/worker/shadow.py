"""A second model that decides the same utterances onto the shadow topic, and can never hurt the first.

It runs in a process of its own, at the lowest priority, with its own producer. The worker only copies
records into a socket, and drops them when the shadow is behind or gone.
"""

import asyncio
import multiprocessing
import os
import pickle
import signal
import socket
import struct
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace

import structlog

from callroute.errors import CallrouteError
from callroute.runtime import logs
from callroute.runtime.metrics import Metrics
from callroute.runtime.reloading import LiveRouter
from callroute.runtime.running import in_background
from callroute.stream.model_cards import publish_cards
from callroute.stream.records import read_utterance
from callroute.stream.sending import sending
from callroute.stream.topics import ensure_topics
from callroute.stream.worker import WorkerSettings, deciding
from callroute.stream.worker.intake import Received

BUFFER_BYTES = 64_000_000
DRAIN_SECONDS = 5.0

_LENGTH = struct.Struct("!I")

log = structlog.get_logger(__name__)


@asynccontextmanager
async def shadowing(
    settings: WorkerSettings, metrics: Metrics
) -> AsyncIterator[Callable[[list[Received]], None]]:
    """Run the shadow, and give the function that offers it turns."""
    dropped = metrics.counter("shadow_dropped", "Utterances that the shadow model was not given.")
    ours, theirs = socket.socketpair()
    process = multiprocessing.get_context("spawn").Process(target=_main, args=(settings, theirs))
    process.start()
    theirs.close()
    reader, writer = await asyncio.open_connection(sock=ours)

    async def notice_its_end() -> None:
        with suppress(ConnectionError):
            await reader.read()
        writer.close()
        log.error("the shadow model has ended; the worker goes on")

    def offer(turns: list[Received]) -> None:
        records = [(turn.record, turn.frames) for turn in turns if not turn.refusal]
        if writer.is_closing() or writer.transport.get_write_buffer_size() > BUFFER_BYTES:
            dropped.inc(len(records))
        elif records:
            data = pickle.dumps(records)
            writer.write(_LENGTH.pack(len(data)) + data)

    watching = asyncio.create_task(notice_its_end())
    try:
        yield offer
    finally:
        watching.cancel()
        writer.close()
        await asyncio.to_thread(process.join, DRAIN_SECONDS)
        process.kill()


def _main(settings: WorkerSettings, link: socket.socket) -> None:
    # It ends when the socket closes, however the worker went.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    os.nice(19)
    logs.configure(settings.logs)
    try:
        asyncio.run(_follow(settings, link))
    except Exception as error:
        details = {"cause": str(error)} if isinstance(error, CallrouteError) else {"exc_info": error}
        log.error("the shadow model cannot go on", **details)


async def _follow(settings: WorkerSettings, link: socket.socket) -> None:
    assert settings.shadow_model
    cluster, topic = settings.cluster, settings.cluster.topics.shadow
    live = LiveRouter(replace(settings.router, model=settings.shadow_model))
    await ensure_topics(cluster, required=[topic])
    reader, writer = await asyncio.open_connection(sock=link)
    async with (
        sending(cluster, [topic], settings.broker_patience) as sender,
        in_background(publish_cards(cluster, live)),
    ):
        log.info("shadow ready", model=live.current.card.model, topic=topic, pid=os.getpid())
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                [length] = _LENGTH.unpack(await reader.readexactly(_LENGTH.size))
                records = pickle.loads(await reader.readexactly(length))
                turns = [
                    Received(read_utterance(record, settings.reader), record, frames)
                    for record, frames in records
                ]
                for turn in turns:
                    turn.utterance.expires_at = None  # The main model was in time.
                decisions = deciding.decide(live.current, turns, dead_letters=[])
                await sender.send(deciding.outgoing(topic, turns, decisions, deciding.waits(turns)))
    writer.close()
