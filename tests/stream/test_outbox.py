import asyncio
import time

from callroute.stream.outbox import Outbox, Record
from tests.kafka import PATIENCE, create_topic, read_topic


def test_a_message_too_large_for_its_topic_costs_its_neighbours_nothing(cluster):
    topic, now, drops = cluster.topics.outcomes, int(time.time() * 1000), []
    create_topic(cluster, topic, config={"max.message.bytes": "2000"})
    sizes = {b"before": 10, b"large": 3000, b"after": 10, b"huge": 5_000_000}

    async def send():
        outbox = Outbox(cluster, [topic], 10_000_000, lambda *drop: drops.append(drop))
        assert outbox.put(*(Record(topic, key, bytes(size), [], now) for key, size in sizes.items()))
        async with outbox.sending(), asyncio.timeout(PATIENCE):
            while outbox.held_bytes:
                await asyncio.sleep(0.02)

    asyncio.run(send())
    assert drops == [("refused", 1)] * 2
    assert [(record.key, record.timestamp) for record in read_topic(cluster, topic)] == [
        (b"before", now),
        (b"after", now),
    ]
