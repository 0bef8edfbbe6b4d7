"""Sends records in whole batches, and tells when Kafka has them."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from aiokafka import AIOKafkaProducer, errors
from aiokafka.partitioner import murmur2

from callroute.errors import BrokerError
from callroute.stream import connections

# Kafka's default limit is 1 MiB, and a record that cannot be sent would stop every worker in turn.
RECORD_BYTES = 900_000

Outgoing = tuple[str, bytes, bytes, list[Any]]
"""A record's topic, key, value and headers."""


def partition_for(key: bytes, count: int) -> int:
    """Where Java's producer, and aiokafka's, would put a key."""
    return (murmur2(key) & 0x7FFFFFFF) % count


class Sender:
    """Keeps one send in flight, so that memory is bounded and a slow broker slows the reading.

    Any failure is a `BrokerError`, after which the sender is of no further use.
    """

    def __init__(self, producer: AIOKafkaProducer) -> None:
        self._producer = producer
        self._deliveries: list[tuple[str, asyncio.Future[Any]]] = []

    async def send(self, records: Iterable[Outgoing]) -> None:
        """Wait for what was sent before, and start on these."""
        await self.settle()
        by_topic: dict[str, list[Outgoing]] = defaultdict(list)
        for record in records:
            by_topic[record[0]].append(record)
        for topic, group in by_topic.items():
            try:
                await self._send_to(topic, group)
            except errors.KafkaError as error:
                raise _failure(topic, error) from None

    async def settle(self) -> None:
        """Return once everything sent is delivered."""
        while self._deliveries:
            topic, delivery = self._deliveries[-1]
            try:
                await (delivery if delivery.done() else asyncio.shield(delivery))
            except errors.KafkaError as error:
                raise _failure(topic, error) from None
            self._deliveries.pop()

    def refresh(self) -> None:
        """Learn of added partitions now, or forwards would go by the old count for five minutes."""
        self._producer.client.force_metadata_update()

    async def _send_to(self, topic: str, records: list[Outgoing]) -> None:
        # aiokafka's `send` costs a future, a metadata look-up and two lists for each record.
        count = len(await self._producer.partitions_for(topic))
        batches: dict[int, Any] = defaultdict(self._producer.create_batch)
        for _, key, value, headers in records:
            partition = partition_for(key, count)
            while batches[partition].append(timestamp=None, key=key, value=value, headers=headers) is None:
                await self._start(topic, partition, batches.pop(partition))
        for partition, batch in batches.items():
            await self._start(topic, partition, batch)

    async def _start(self, topic: str, partition: int, batch: Any) -> None:
        self._deliveries.append((topic, await self._producer.send_batch(batch, topic, partition=partition)))


def _failure(topic: str, error: BaseException) -> BrokerError:
    return BrokerError(f"cannot write to the topic {topic}: {connections.describe(error)}")
