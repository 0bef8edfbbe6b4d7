import asyncio

import pytest
from aiokafka import TopicPartition

from callroute.errors import BrokerError
from callroute.stream import spans
from tests.kafka import create_topic, make_anew, publish


def test_reading_goes_on_from_the_end_of_a_span_however_much_was_fetched(cluster):
    partition = TopicPartition(cluster.topics.models, 0)
    create_topic(cluster, partition.topic)
    publish(cluster, partition.topic, b"a", b"b", b"c", b"d")

    async def read():
        async with spans.consumer(cluster) as consumer:
            spans.start_at(consumer, {partition: 0})
            return [
                [
                    record.value
                    async for batch in spans.read_to(consumer, {partition: end})
                    for record in batch
                ]
                for end in (1, 3, 4)
            ]

    assert asyncio.run(read()) == [[b"a"], [b"b", b"c"], [b"d"]]


@pytest.mark.parametrize("count", [0, 2, 5])
def test_a_topic_that_was_made_anew_is_not_read_at_the_old_offsets(cluster, count):
    partition = TopicPartition(cluster.topics.decisions, 0)
    create_topic(cluster, partition.topic)
    publish(cluster, partition.topic, b"old", b"old")

    async def read():
        async with spans.consumer(cluster) as consumer:
            await consumer.end_offsets([partition])
            await asyncio.to_thread(make_anew, cluster, partition.topic, *[b"new"] * count)
            spans.start_at(consumer, {partition: 2})
            await (consumer.getmany(timeout_ms=30_000) if count > 2 else consumer.end_offsets([partition]))

    with pytest.raises(BrokerError, match="was deleted and made again"):
        asyncio.run(read())
