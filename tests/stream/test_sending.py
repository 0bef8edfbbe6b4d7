import asyncio
import random

from callroute.stream import sending
from callroute.stream.sending import Record, partition_for
from tests.kafka import create_topics, frozen, read_topic
from tests.stream.worker.traffic import JAVA, add_partitions, send


def test_keys_go_where_a_java_client_puts_them(cluster):
    create_topics(cluster, 7)
    rng = random.Random(0)
    keys = [rng.randbytes(length) for length in range(1, 70) for _ in range(3)]
    send(cluster, [(cluster.topics.nbest, key, b"") for key in keys], JAVA)
    records = read_topic(cluster, cluster.topics.nbest, len(keys))
    assert [partition_for(record.key, 7) for record in records] == [record.partition for record in records]


def test_a_full_buffer_makes_the_sender_wait_and_loses_nothing(cluster, broker, monkeypatch):
    monkeypatch.setattr(sending, "HELD_BYTES", 1_000_000)
    create_topics(cluster, 2)
    topic = cluster.topics.decisions
    records = [Record(topic, b"%d" % (at % 10), b"%01000d" % at) for at in range(3_000)]

    async def run():
        async with sending.sending(cluster, [topic]) as sender:
            await sender.send(records[:1])
            with frozen(broker):
                delivery, room = sender.send(records[1:]), asyncio.create_task(sender.wait_for_room())
                assert not (await asyncio.wait([room], timeout=0.3))[0]
                sender.send([Record(topic, b"1", b"withdrawn")]).cancel()
            await asyncio.gather(room, delivery)

    asyncio.run(run())
    found = read_topic(cluster, topic)
    assert sorted(found, key=lambda record: (record.key, record.offset)) == sorted(
        found, key=lambda record: (record.key, record.value)
    )
    assert sorted(record.value for record in found) == [record.value for record in records]


def test_a_refresh_brings_in_added_partitions(cluster):
    create_topics(cluster, 1)
    topic = cluster.topics.nbest
    records = [Record(topic, b"%d" % at, b"") for at in range(20)]

    async def run():
        async with sending.sending(cluster, [topic]) as sender, asyncio.timeout(10):
            await sender.send(records[:1])
            await asyncio.to_thread(add_partitions, cluster, topic, 3)
            while len(sender._nodes.cluster.partitions_for_topic(topic)) < 3:
                sender.refresh()
                await asyncio.sleep(0.05)
            await sender.send(records[1:])

    asyncio.run(run())
    placed = {record.key: record.partition for record in read_topic(cluster, topic)}
    assert placed == {key: partition_for(key, 3) for _, key, *_ in records} | {b"0": 0}
