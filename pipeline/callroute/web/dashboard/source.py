"""Feeds the board from Kafka. It only reads: it joins no group, commits nothing and creates no topic."""

import asyncio
import math
import time
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Literal

import structlog
from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient

from callroute import codec
from callroute.errors import BrokerError, InvalidMessage
from callroute.learning.history import History
from callroute.messages import DeadLetter, Outcome
from callroute.stream import connections, spans
from callroute.stream.cluster import Cluster
from callroute.stream.records import time_of
from callroute.stream.topics import describe_topics
from callroute.web.dashboard import decoding
from callroute.web.dashboard.backlog import Backlog
from callroute.web.dashboard.board import REMEMBERED, Board
from callroute.web.dashboard.feed import Arrival

CHECK_SECONDS = 1.0
RETRY_SECONDS = 1.0
BATCH = 2_000  # records between turns of the web server

_log = structlog.get_logger(__name__)


@dataclass(frozen=True)
class Status:
    """`waiting` is for the decisions topic to appear, and `behind` is reading what is already on it.

    While `stalled`, utterances arrive and nothing decides them.
    """

    state: Literal["live", "behind", "waiting", "stalled", "lost"]
    detail: str = ""


class Source:
    """`cut_short` is when a reload left out the window's older calls, because there were too many."""

    def __init__(self, cluster: Cluster, board: Board) -> None:
        self.status = Status("behind", "Connecting")
        self.cut_short: float | None = None
        self._cluster = cluster
        self._topics = topics = cluster.topics
        self._board = board
        # The first are read whole, since a card counts however old it is; the others, within the window.
        self._compacted = topics.models, topics.learning
        self._windowed = topics.decisions, topics.outcomes, topics.dead_letters
        self._bookmarks: dict[TopicPartition, spans.Bookmark] = {}

    async def check_access(self) -> None:
        """Raise a `BrokerError` now for a wrong address, password or ACL."""
        async with connections.admin(self._cluster) as admin:
            await self._partitions(admin)

    async def follow(self) -> None:
        """Read for ever. After losing the broker, go on from where reading stopped."""
        while True:
            try:
                async with (
                    connections.admin(self._cluster) as admin,
                    spans.consumer(self._cluster) as consumer,
                ):
                    await self._read(admin, consumer)
            except (BrokerError, OSError) as error:
                self._lost(error)
            await asyncio.sleep(RETRY_SECONDS)

    def _lost(self, error: Exception) -> None:
        if self.status.state != "lost":
            _log.warning("lost the broker", cause=connections.describe(error))
        self.status = Status("lost", connections.describe(error))

    async def _read(self, admin: AIOKafkaAdminClient, consumer: AIOKafkaConsumer) -> None:
        """Read, and ask for the topics' ends every second: a fetch alone never says that a broker is gone."""
        backlog = Backlog(self._topics)
        while True:
            async with asyncio.timeout(connections.CONNECT_SECONDS):
                partitions = await self._partitions(admin)
                all_ends = await spans.offsets_at(consumer, dict.fromkeys(partitions, math.inf))
            ends = {each: end for each, end in all_ends.items() if each.topic != self._topics.nbest}
            if ends.keys() != consumer.assignment():
                await self._start(consumer, ends)
            deadline = time.monotonic() + CHECK_SECONDS
            while ends and (left := deadline - time.monotonic()) > 0:
                async with asyncio.timeout(connections.CONNECT_SECONDS):
                    batches = await consumer.getmany(timeout_ms=left * 1000, max_records=BATCH)
                self._add(chain.from_iterable(batches.values()))
                for each, batch in batches.items():
                    self._bookmarks[each] = spans.Bookmark.of(batch[-1])
            await asyncio.sleep(deadline - time.monotonic())
            async with asyncio.timeout(connections.CONNECT_SECONDS):
                status = await self._status(consumer, ends)
                if status.state == "live" and (
                    count := await backlog.undecided(consumer, all_ends, self._last_answer())
                ):
                    status = Status("stalled", f"{count:,} utterances have arrived since the last decision")
            self._report(status)

    async def _partitions(self, admin: AIOKafkaAdminClient) -> set[TopicPartition]:
        topics = self._topics
        states = await describe_topics(admin, [*self._compacted, *self._windowed, topics.nbest])
        if states[topics.decisions].denied:
            raise BrokerError(f"not authorised to read the topic {topics.decisions}")
        return {TopicPartition(name, at) for name, state in states.items() for at in range(state.partitions)}

    async def _start(self, consumer: AIOKafkaConsumer, ends: spans.Offsets) -> None:
        self._board.advance(time.time())
        times = {each: 0 if each.topic in self._compacted else self._board.window.start for each in ends}
        starts = await spans.offsets_at(consumer, times)
        spans.start_at(consumer, starts)
        starts |= await self._resumed(consumer, starts)
        for topic in self._windowed:
            unread = {each: ends[each] - start for each, start in starts.items() if each.topic == topic}
            if (total := sum(unread.values())) > REMEMBERED:
                starts |= {each: ends[each] - count * REMEMBERED // total for each, count in unread.items()}
                self.cut_short = time.time()
        spans.start_at(consumer, starts)
        self._report(await self._status(consumer, ends))
        # Cards come first, so that drift is tested on the reloaded calls too.
        cards = {each: end for each, end in ends.items() if each.topic in self._compacted}
        async for batch in spans.read_to(consumer, cards):
            self._add(batch)
        consumer.resume(*ends)

    async def _resumed(self, consumer: AIOKafkaConsumer, starts: spans.Offsets) -> spans.Offsets:
        """Where reading stopped, for each partition that still holds the record last read from it."""
        resumed = {}
        for each, bookmark in list(self._bookmarks.items()):
            if each not in starts or each.topic in self._compacted:
                continue
            if starts[each] <= bookmark.offset and await spans.still_holds(consumer, each, bookmark):
                resumed[each] = bookmark.offset + 1
                continue
            del self._bookmarks[each]
            if bookmark.timestamp / 1000 >= self._board.window.start:
                self._board.forget_repeats()
        return resumed

    async def _status(self, consumer: AIOKafkaConsumer, ends: spans.Offsets) -> Status:
        if not any(partition.topic == self._topics.decisions for partition in ends):
            return Status("waiting", f"The topic {self._topics.decisions} does not exist yet")
        # Positions, not records: transaction markers move a position on without any record.
        unread = sum([max(end - await consumer.position(each), 0) for each, end in ends.items()])
        return Status("behind", f"{unread:,} messages to read") if unread else Status("live")

    def _report(self, status: Status) -> None:
        if self.status.state == "lost":
            _log.info("found the broker again")
        self.status = status

    def _last_answer(self) -> float:
        """The time of the newest decision or dead letter, or else the window's start."""
        answers = self._topics.decisions, self._topics.dead_letters
        times = [mark.timestamp / 1000 for each, mark in self._bookmarks.items() if each.topic in answers]
        return max(times, default=self._board.window.start)

    def _add(self, batch: Iterable[ConsumerRecord]) -> None:
        now = time.time()
        self._board.advance(now)
        arrivals: list[Arrival] = []
        for record in batch:
            sent = time_of(record, now)
            try:
                if record.value is not None:
                    self._take(record, sent, arrivals)
            except InvalidMessage:
                self._board.add_unreadable(sent)
        self._board.add_decisions(arrivals)

    def _take(self, record: ConsumerRecord, sent: float, arrivals: list[Arrival]) -> None:
        if record.topic == self._topics.decisions:
            arrivals.append(decoding.arrival_of(record, sent))
        elif record.topic == self._topics.outcomes:
            self._board.add_outcome(sent, codec.decode(record.value, Outcome))
        elif record.topic == self._topics.dead_letters:
            self._board.add_dead_letter(sent, codec.decode(record.value, DeadLetter))
        elif record.topic == self._topics.learning:
            self._board.progress = codec.decode(record.value, History)
        else:
            self._board.cards.add(sent, decoding.card_of(record))
