"""Reads stretches of topics by time or by offset, in no consumer group and so unseen by the workers."""

import math
import time
from collections.abc import AsyncGenerator, AsyncIterator, Iterable, Mapping
from contextlib import AbstractAsyncContextManager, aclosing

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition

from callroute.errors import BrokerError
from callroute.stream import connections
from callroute.stream.cluster import Cluster
from callroute.stream.topics import describe_topics

Offsets = dict[TopicPartition, int]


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


def consumer(cluster: Cluster) -> AbstractAsyncContextManager[AIOKafkaConsumer]:
    """A consumer that seeks without waiting out a long poll, and fails where retention overtakes it."""
    return connections.consumer(cluster, auto_offset_reset="none", fetch_max_wait_ms=100)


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


async def read_each(
    consumer: AIOKafkaConsumer, partition: TopicPartition, offsets: Iterable[int]
) -> AsyncIterator[ConsumerRecord]:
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
