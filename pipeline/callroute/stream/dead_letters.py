"""Lists the messages that workers could not read, and sends them again from where they sit."""

import asyncio
from collections import OrderedDict, defaultdict
from collections.abc import AsyncIterator, Callable, Iterable
from typing import NamedTuple

from aiokafka import ConsumerRecord, TopicPartition

from callroute import codec
from callroute.errors import InvalidMessage
from callroute.messages import DeadLetter
from callroute.stream import headers, registry, spans
from callroute.stream.cluster import Cluster
from callroute.stream.records import Place, payload_id, place_of
from callroute.stream.sending import Record, sending

# A repeat comes from a worker that rereads after a crash, so it follows the first closely.
REMEMBERED = 100_000
_OF_THE_ORIGINAL = (headers.ID, headers.RESENT, headers.FORWARDED, headers.TTL)


class Letter(NamedTuple):
    """A dead letter, and the Unix time when it was written."""

    place: Place
    cause: str
    time: float


async def read_letters(
    cluster: Cluster, since: float = 0.0, report: Callable[[str], None] = lambda _: None
) -> AsyncIterator[Letter]:
    """The dead letters so far, each once. `report` is told of anything else on their topic."""
    topic = cluster.topics.dead_letters
    partitions = await spans.partitions_of(cluster, [topic], required=topic)
    recent: OrderedDict[Place, None] = OrderedDict()
    async with spans.consumer(cluster) as consumer:
        spans.start_at(consumer, await spans.offsets_at(consumer, dict.fromkeys(partitions, since)))
        async for batch in spans.read_to(consumer, await consumer.end_offsets(partitions)):
            for record in batch:
                try:
                    letter = codec.decode(record.value or b"", DeadLetter)
                except InvalidMessage as error:
                    report(f"{place_of(record)} is not a dead letter: {error}")
                    continue
                if (place := Place(letter.topic, letter.partition, letter.offset)) not in recent:
                    recent[place] = None
                    yield Letter(place, letter.cause, record.timestamp / 1000)
                if len(recent) > REMEMBERED:
                    recent.popitem(last=False)


async def resend(
    cluster: Cluster, places: Iterable[Place], *, skip_copies: bool = False
) -> tuple[int, dict[Place, str]]:
    """Append a copy of each message to its partition. Returns how many, and why any other could not be.

    `skip_copies` passes over messages that were themselves resent, so that failures do not multiply.
    """
    inputs = cluster.topics.inputs
    partitions = await spans.partitions_of(cluster, inputs, required=cluster.topics.nbest)
    offsets, failures = defaultdict(list), {}
    for place in places:
        if (partition := TopicPartition(place.topic, place.partition)) in partitions:
            offsets[partition].append(place.offset)
            failures[place] = "Kafka has no message there; retention may have deleted it"
        else:
            failures[place] = f"that is not a partition of {' or '.join(inputs)}"
    deliveries = []
    existing = {partition.topic for partition in partitions}
    async with spans.consumer(cluster) as consumer, sending(cluster, existing) as sender:
        for partition, wanted in offsets.items():
            consumer.assign([partition])
            async for record in spans.read_each(consumer, partition, wanted):
                del failures[place_of(record)]
                if not skip_copies or not headers.has(record.headers, headers.RESENT):
                    deliveries.append(sender.send([_copy(record)]))
                    await sender.wait_for_room()
        await asyncio.gather(*deliveries)
    return len(deliveries), failures


def _copy(record: ConsumerRecord) -> Record:
    """A bare payload is named after its offset, so its copy must be told the name."""
    kept = [header for header in record.headers if header[0] not in _OF_THE_ORIGINAL]
    kept += [(headers.ID, payload_id(record).encode()), (headers.RESENT, str(place_of(record)).encode())]
    return Record(record.topic, record.key, registry.as_sent(record.value), kept, partition=record.partition)
