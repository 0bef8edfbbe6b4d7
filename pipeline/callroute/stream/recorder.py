"""Saves a span of traffic as a recording, with callers' secrets masked."""

import asyncio
import math
import time
from collections.abc import Callable, Mapping
from contextlib import aclosing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition

from callroute import limits
from callroute.errors import BrokerError, CallrouteError, InvalidMessage
from callroute.messages import Decision, Utterance
from callroute.recognisers import Reader
from callroute.storage.recording import Counts, Writer
from callroute.storage.recording_file import Origin
from callroute.storage.redaction import Redaction
from callroute.stream import connections, headers, spans
from callroute.stream.cluster import Cluster
from callroute.stream.records import Message, is_stamped_by_broker, place_of, read_message
from callroute.stream.topics import cluster_id

# How far outside the span to look at first for the frames and decisions of its utterances.
MARGIN_SECONDS = 600
# How long after the span's end its last decisions may still be on their way.
GRACE_SECONDS = 2.0
REPORTED_FAULTS = 20


@dataclass(frozen=True)
class Span:
    """Which utterances to record: those that arrived from `since` to before `until`, in Unix time.

    Without `until` the span ends when recording starts. `offsets` takes the place of both: a range for each
    partition of the N-best topic, where the partition None stands for all the others.
    """

    since: float = 0.0
    until: float | None = None
    offsets: Mapping[int | None, range] = field(default_factory=dict)


class Recorder:
    """One run of recording. `report` is told of what is left out; `unreadable` counts such messages."""

    def __init__(
        self,
        cluster: Cluster,
        span: Span | None = None,
        *,
        reader: Reader | None = None,
        redaction: Redaction | None = None,
        live_only: bool = False,
        report: Callable[[str], None] = lambda _: None,
    ) -> None:
        self.unreadable = 0
        self._cluster = cluster
        self._topics = cluster.topics
        self._span = span or Span()
        self._reader = reader or Reader()
        self._redaction = redaction or Redaction()
        self._live_only = live_only
        self._report = report
        self._stopping = False
        self._latest = 0.0

    def stop(self) -> None:
        """Take no more utterances, and finish the file. Safe to call from a signal handler."""
        self._stopping = True

    async def record(self, path: Path) -> Counts:
        topics = self._topics
        names = [*topics.inputs, topics.decisions, topics.outcomes]
        partitions = await spans.partitions_of(self._cluster, names, required=topics.nbest)
        for name in names:
            if all(partition.topic != name for partition in partitions):
                self._report(f"The topic {name} is missing or not ours to read, so nothing of it is recorded")
        nbest = [partition for partition in partitions if partition.topic == topics.nbest]
        others = [partition for partition in partitions if partition.topic != topics.nbest]
        origin = Origin(await cluster_id(self._cluster), names, self._redaction.words)

        async with spans.consumer(self._cluster) as consumer:
            starts, ends, since, until = await self._locate(consumer, nbest)
            starts |= await spans.offsets_at(consumer, dict.fromkeys(others, since - MARGIN_SECONDS))
            spans.start_at(consumer, starts)
            with Writer(path, origin) as writer:
                writer.flush()
                try:
                    with connections.explained(self._cluster):
                        if not ends:
                            await self._follow(consumer, writer, until)
                            ends = await spans.offsets_at(consumer, dict.fromkeys(nbest, until))
                        await self._catch_up(consumer, writer, ends, others, until)
                        if self._span.until is not None:
                            await self._find_late_utterances(consumer, writer, nbest)
                        decisions = {each: starts[each] for each in others if each.topic == topics.decisions}
                        await self._find_far_decisions(consumer, writer, decisions, since)
                except BrokerError as error:
                    raise BrokerError(f"{error}. {path} holds what was read until then") from None
                return writer.finish()

    async def _catch_up(
        self,
        consumer: AIOKafkaConsumer,
        writer: Writer,
        ends: spans.Offsets,
        others: list[TopicPartition],
        until: float,
    ) -> None:
        # Every topic advances together, so that a crash leaves most utterances with their frames.
        ends = ends | await self._ends(consumer, others, until)
        # A gateway's decision bears the time of its call, however much later it was published.
        decisions = [each for each in others if each.topic == self._topics.decisions]
        if not self._span.offsets:
            ends |= await spans.offsets_at(consumer, dict.fromkeys(decisions, math.inf))
        async for batch in spans.read_to(consumer, ends):
            self._keep(batch, writer)
            if self._stopping:
                break
        await asyncio.sleep(min(self._latest + GRACE_SECONDS - time.time(), GRACE_SECONDS))
        async for batch in spans.read_to(consumer, await self._ends(consumer, others, self._latest)):
            self._keep(batch, writer)

    async def _find_late_utterances(
        self, consumer: AIOKafkaConsumer, writer: Writer, partitions: list[TopicPartition]
    ) -> None:
        """A gateway publishes the calls of an outage once Kafka is back, which may be long after the span.

        Where Kafka stamps them as they arrive, only their decisions still bear the time of the call.
        """
        with writer.so_far() as recording:
            unheard = recording.unheard(self._span.since, self._span.until or math.inf)
        async with aclosing(spans.read_to(consumer, await consumer.end_offsets(partitions))) as batches:
            async for batch in batches:
                self._keep(batch, writer)
                answered = [each for each in batch if headers.find(each.headers, headers.DECIDED)]
                self._keep_wanted(answered, writer, unheard)
                in_order = all(map(is_stamped_by_broker, batch))
                if self._stopping or (in_order and not unheard):
                    break

    async def _find_far_decisions(
        self, consumer: AIOKafkaConsumer, writer: Writer, starts: spans.Offsets, since: float
    ) -> None:
        """After an outage, a decision's time may lie any distance before or after its utterance's.

        Reads from `starts` to the end of the topic, and then further back in ever longer steps.
        """
        with writer.so_far() as recording:
            undecided = recording.undecided()
        if not (starts and undecided):
            return
        ends, reach = await consumer.end_offsets(list(starts)), MARGIN_SECONDS
        while not self._stopping:
            spans.start_at(consumer, starts)
            async with aclosing(spans.read_to(consumer, ends)) as batches:
                async for batch in batches:
                    self._keep_wanted(batch, writer, undecided)
                    if self._stopping or not undecided:
                        return
            if since <= reach:
                return
            reach *= 4
            ends, starts = starts, await spans.offsets_at(consumer, dict.fromkeys(starts, since - reach))

    async def _locate(
        self, consumer: AIOKafkaConsumer, partitions: list[TopicPartition]
    ) -> tuple[spans.Offsets, spans.Offsets, float, float]:
        """The span as offsets and as times. It has no end offsets while its end is still to come."""
        span = self._span
        if span.offsets:
            return await self._locate_offsets(consumer, partitions)
        starts = await spans.offsets_at(consumer, dict.fromkeys(partitions, span.since))
        if span.until is None:
            return starts, await consumer.end_offsets(partitions), span.since, math.inf
        return starts, {}, span.since, span.until

    async def _locate_offsets(
        self, consumer: AIOKafkaConsumer, partitions: list[TopicPartition]
    ) -> tuple[spans.Offsets, spans.Offsets, float, float]:
        wanted = self._span.offsets
        for number in wanted:
            if number is not None and number >= len(partitions):
                raise CallrouteError(
                    f"{self._topics.nbest} has no partition {number}; its last is {len(partitions) - 1}"
                )
        starts, ends = await consumer.beginning_offsets(partitions), await consumer.end_offsets(partitions)
        spans.start_at(consumer, starts)
        times = []
        for partition in partitions:
            offsets = wanted.get(partition.partition, wanted.get(None, range(0)))
            if offsets and offsets.start < starts[partition]:
                self._report(f"Partition {partition.partition} now starts at offset {starts[partition]}")
            starts[partition] = min(max(starts[partition], offsets.start), ends[partition])
            ends[partition] = min(ends[partition], offsets.stop)
            if starts[partition] < ends[partition]:
                for offset in (starts[partition], ends[partition] - 1):
                    record = await spans.first_from(consumer, partition, offset)
                    times.append(record.timestamp / 1000 if record else time.time())
        return starts, ends, min(times, default=math.inf), max(times, default=0.0)

    async def _ends(
        self, consumer: AIOKafkaConsumer, partitions: list[TopicPartition], until: float
    ) -> spans.Offsets:
        """An outcome may come days after its call, so outcomes are read to the end."""
        outcomes = self._topics.outcomes
        times = {each: math.inf if each.topic == outcomes else until + MARGIN_SECONDS for each in partitions}
        return await spans.offsets_at(consumer, times)

    async def _follow(self, consumer: AIOKafkaConsumer, writer: Writer, until: float) -> None:
        if time.time() < until:
            self._report("Recording. Ctrl-C ends it and keeps the file.")
        while time.time() < until and not self._stopping:
            for batch in (await consumer.getmany(timeout_ms=200)).values():
                self._keep(batch, writer)

    def _keep(self, batch: list[ConsumerRecord], writer: Writer) -> None:
        """Write the messages, but for utterances outside the span and decisions long after it."""
        until = math.inf if self._span.until is None else self._span.until
        for record in filter(self._is_allowed, batch):
            arrived = max(record.timestamp, 0) / 1000
            if record.topic == self._topics.decisions and arrived > until + MARGIN_SECONDS:
                continue
            if record.topic == self._topics.nbest:
                if not self._span.since <= arrived < until:
                    continue
                self._latest = max(self._latest, arrived)
            try:
                writer.add(self._fit_to_keep(self._read(record)), record.timestamp, _is_replayed(record))
            except InvalidMessage as error:
                self.unreadable += 1
                if self.unreadable <= REPORTED_FAULTS:
                    self._report(f"{place_of(record)}: {error}")
        writer.flush()

    def _keep_wanted(self, batch: list[ConsumerRecord], writer: Writer, wanted: set[str]) -> None:
        """Write the messages whose ids are `wanted`, and strike those ids off."""
        for record in filter(self._is_allowed, batch) if wanted else ():
            with suppress(InvalidMessage):
                if (message := self._read(record)).id in wanted:
                    writer.add(self._fit_to_keep(message), record.timestamp, _is_replayed(record))
                    wanted.remove(message.id)

    def _is_allowed(self, record: ConsumerRecord) -> bool:
        return not (self._live_only and _is_replayed(record))

    def _fit_to_keep(self, message: Message) -> Message:
        if isinstance(message, Decision):
            if not 0 < len(message.id) <= limits.NAME_CHARACTERS:
                raise InvalidMessage("the decision's id is empty or too long")
            return self._redaction.decision(message)
        if isinstance(message, Utterance):
            message.expires_at = None
            return self._redaction.utterance(message)
        return message

    def _read(self, record: ConsumerRecord) -> Message:
        return read_message(record, self._topics, self._reader)


def _is_replayed(record: ConsumerRecord) -> bool:
    return headers.has(record.headers, headers.REPLAY)
