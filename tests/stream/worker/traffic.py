"""Traffic as other people's producers send it, and what the workers have committed."""

import asyncio
import secrets

import pytest
from aiokafka import TopicPartition
from aiokafka.admin import NewPartitions
from aiokafka.record.default_records import _DefaultRecordBatchBuilderPy
from msgspec.structs import replace

from callroute import codec
from callroute.messages import Decision
from callroute.stream import connections
from callroute.stream.records import messages
from tests import builders, kafka
from tests.kafka import PATIENCE, read_topic

# librdkafka's names for the two ways of hashing a key.
JAVA, LIBRDKAFKA = "murmur2_random", "consistent_random"


def fresh(count, **fields):
    """Utterances with frames, under ids that no other test uses."""
    name = secrets.token_hex(4)
    return [
        replace(one, id=f"{name}-{at}", **fields) for at, one in enumerate(builders.traffic(count, seed=7))
    ]


def split(cluster, utterances):
    """The (topic, key, value) of each N-best message, and of each frames message."""
    records = [
        (topic, utterance.key, value)
        for utterance in utterances
        for topic, value in messages(utterance, cluster.topics, "plain")
    ]
    return [[record for record in records if record[0] == topic] for topic in cluster.topics[:2]]


def producer(cluster, partitioner=JAVA, **config):
    confluent_kafka = pytest.importorskip("confluent_kafka")
    config = {name.replace("_", "."): value for name, value in config.items()}
    return confluent_kafka.Producer(
        {"bootstrap.servers": cluster.broker, "partitioner": partitioner, **config}
    )


def produce(client, records, headers=()):
    faults = []
    for topic, key, value in records:
        client.produce(
            topic, value, key, headers=list(headers), on_delivery=lambda fault, _: faults.append(fault)
        )
    assert client.flush(PATIENCE) == 0
    assert not any(faults)


def send(cluster, records, partitioner=JAVA, headers=(), **config):
    produce(producer(cluster, partitioner, **config), records, headers)


def send_whole(cluster, utterances, **options):
    """Frames first, so that they are in time however busy the machine is."""
    nbest, frames = split(cluster, utterances)
    send(cluster, frames, **options)
    send(cluster, nbest, **options)


class Latin1(str):
    """A header's name as a producer written in C may send it."""

    def encode(self, *_):
        return super().encode("latin-1")


def send_batch(cluster, records, compression=0):
    """Send (value, headers) pairs as one batch, to the first N-best partition."""

    async def run():
        async with kafka.producer(cluster) as producer:
            batch = producer.create_batch()
            # The compiled builder would encode a `Latin1` as UTF-8.
            batch._builder = _DefaultRecordBatchBuilderPy(2, compression, 0, -1, -1, -1, 1_000_000)
            for value, headers in records:
                batch.append(timestamp=None, key=None, value=value, headers=headers)
            await (await producer.send_batch(batch, cluster.topics.nbest, partition=0))

    asyncio.run(run())


def add_partitions(cluster, topic, count):
    async def run():
        async with connections.admin(cluster) as admin:
            await admin.create_partitions({topic: NewPartitions(count)})

    asyncio.run(run())


def records_for(cluster, ids, topic=None, repeats=1):
    """Each id's decision records, once all have `repeats` of them."""
    found, seen = {id: [] for id in ids}, 0

    def enough(records):
        nonlocal seen
        for record in records[seen:]:
            found.get(codec.decode(record.value, Decision).id, []).append(record)
        seen = len(records)
        return all(len(copies) >= repeats for copies in found.values())

    read_topic(cluster, topic or cluster.topics.decisions, until=enough)
    return found


def decisions_for(cluster, utterances, topic=None):
    """The first decision for each utterance, in their order."""
    found = records_for(cluster, [utterance.id for utterance in utterances], topic)
    return [codec.decode(records[0].value, Decision) for records in found.values()]


def uncommitted(cluster, topic, partitions, group=None):
    """How many offsets of a topic the workers' group has yet to commit."""

    async def ask():
        async with connections.admin(cluster) as admin, connections.consumer(cluster) as consumer:
            committed = await admin.list_consumer_group_offsets(group or cluster.prefix)
            ends = await consumer.end_offsets([TopicPartition(topic, at) for at in range(partitions)])
        return sum(end - max(0, committed[tp].offset if tp in committed else 0) for tp, end in ends.items())

    return asyncio.run(ask())
