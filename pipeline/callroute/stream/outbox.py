"""Publishes in the background, for a process that must never wait for Kafka."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from itertools import islice
from typing import Literal

import structlog

from callroute.errors import CallrouteError
from callroute.stream.cluster import Cluster
from callroute.stream.sending import Record, Sender, sending
from callroute.stream.topics import ensure_topics

DropCause = Literal["full", "refused", "shutdown"]

BATCH_RECORDS = 500
RETRY_SECONDS = (0.25, 0.5, 1.0, 2.0, 4.0)
DRAIN_SECONDS = 5.0

log = structlog.get_logger(__name__)


class Outbox:
    """Holds up to `capacity` bytes for `topics` until Kafka has them: at least once, or counted as dropped.

    It connects when it first has something to send, and tries for as long as it has.
    """

    def __init__(
        self,
        cluster: Cluster,
        topics: Sequence[str],
        capacity: int,
        on_drop: Callable[[DropCause, int], None] = lambda cause, count: None,
    ) -> None:
        self._cluster = cluster
        self._topics = list(topics)
        self._capacity = capacity
        self._on_drop = on_drop
        self._records: deque[Record] = deque()
        self._filled = asyncio.Event()
        self._emptied = asyncio.Event()
        self._failures = 0
        self._overflow = 0
        self.held_bytes = 0

    def put(self, *records: Record) -> bool:
        """Take all of the records, or none when there is no room."""
        size = sum(record.size for record in records)
        if self.held_bytes + size > self._capacity:
            if not self._overflow:
                log.error("the buffer is full; dropping messages", topics=self._topics, bytes=self._capacity)
            self._overflow += len(records)
            self._on_drop("full", len(records))
            return False
        self.held_bytes += size
        self._records.extend(records)
        self._emptied.clear()
        self._filled.set()
        return True

    @property
    def failing(self) -> bool:
        """Whether the last attempt to send failed."""
        return self._failures > 0

    @asynccontextmanager
    async def sending(self) -> AsyncIterator[None]:
        """Send while the block runs. Leaving it waits a few seconds for what is still held."""
        task = asyncio.create_task(self._keep_sending())
        try:
            yield
        finally:
            if self._records:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._emptied.wait(), DRAIN_SECONDS)
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)
            self._log_overflow()
            if self._records:
                log.error("stopped with messages unpublished", topics=self._topics, count=len(self._records))
                self._on_drop("shutdown", len(self._records))

    async def _keep_sending(self) -> None:
        told = None
        while True:
            await self._filled.wait()
            try:
                await ensure_topics(self._cluster, required=self._topics)
                async with sending(self._cluster, self._topics) as sender:
                    while True:
                        await self._filled.wait()
                        await self._send_batch(sender)
                        if self._failures:
                            log.info("publishing again", topics=self._topics)
                            self._failures, told = 0, None
            except Exception as error:  # Nothing that Kafka does may end the sending for good.
                if (
                    cause := str(error) if isinstance(error, CallrouteError) else type(error).__name__
                ) != told:
                    log.warning("cannot publish; will keep trying", topics=self._topics, cause=cause)
                    told = cause
                self._failures += 1
                await asyncio.sleep(RETRY_SECONDS[min(self._failures, len(RETRY_SECONDS)) - 1])

    async def _send_batch(self, sender: Sender) -> None:
        """Send the oldest records. They stay held until all are settled, so a failure repeats them."""
        batch = list(islice(self._records, BATCH_RECORDS))
        refused: list[Record] = []
        await sender.send(batch, on_refused=refused.append)
        for record in refused:
            log.error("Kafka refused a message's size or time", topic=record.topic, bytes=len(record.value))
            self._on_drop("refused", 1)
        for _ in batch:
            self.held_bytes -= self._records.popleft().size
        self._log_overflow()
        if not self._records:
            self._filled.clear()
            self._emptied.set()

    def _log_overflow(self) -> None:
        if self._overflow:
            log.error("dropped while the buffer was full", topics=self._topics, count=self._overflow)
            self._overflow = 0
