"""Reads stretches of topics by time or by offset, in no consumer group and so unseen by the workers."""

import math
import time
from collections.abc import AsyncGenerator, AsyncIterator, Iterable, Mapping
from contextlib import aclosing, asynccontextmanager
from typing import Any, NamedTuple, Self

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition, errors

from callroute.errors import BrokerError
from callroute.stream import connections
from callroute.stream.cluster import Cluster
from callroute.stream.topics import describe_topics

Offsets = dict[TopicPartition, int]

_NO_RECORD = -1  # the timestamp of an empty partition's first record


class Bookmark(NamedTuple):
    """A record's place in its partition. The timestamp tells it from another record at the same offset."""

    offset: int
    timestamp: int

    @classmethod
    def of(cls, record: ConsumerRecord) -> Self:
        return cls(record.offset, record.timestamp)


class _Consumer(connections.Consumer):
    """Notices when a topic is made anew under it, on the same broker or on another at the same address.

    aiokafka would go on from the old offsets, and pass over as many of the new messages. So the first record
    of a partition is looked up before its end is, and again after each fetch. It may only move forward.
    """

    def __init__(self, cluster: Cluster) -> None:
        # A short poll, since a seek has to wait it out.
        super().__init__(cluster, auto_offset_reset="none", fetch_max_wait_ms=100)
        self._firsts: dict[TopicPartition, Bookmark] = {}

    async def end_offsets(self, partitions: list[TopicPartition]) -> Any:
        await self._check(partitions)
        return await super().end_offsets(partitions)

    async def getmany(self, *partitions: TopicPartition, **options: Any) -> Any:
        batches = await super().getmany(*partitions, **options)
        try:
            await self._check(list(batches))
        except errors.KafkaTimeoutError:
            # A fetch outlasts an outage, so these are fetched and checked again once the broker is back.
            for partition, records in batches.items():
                self.seek(partition, records[0].offset)
            return {}
        return batches

    async def _check(self, partitions: list[TopicPartition]) -> None:
        found = await self.offsets_for_times(dict.fromkeys(partitions, 0)) if partitions else {}
        firsts = {each: Bookmark(*first) for each, first in found.items() if first}
        if empty := [each for each in partitions if each not in firsts]:
            firsts |= {
                each: Bookmark(at, _NO_RECORD) for each, at in (await self.beginning_offsets(empty)).items()
            }
        for partition, first in firsts.items():
            known = self._firsts.get(partition, first)
            unchanged = first.offset == known.offset and known.timestamp in (_NO_RECORD, first.timestamp)
            if not (unchanged or first.offset > known.offset):
                raise BrokerError(f"the topic {partition.topic} was deleted and made again")
        self._firsts |= firsts


@asynccontextmanager
async def consumer(cluster: Cluster) -> AsyncIterator[AIOKafkaConsumer]:
    """It fails, rather than skip messages, when retention overtakes it or a topic is made anew."""
    client = _Consumer(cluster)
    async with connections.running(cluster, client.start, client.stop):
        yield client


async def partitions_of(cluster: Cluster, topics: Iterable[str], *, required: str) -> list[TopicPartition]:
    """The partitions of those `topics` that exist and that this user may see. None is created."""
    async with connections.admin(cluster) as admin:
        states = await describe_topics(admin, topics)
    if states[required].denied:
        raise BrokerError(f"not authorised for the topic {required}; `callroute check` lists what is missing")
    if not states[required].partitions:
        raise BrokerError(f"there is no topic {required} at {cluster.broker}; is --topic-prefix right?")
    return [TopicPartition(name, at) for name, state in states.items() for at in range(state.partitions)]


async def offsets_at(consumer: AIOKafkaConsumer, times: Mapping[TopicPartition, float]) -> Offsets:
    """Each partition's first offset at or after its Unix time, or its end when there is none yet."""
    if not times:
        return {}
    ends = await consumer.end_offsets(list(times))
    asked = {each: math.ceil(max(at, 0) * 1000) for each, at in times.items() if at < math.inf}
    found = await consumer.offsets_for_times(asked) if asked else {}
    return {each: min(first.offset, end) if (first := found.get(each)) else end for each, end in ends.items()}


def start_at(consumer: AIOKafkaConsumer, starts: Offsets) -> None:
    consumer.assign(list(starts))
    for partition, offset in starts.items():
        consumer.seek(partition, offset)


async def read_to(consumer: AIOKafkaConsumer, ends: Offsets) -> AsyncGenerator[list[ConsumerRecord], None]:
    """Batches from where the consumer stands up to, but without, each partition's offset in `ends`.

    The consumer is left there, so that reading can go on.
    """
    positions: Offsets = {}
    progressed = time.monotonic()
    while True:
        # Positions, not records: transaction markers and compaction leave gaps in the offsets.
        reached = {partition: await consumer.position(partition) for partition in ends}
        unread = [partition for partition, end in ends.items() if reached[partition] < end]
        if not unread:
            return
        if reached != positions:
            positions, progressed = reached, time.monotonic()
        elif time.monotonic() - progressed > connections.REQUEST_SECONDS:
            raise BrokerError(
                f"Kafka sent nothing from {unread[0].topic} for {connections.REQUEST_SECONDS} s"
            )
        consumer.pause(*consumer.assignment().difference(unread))
        consumer.resume(*unread)
        batch = []
        for partition, records in (await consumer.getmany(*unread, timeout_ms=200)).items():
            batch += [record for record in records if record.offset < ends[partition]]
            if records[-1].offset >= ends[partition]:
                consumer.seek(partition, ends[partition])
        # A whole fetch at once, so that a reader who stops early has seen all that the positions passed.
        if batch:
            yield batch


async def first_from(
    consumer: AIOKafkaConsumer, partition: TopicPartition, offset: int
) -> ConsumerRecord | None:
    """The first record at or after `offset`, which must not have been deleted."""
    consumer.seek(partition, offset)
    async with aclosing(read_to(consumer, await consumer.end_offsets([partition]))) as batches:
        async for batch in batches:
            return batch[0]
    return None


async def still_holds(consumer: AIOKafkaConsumer, partition: TopicPartition, bookmark: Bookmark) -> bool:
    """Whether reading may go on after `bookmark`. A topic that was made anew has other records there.

    The partition must be assigned, and the consumer's place in it is lost.
    """
    async with aclosing(read_each(consumer, partition, [bookmark.offset])) as records:
        return Bookmark.of(record) == bookmark if (record := await anext(records, None)) else False


async def read_each(
    consumer: AIOKafkaConsumer, partition: TopicPartition, offsets: Iterable[int]
) -> AsyncGenerator[ConsumerRecord, None]:
    """The records at those of `offsets` that Kafka still has, in order."""
    first = (await consumer.beginning_offsets([partition]))[partition]
    end = (await consumer.end_offsets([partition]))[partition]
    wanted = {offset for offset in offsets if first <= offset < end}
    reached = -1
    for offset in sorted(wanted):
        if offset <= reached:
            continue
        consumer.seek(partition, offset)
        # One fetch often brings several of the offsets.
        async with aclosing(read_to(consumer, {partition: end})) as batches:
            batch: list[ConsumerRecord] = await anext(batches, [])
        for record in batch:
            reached = record.offset
            if record.offset in wanted:
                yield record
