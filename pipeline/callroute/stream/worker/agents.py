"""The Faust agents. Delivery is at least once.

1. `join` reads a fetch into the joins, and passes on what they set free.
2. `decide` scores that, sends it, and asks for the next fetch. It does not wait for delivery, so a partition
   that cannot be written holds up no other.
3. A batch's offsets are acknowledged only when all of it, and all before it, has been delivered.
4. A rebalance finishes the batch in hand, commits, and forgets what is held. Any failure ends the worker.
"""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, NamedTuple

import structlog
from aiokafka import TopicPartition, errors
from aiokafka.coordinator.assignors.range import RangePartitionAssignor

from callroute import codec
from callroute.errors import BrokerError
from callroute.messages import DeadLetter
from callroute.runtime.metrics import Metrics
from callroute.runtime.reloading import LiveRouter
from callroute.stream.connections import SILENCE_SECONDS
from callroute.stream.sending import Record, Sender
from callroute.stream.topics import unequal_partitions
from callroute.stream.worker import WorkerSettings, deciding
from callroute.stream.worker.intake import FETCH_BYTES, FETCH_RECORDS, Batch, Intake, Received
from callroute.stream.worker.overrides import App, Fetch, Offsets

# The longest and shortest waits for a fetch; the second while something held is overdue.
IDLE_SECONDS = 0.1
OVERDUE_SECONDS = 0.01
HANDOVER_SECONDS = 3.0
# Between two slices of a backlog, how long the network has the event loop if it needs it.
BREATH_SECONDS = 0.005

log = structlog.get_logger(__name__)


class _InFlight(NamedTuple):
    """A delivery, and the offsets that may be committed once it and all before it are done."""

    delivery: asyncio.Future[None]
    offsets: Offsets | None
    epoch: int


class Agents:
    """`observe` is shown each slice of turns after its decisions are sent."""

    def __init__(
        self,
        settings: WorkerSettings,
        live: LiveRouter,
        metrics: Metrics,
        sender: Sender,
        observe: Callable[[list[Received]], None] | None = None,
    ) -> None:
        self._settings = settings
        self._topics = settings.cluster.topics
        self._live = live
        self._metrics = metrics
        self._orphans = metrics.counter("orphan_frames", "Frames whose utterance did not come.")
        self._sender = sender
        self._observe = observe
        self._slicer = deciding.Slicer()
        self._questions: dict[TopicPartition, asyncio.Task[None]] = {}
        self._in_hand = asyncio.Lock()
        self._in_flight: deque[_InFlight] = deque()
        self.intake: Intake | None = None
        self.last_fetch: Fetch | None = None
        self.sent_at = 0.0

        self.app = app = App(settings.cluster, **_consumer_options(settings))
        self._batches: Any = app.channel()
        app.agent(app.topic(*self._topics.inputs, acks=False), name="join")(self._fatal(self._join))
        app.agent(self._batches, name="decide")(self._fatal(self._decide))
        app.on_partitions_assigned.connect(self._fatal(self._take_over))
        app.on_partitions_revoked.connect(self._fatal(self.hand_over))

    async def _join(self, fetches: Any) -> None:
        async for fetch in fetches.noack():
            if self.intake and fetch.epoch == self.app.consumer.epoch:
                self.last_fetch = fetch
                await self._batches.put(self.intake.read(fetch))

    async def _decide(self, batches: Any) -> None:
        async for batch in batches:
            async with self._in_hand:
                if self._is_current(batch):
                    await self._send(batch)
            if self._is_current(batch):
                self._ask()

    async def _send(self, batch: Batch) -> None:
        self._metrics.join_timeouts.inc(batch.timeouts)
        self._metrics.forwarded.inc(len(batch.forwards))
        self._orphans.inc(batch.orphans)
        if batch.forwards:
            self._track(self._sender.send(batch.forwards))
        delivery = None
        for turns in self._slicer.slices(batch.turns):
            if delivery:
                await asyncio.wait([delivery], timeout=BREATH_SECONDS)
            await self._sender.wait_for_room()
            if not self._is_in_epoch(batch):
                return
            delivery = self._send_decisions(turns, batch.dead_letters)
        if letters := batch.dead_letters:
            self._metrics.dead_letters.inc(len(letters))
            log.warning("dead letters", count=len(letters), topic=letters[0].topic, cause=letters[0].cause)
        batch.turns.clear()
        self._track(self._sender.send(map(self._dead_letter, letters)), batch.offsets)
        await self._sender.wait_for_room()

    def _send_decisions(self, turns: list[Received], dead_letters: list[DeadLetter]) -> asyncio.Future[None]:
        started = time.monotonic()
        decisions = deciding.decide(self._live.current, turns, dead_letters)
        waits = deciding.waits(turns)
        delivery = self._sender.send(deciding.outgoing(self._topics.decisions, turns, decisions, waits))
        self._track(delivery)
        self._slicer.took(len(turns), time.monotonic() - started)
        self.sent_at = time.time()
        self._metrics.decided(decisions, waits)
        if self._observe:
            self._observe(turns)
        for turn in turns:
            turn.utterance.frames = None
        return delivery

    def _track(self, delivery: asyncio.Future[None], offsets: Offsets | None = None) -> None:
        self._in_flight.append(_InFlight(delivery, offsets, self.app.consumer.epoch))
        delivery.add_done_callback(self._acknowledge)

    def _acknowledge(self, finished: asyncio.Future[None]) -> None:
        """A delivery that failed stays at the front, so that nothing after it is ever committed."""
        if isinstance(failure := finished.exception(), Exception):
            self.app.fail(failure)
        in_flight = self._in_flight
        while in_flight and in_flight[0].delivery.done() and not in_flight[0].delivery.exception():
            _, offsets, epoch = in_flight.popleft()
            if offsets and epoch == self.app.consumer.epoch:
                self.app.consumer.acknowledge(offsets)

    def _is_current(self, batch: Batch) -> bool:
        return self.intake is not None and self._is_in_epoch(batch)

    def _is_in_epoch(self, batch: Batch) -> bool:
        return batch.epoch == self.app.consumer.epoch

    def _dead_letter(self, letter: DeadLetter) -> Record:
        key = f"{letter.topic}:{letter.partition}:{letter.offset}"
        return Record(self._topics.dead_letters, key.encode(), codec.encode(letter))

    def _ask(self) -> None:
        assert self.intake
        now = time.monotonic()
        wait = self.intake.next_due() - now
        if wait <= 0:
            for partition in self.intake.ends_wanted(now):
                if partition not in self._questions:
                    self._questions[partition] = asyncio.create_task(self._find_end(self.intake, partition))
        self.app.consumer.ask(min(wait, IDLE_SECONDS) if wait > 0 else OVERDUE_SECONDS, self.intake.paused())

    async def _find_end(self, intake: Intake, partition: TopicPartition) -> None:
        asked_at = time.monotonic()
        try:
            ends = await self.app.consumer.client.end_offsets([partition])
            intake.sides[partition].saw_end(ends[partition], asked_at)
        except errors.KafkaError:
            await asyncio.sleep(IDLE_SECONDS)  # The join asks again, and has its own limit.
        finally:
            del self._questions[partition]

    async def _take_over(self, _: App, assigned: set[TopicPartition], **__: Any) -> None:
        counts = await self.app.consumer.partition_counts(self._topics.inputs)
        if gone := [topic for topic, count in counts.items() if not count]:
            raise BrokerError(f"the topic {gone[0]} is gone, or this user may no longer read it")
        if fault := unequal_partitions(counts):
            raise BrokerError(fault)
        numbers = {partition.partition for partition in assigned}
        if len(assigned) != len(numbers) * len(counts):
            raise BrokerError(f"the group {self._settings.group} has members that read other topics")
        self._sender.refresh()
        self.intake = Intake(self._settings, numbers, counts[self._topics.nbest])
        self.app.resume()
        self._ask()
        log.info("assigned", partitions=sorted(numbers), group=self._settings.group)

    async def hand_over(self, *_: Any, **__: Any) -> None:
        """Stop reading, and commit all that can be. What still awaits frames goes to the successor."""
        self.intake = self.last_fetch = None
        with suppress(TimeoutError):
            async with asyncio.timeout(HANDOVER_SECONDS), self._in_hand:
                if self._in_flight:
                    await asyncio.wait([each.delivery for each in self._in_flight])
        await self.app.consumer.maybe_wait_for_commit_to_finish()
        await self.app.consumer.commit()

    def _fatal(self, step: Callable[..., Awaitable[None]]) -> Callable[..., Any]:
        """Faust would restart an agent that raises, and later offsets would commit past its lost batch."""

        async def guarded(*args: Any, **kwargs: Any) -> None:
            try:
                await step(*args, **kwargs)
            except Exception as error:
                self.intake = None
                self.app.fail(error)

        return guarded


def _consumer_options(settings: WorkerSettings) -> dict[str, Any]:
    return {
        "client_id": "callroute-worker",
        "group_id": settings.group,
        # With equal partition counts, it gives a member the same numbers on both topics.
        "partition_assignment_strategy": [RangePartitionAssignor],
        "session_timeout_ms": int(settings.session_timeout * 1000),
        "heartbeat_interval_ms": 500,
        "rebalance_timeout_ms": 20_000,
        # A request to join is answered only once a dead member's session has run out.
        "silence": max(SILENCE_SECONDS, settings.session_timeout + HANDOVER_SECONDS),
        "metadata_max_age_ms": 2_000,
        "fetch_max_bytes": FETCH_BYTES,
        "max_poll_records": FETCH_RECORDS,
        # A partition that is resumed is not fetched until the fetch before has come back.
        "fetch_max_wait_ms": 50,
    }
