"""Keeps the card of the model in use on the models topic, for readers that have no model file."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import suppress

from aiokafka import TopicPartition

from callroute import codec
from callroute.errors import BrokerError
from callroute.runtime.reloading import LiveRouter
from callroute.runtime.running import in_background
from callroute.stream import connections
from callroute.stream.cluster import Cluster
from callroute.stream.outbox import Outbox
from callroute.stream.sending import Record
from callroute.stream.topics import describe_topics

CARD_BYTES = 8_000_000
CARD_CHECK_SECONDS = 5.0


async def publish_cards(cluster: Cluster, live: LiveRouter) -> None:
    """Keep a router current and its card published, until cancelled. A refused card holds up no caller."""
    topic = cluster.topics.models
    outbox = Outbox(cluster, [topic], CARD_BYTES)

    def publish(*_: object) -> None:
        card = live.current.card
        outbox.put(Record(topic, card.key.encode(), codec.encode(card), (), int(time.time() * 1000)))

    async def replace_lost_cards() -> None:
        highest = 1
        async for end in _ends(cluster, TopicPartition(topic, 0)):
            if end < highest and not outbox.held_bytes:  # The cluster has come back empty.
                publish()
                highest = 1
            highest = max(highest, end)

    async with outbox.sending(), in_background(replace_lost_cards()):
        publish()
        await live.watch(publish)


async def _ends(cluster: Cluster, partition: TopicPartition) -> AsyncIterator[int]:
    """Every few seconds, where a partition ends: 0 when its topic is missing."""
    while True:
        await asyncio.sleep(CARD_CHECK_SECONDS)
        with suppress(BrokerError):
            async with connections.admin(cluster) as admin, connections.consumer(cluster) as consumer:
                while True:
                    [state] = (await describe_topics(admin, [partition.topic])).values()
                    # A question about a topic that has just been deleted would be retried for long.
                    async with asyncio.timeout(CARD_CHECK_SECONDS):
                        end = (await consumer.end_offsets([partition]))[partition] if state.partitions else 0
                    yield end
                    await asyncio.sleep(CARD_CHECK_SECONDS)
