"""The worker's reach into Faust's and aiokafka's internals, which is why their versions are pinned.

Faust keeps the agents, streams, services and the order of a rebalance. With its defaults it loses messages
silently, so the rest is replaced. `tests/stream/worker/test_overrides.py` has a test for each override.

- Its `send` only enqueues, and a commit ignores a failed send. We send for ourselves, and await delivery.
- It acknowledges an event even when the agent raises, can commit past one that is held, and is held back by
  gaps in offsets. We commit the offsets that the join names, for all partitions in one request.
- It restarts a crashed agent, and does not look for the consumer group's errors. We exit.
- It reads aborted transactions. We read committed ones only.
- It makes an event and four tasks for each message, and pauses for up to a second when its buffer is full.
  We make one event for each fetch, keep no buffer, and let the join say which partitions to pause.
- It runs the consumer in a thread, which must queue for the interpreter's lock. We run it on the event loop.
- It waits on table recovery at each rebalance, makes a folder and a leader topic, and listens on every
  interface. We do none of these.
"""

import asyncio
import logging
import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

import faust
import structlog
from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition, errors
from aiokafka.consumer.fetcher import OffsetResetStrategy
from faust.app import base
from faust.tables.manager import TableManager
from faust.transport.drivers import aiokafka as driver
from faust.types import Message

from callroute.errors import BrokerError
from callroute.stream import connections
from callroute.stream.cluster import Cluster

COMMIT_SECONDS = 2.0

Offsets = Mapping[TopicPartition, int]

# A service narrates its every step to the logger of its module, which for these would be callroute's.
_FAUSTS_LOG = logging.getLogger("faust")
log = structlog.get_logger(__name__)


@dataclass(frozen=True, repr=False)
class Fetch:
    """One event: all that a poll returned.

    `progress` is each partition's position and end, where known, and `answered_at` the Unix time of its
    leader's last answer.
    """

    epoch: int
    records: Mapping[TopicPartition, list[ConsumerRecord]]
    progress: Mapping[TopicPartition, tuple[int, int | None]]
    answered_at: Mapping[TopicPartition, float]


class _SameLoop(driver.AIOKafkaConsumerThread):
    """Faust's consumer thread with no thread: each hop to it would queue for the interpreter's lock."""

    logger = _FAUSTS_LOG

    def _create_consumer(self, loop: asyncio.AbstractEventLoop) -> AIOKafkaConsumer:
        app: Any = self.app
        # `Consumer` goes to the earliest offset itself, since aiokafka would pass over a loss in silence.
        return connections.Consumer(app.cluster, **app.consumer_options, auto_offset_reset="none")

    async def start(self) -> None:
        await self.on_start()

    async def stop(self) -> None:
        if self._consumer:
            await self._consumer.stop()

    async def call_thread(self, fun: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        return fun(*args, **kwargs)

    def close(self) -> None:
        """Faust would close the client under a shutdown that still has to commit and leave the group."""


class Consumer(driver.Consumer):
    """Delivers a whole fetch as one event, when asked, and commits only what `acknowledge` was given.

    `epoch` counts rebalances: whatever was read in an earlier one is read again.
    """

    app: "App"
    logger = _FAUSTS_LOG

    def __post_init__(self) -> None:
        self.epoch = 0
        self._acknowledged: Offsets = {}
        self._committed: Offsets = {}
        self._wait = 0.1
        self._asked = asyncio.Event()

    def _new_consumer_thread(self) -> _SameLoop:
        return _SameLoop(self, loop=self.loop, thread_loop=self.loop, beacon=self.beacon)

    @property
    def client(self) -> AIOKafkaConsumer:
        return self._thread._ensure_consumer()

    @property
    def has_coordinator(self) -> bool:
        return self.flow_active and self.client._coordinator.coordinator_id is not None

    async def partition_counts(self, topics: Collection[str]) -> dict[str, int]:
        await self.client._client.force_metadata_update()
        return {topic: len(self.client.partitions_for_topic(topic) or ()) for topic in topics}

    def ask(self, wait: float, paused: set[TopicPartition]) -> None:
        """Ask for the next event, which comes within `wait` seconds, if only to say that nothing is new."""
        if paused != (was_paused := self.client.paused()):
            self.client.pause(*paused - was_paused)
            self.client.resume(*was_paused - paused)
        self._wait = wait
        self._asked.set()

    def acknowledge(self, offsets: Offsets) -> None:
        self._acknowledged = offsets

    async def on_partitions_revoked(self, revoked: Any) -> None:
        # Faust leaves the flow on when the assignment that ends was empty.
        self.stop_flow()
        self._asked.set()
        await super().on_partitions_revoked(revoked)
        self.epoch += 1
        self._acknowledged = self._committed = {}

    async def _drain_messages(self, fetcher: Any) -> None:
        try:
            while True:
                try:
                    # Mid-rebalance this waits, for records of the new assignment or the group's error.
                    records = await self.client.getmany(timeout_ms=self._wait * 1000)
                except errors.NoOffsetForPartitionError as error:
                    self._start_over(error.args[0])
                    continue
                except errors.OffsetOutOfRangeError as error:
                    [(tp, offset)] = error.args[0].items()
                    log.error("offset gone; reading from the earliest", **tp._asdict(), offset=offset)
                    self._start_over(tp)
                    continue
                assignment = self.client._subscription.subscription.assignment
                while not self.flow_active:
                    await self.can_resume_flow.wait()
                if assignment and assignment.active and assignment.tps:
                    self._asked.clear()
                    await self._deliver(records, assignment._tp_state)
                    await self._asked.wait()
        except asyncio.CancelledError:
            return  # Only a shutdown cancels this, and Faust would take one amid a rebalance for a crash.
        except Exception as error:
            self.app.fail(error)

    def _start_over(self, partition: TopicPartition) -> None:
        # `seek_to_beginning` would keep every partition waiting for this one's leader.
        self.client._fetcher.request_offset_reset([partition], OffsetResetStrategy.EARLIEST)

    async def _deliver(self, records: Any, states: Mapping[TopicPartition, Any]) -> None:
        progress = {
            tp: (state.position, state.lso) for tp, state in states.items() if state.has_valid_position
        }
        answered_at = {tp: (state.timestamp or 0) / 1000 for tp, state in states.items()}
        fetch: Any = Fetch(self.epoch, records, progress, answered_at)
        topic, partition = next(iter(states))
        generation = self.app.consumer_generation_id
        await self.callback(
            Message(
                topic, partition, 0, time.time(), 0, [], None, fetch, None, 0, 0, generation_id=generation
            )
        )

    async def force_commit(self, topics: Any = None, start_new_transaction: bool = True) -> bool:
        # All partitions in one request, so that an utterance's offset and its frames' never part.
        offsets = self._acknowledged
        if offsets and offsets != self._committed:
            try:
                async with asyncio.timeout(COMMIT_SECONDS):
                    await self._check_last_commit()
                    await self.client.commit(offsets)
                self._committed = offsets
            except (errors.CommitFailedError, errors.IllegalStateError, TimeoutError):
                pass  # A commit that a rebalance or an outage gets ahead of costs only repeats.
            except (errors.KafkaError, BrokerError) as error:
                self.app.fail(error)
        return offsets == self._committed

    async def _check_last_commit(self) -> None:
        """Kafka deletes a group's offsets with their topic. Ours would skip the start of its successor."""
        kept = await self.client._coordinator.fetch_committed_offsets(list(self._committed))
        if lost := [partition for partition in self._committed if partition not in kept]:
            raise BrokerError(f"the topic {lost[0].topic} was deleted, and with it the group's place")

    async def verify_all_partitions_active(self) -> None:
        """Faust's check counts events by partition, and only logs. The worker's own check exits."""


class NoTables(TableManager):
    """With no table to recover, the flow resumes as soon as partitions are assigned."""

    logger = _FAUSTS_LOG

    async def on_start(self) -> None:
        self._tables_registered.set()
        await self.app._fetcher.start()  # type: ignore[attr-defined]

    async def on_rebalance(self, *assignment: Any) -> None:
        """`App.resume` does what is left, once the worker has checked the assignment."""


class App(faust.App):
    """A Faust application that reads `cluster`, sends nothing itself and writes no file."""

    class BootStrategy(base.BootStrategy):
        enable_kafka_producer = False

    consumer: Consumer
    logger = _FAUSTS_LOG

    def __init__(self, cluster: Cluster, **consumer_options: Any) -> None:
        super().__init__(
            "callroute",
            loop=asyncio.get_running_loop(),
            TableManager=NoTables,
            broker_commit_interval=0.5,
            cython_optimizations=True,
            stream_wait_empty=False,
            topic_allow_declare=False,
            topic_disable_leader=True,
            value_serializer=_AsItIs(),
            web_enabled=False,
        )
        self.cluster = cluster
        self.consumer_options = consumer_options
        self.failure: asyncio.Future[Exception] = asyncio.Future()
        self.transport.Consumer = Consumer  # type: ignore[misc]

    def _create_directories(self) -> None:
        pass

    def fail(self, error: Exception) -> None:
        """Faust's own answer to an error is to restart the part that raised it, or to log it and idle."""
        if not self.failure.done():
            self.failure.set_result(error)

    def resume(self) -> None:
        self.flow_control.resume()
        self.consumer.resume_flow()
        self.rebalancing = False


class _AsItIs(faust.Codec):
    def _loads(self, s: Any) -> Any:
        return s
