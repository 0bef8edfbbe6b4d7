import asyncio

from aiokafka import TopicPartition

from callroute.stream import spans
from tests.kafka import create_topic, publish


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
