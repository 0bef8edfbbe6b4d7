import asyncio
import time

from structlog.testing import capture_logs

from callroute.runtime.reloading import LiveRouter
from callroute.runtime.running import in_background
from callroute.settings import RouterSettings
from callroute.stream import connections, model_cards
from callroute.stream.model_cards import publish_cards
from callroute.stream.outbox import Outbox
from callroute.stream.sending import Record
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


def test_drops_from_a_full_buffer_are_logged_when_they_start_and_then_counted(cluster):
    record = Record(cluster.topics.outcomes, b"key", b"my pin")

    async def send():
        outbox = Outbox(cluster, [record.topic], 2 * record.size)
        assert [outbox.put(record) for _ in range(7)] == [True] * 2 + [False] * 5
        assert [entry["event"] for entry in logged] == ["the buffer is full; dropping messages"]
        async with outbox.sending():
            pass

    with capture_logs() as logged:
        asyncio.run(send())
    assert [entry.get("count") for entry in logged] == [None, 5]


def test_a_card_is_published_again_when_its_topic_is_lost_and_only_then(cluster, model_path, monkeypatch):
    monkeypatch.setattr(model_cards, "CARD_CHECK_SECONDS", 0.1)
    live, topic = LiveRouter(RouterSettings(model_path)), cluster.topics.models

    async def lose_the_topic():
        async with in_background(publish_cards(cluster, live)), connections.admin(cluster) as admin:
            await asyncio.to_thread(read_topic, cluster, topic, 1)
            await asyncio.sleep(0.3)
            assert len(await asyncio.to_thread(read_topic, cluster, topic)) == 1
            await admin.delete_topics([topic])
            await asyncio.sleep(0.3)
            [card] = await asyncio.to_thread(read_topic, cluster, topic, 1)
            assert card.key.decode() == live.current.card.key

    asyncio.run(lose_the_topic())
